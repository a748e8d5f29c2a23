import { ApiServer, notFound } from './api-server';
import type { ControlPlane } from './control-plane';
import { valueAt } from './field-path';
import { apiGroup, contentOf, type KubeObject, type Metadata, ReconcileError, type Reference, wrapped } from './object';
import { isFields } from './values';

const configKinds = [
  { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'ClusterProviderConfig' },
  { apiVersion: 'kubernetes.crossplane.io/v1alpha1', kind: 'ProviderConfig' },
  { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'ProviderConfig' },
] as const;

function configOf(object: KubeObject): Reference {
  const { kind, name = 'default' } = (object.spec?.providerConfigRef ?? {}) as { kind?: string; name?: string };
  if (apiGroup(object) === 'kubernetes.crossplane.io') return { ...configKinds[1], name };
  if (kind === 'ProviderConfig') return { ...configKinds[2], name, namespace: object.metadata.namespace };
  return { ...configKinds[0], name };
}

/** The resource that an Object wraps, as the provider would apply it. */
export function wrappedManifest(object: KubeObject): KubeObject {
  const manifest = valueAt(object, 'spec.forProvider.manifest');
  if (!isFields(manifest) || typeof manifest.kind !== 'string' || typeof manifest.apiVersion !== 'string') {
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

  constructor(private readonly plane: ControlPlane) {}

  /** A config with InjectedIdentity reaches the control plane itself. */
  named(name: string, namespace?: string): ApiServer {
    const types = namespace ? configKinds.slice(2) : configKinds.slice(0, 2);
    const configs = types.map((type) => this.plane.server.get({ ...type, name, namespace }));
    const local = configs.some((config) => valueAt(config, 'spec.credentials.source') === 'InjectedIdentity');
    if (local) return this.plane.server;
    const key = namespace ? `${namespace}/${name}` : name;
    const server = this.servers.get(key) ?? new ApiServer(this.plane, key);
    this.servers.set(key, server);
    return server;
  }

  of(object: KubeObject): ApiServer {
    const { name, namespace } = configOf(object);
    return this.named(name, namespace);
  }

  /** As `of`, with the provider's errors. While a test has given no provider config, any is taken to exist. */
  connect(object: KubeObject): ApiServer {
    const { server } = this.plane;
    const config = configOf(object);
    if (!server.get(config) && configKinds.some((type) => server.index.has(`${type.kind}.${apiGroup(type)}`))) {
      throw wrapped('connect failed: cannot get provider config', notFound(config));
    }
    return this.of(object);
  }
}
