import { valueAt } from '../kubernetes/field-path';
import { isHelmRelease } from '../kubernetes/helm';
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
import { ReconcileError } from './reconcile-error';

/** A provider's configs: the shared one, the older cluster-scoped one, and the namespaced one. */
const configsOf = (provider: string, version: string) =>
  [
    { apiVersion: `${provider}.m.crossplane.io/${version}`, kind: 'ClusterProviderConfig' },
    { apiVersion: `${provider}.crossplane.io/${version}`, kind: 'ProviderConfig' },
    { apiVersion: `${provider}.m.crossplane.io/${version}`, kind: 'ProviderConfig' },
  ] as const;

const objectConfigs = configsOf('kubernetes', 'v1alpha1');
const releaseConfigs = configsOf('helm', 'v1beta1');

/** The provider configs that lead to a target, by group and kind. */
export const targetConfigKinds = [...objectConfigs, ...releaseConfigs].map(groupKind);

const configKindsFor = (object: KubeObject) => (isHelmRelease(object) ? releaseConfigs : objectConfigs);

/** The provider config of an Object or a Release. */
export function configOf(object: KubeObject): Reference {
  const { kind: written, name = 'default' } = (object.spec?.providerConfigRef ?? {}) as Partial<Reference>;
  const legacy = !groupOf(object.apiVersion).includes('.m.');
  const namespaced = !legacy && written === 'ProviderConfig';
  const { apiVersion, kind } = configKindsFor(object)[legacy ? 1 : namespaced ? 2 : 0];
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

/** The clusters that the providers reach: one for each name of a provider config. */
export class Targets {
  readonly servers = new Map<string, ApiServer>();
  /** Whether a config that has never been there is taken to exist, even beside others. */
  assumesConfigs = false;

  constructor(private readonly plane: Surroundings & { readonly server: ApiServer }) {}

  /** A config with InjectedIdentity reaches the control plane itself. */
  named(name: string, namespace?: string): ApiServer {
    const local = this.configsNamed(name, namespace).some(
      ({ spec }) => isMapping(spec?.credentials) && spec.credentials.source === 'InjectedIdentity',
    );
    if (local) return this.plane.server;
    const key = keyOf(name, namespace);
    const server = this.servers.get(key) ?? new ApiServer(this.plane, key);
    this.servers.set(key, server);
    return server;
  }

  /** As `named`, for a test. A misspelt name would otherwise be an empty cluster, on which nothing is ever wrong. */
  chosen(name: string, namespace?: string): ApiServer {
    const configs = objectConfigs.flatMap((type) => this.plane.server.index.ofKind(groupKind(type)));
    const isKnown = this.configsNamed(name, namespace).length > 0 || this.wasConfigured(name, namespace);
    if (configs.length === 0 || isKnown) return this.named(name, namespace);
    const known = configs.map((config) => describe(referenceTo(config))).join(', ');
    const wanted = `"${name}"${namespace ? ` in namespace ${namespace}` : ''}`;
    throw new InputError(`There is no provider config ${wanted}. Apply it first, or choose from: ${known}.`);
  }

  of(object: KubeObject): ApiServer {
    const { name, namespace } = configOf(object);
    return this.named(name, namespace);
  }

  isConfigured(object: KubeObject): boolean {
    return this.faultOf(object) === undefined;
  }

  /** As `of`, with the provider's error. */
  connect(object: KubeObject): ApiServer {
    const fault = this.faultOf(object);
    if (fault) throw new ReconcileError(`connect failed: ${fault}`);
    return this.of(object);
  }

  /** While a provider has no config at all, any is taken to exist. So is any Secret that one names. */
  private faultOf(object: KubeObject): string | undefined {
    const { server } = this.plane;
    const reference = configOf(object);
    const config = server.get(reference);
    if (!config) {
      const hasAny = configKindsFor(object).some((type) => server.index.has(groupKind(type)));
      const isMissed = server.isGone(reference) || (hasAny && !this.assumesConfigs);
      return isMissed ? `cannot get provider config: ${notFound(reference).message}` : undefined;
    }
    const named = valueAt(config, 'spec.credentials.secretRef') as Pick<Reference, 'name' | 'namespace'> | undefined;
    const secret = named && { apiVersion: 'v1', kind: 'Secret', name: named.name, namespace: named.namespace };
    return secret && server.isGone(secret) ? `cannot get credentials secret: ${notFound(secret).message}` : undefined;
  }

  private configsNamed(name: string, namespace: string | undefined): KubeObject[] {
    return referencesTo(name, namespace).flatMap((reference) => this.plane.server.get(reference) ?? []);
  }

  private wasConfigured(name: string, namespace: string | undefined): boolean {
    return referencesTo(name, namespace).some((reference) => this.plane.server.isGone(reference));
  }
}

const keyOf = (name: string, namespace: string | undefined) => (namespace ? `${namespace}/${name}` : name);

function referencesTo(name: string, namespace: string | undefined): Reference[] {
  const types = [objectConfigs, releaseConfigs].flatMap((all) => (namespace ? all.slice(2) : all.slice(0, 2)));
  return types.map(({ apiVersion, kind }) => ({ apiVersion, kind, name, namespace }));
}
