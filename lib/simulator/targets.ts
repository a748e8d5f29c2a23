import {
  contentOf,
  describe,
  groupKind,
  groupOf,
  type KubeObject,
  type Metadata,
  type Reference,
  referenceTo,
} from '../kubernetes/manifest';
import { isMapping } from '../kubernetes/values';
import { InputError } from '../manifests/input-error';
import { ApiServer, notFound, type Surroundings } from './api-server';
import { ReconcileError, wrapped } from './reconcile-error';

const configKinds = [
  { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'ClusterProviderConfig' },
  { apiVersion: 'kubernetes.crossplane.io/v1alpha1', kind: 'ProviderConfig' },
  { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'ProviderConfig' },
] as const;

function configOf(object: KubeObject): Reference {
  const { kind: written, name = 'default' } = (object.spec?.providerConfigRef ?? {}) as Partial<Reference>;
  const legacy = groupOf(object.apiVersion) === 'kubernetes.crossplane.io';
  const namespaced = !legacy && written === 'ProviderConfig';
  const { apiVersion, kind } = configKinds[legacy ? 1 : namespaced ? 2 : 0];
  return { apiVersion, kind, name, namespace: namespaced ? object.metadata.namespace : undefined };
}

/** The resource that an Object wraps, as the provider would apply it. */
export function wrappedManifest(object: KubeObject): KubeObject {
  const manifest = (object.spec?.forProvider as { manifest?: unknown } | undefined)?.manifest;
  if (!isMapping(manifest) || typeof manifest.kind !== 'string' || typeof manifest.apiVersion !== 'string') {
    throw new ReconcileError("cannot unmarshal template: Object 'Kind' or 'apiVersion' is missing");
  }
  const metadata = (manifest.metadata ?? {}) as Partial<Metadata>;
  return contentOf({
    ...manifest,
    metadata: { ...metadata, name: metadata.name ?? object.metadata.name },
  } as KubeObject);
}

/** The clusters that provider-kubernetes reaches: one for each provider config. */
export class Targets {
  readonly servers = new Map<string, ApiServer>();

  constructor(private readonly plane: Surroundings & { readonly server: ApiServer }) {}

  /** A config with InjectedIdentity reaches the control plane itself. */
  named(name: string, namespace?: string): ApiServer {
    const local = this.configsNamed(name, namespace).some(
      ({ spec }) => isMapping(spec?.credentials) && spec.credentials.source === 'InjectedIdentity',
    );
    if (local) return this.plane.server;
    const key = namespace ? `${namespace}/${name}` : name;
    const server = this.servers.get(key) ?? new ApiServer(this.plane, key);
    this.servers.set(key, server);
    return server;
  }

  /** As `named`, for a test. A misspelt name would otherwise be an empty cluster, on which nothing is ever wrong. */
  chosen(name: string, namespace?: string): ApiServer {
    const configs = configKinds.flatMap((type) => this.plane.server.index.ofKind(groupKind(type)));
    if (configs.length === 0 || this.configsNamed(name, namespace).length > 0) return this.named(name, namespace);
    const known = configs.map((config) => describe(referenceTo(config))).join(', ');
    const wanted = `"${name}"${namespace ? ` in namespace ${namespace}` : ''}`;
    throw new InputError(`There is no provider config ${wanted}. Apply it first, or choose from: ${known}.`);
  }

  of(object: KubeObject): ApiServer {
    const { name, namespace } = configOf(object);
    return this.named(name, namespace);
  }

  /** While a test has given no provider config, any is taken to exist. */
  isConfigured(object: KubeObject): boolean {
    const { server } = this.plane;
    return !!server.get(configOf(object)) || !configKinds.some((type) => server.index.has(groupKind(type)));
  }

  /** As `of`, with the provider's error. */
  connect(object: KubeObject): ApiServer {
    if (this.isConfigured(object)) return this.of(object);
    throw wrapped('connect failed: cannot get provider config', notFound(configOf(object)));
  }

  private configsNamed(name: string, namespace: string | undefined): KubeObject[] {
    const types = namespace ? configKinds.slice(2) : configKinds.slice(0, 2);
    return types.flatMap(({ apiVersion, kind }) => this.plane.server.get({ apiVersion, kind, name, namespace }) ?? []);
  }
}
