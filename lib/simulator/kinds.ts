import { builtInKind, isBuiltIn } from '../kubernetes/kinds';
import { groupKind, groupOf, type KubeObject, type TypeName } from '../kubernetes/manifest';
import type { OpenApiSchema } from '../schema/openapi';
import type { Definition } from './xrd';

/** What a CRD or an XRD says of a kind. */
export interface CustomKind {
  readonly namespaced: boolean;
  /** The schema of each served version, by apiVersion. */
  readonly schemas: ReadonlyMap<string, OpenApiSchema | undefined>;
  readonly xrd?: Definition;
  /** The XRD that offers it, for a kind of claim. */
  readonly claimed?: Definition;
}

interface CrdSpec {
  readonly group: string;
  readonly names: { readonly kind: string };
  readonly scope?: string;
  readonly versions: readonly { name: string; served?: boolean; schema?: { openAPIV3Schema?: OpenApiSchema } }[];
}

/** The kinds that a cluster knows from the definitions given to it, and what can be told of the others. */
export class Kinds {
  private readonly custom = new Map<string, CustomKind>();
  private readonly scopes = new Map<string, boolean | undefined>();
  /** The XRDs, by the group and kind that each defines. */
  readonly xrds = new Map<string, Definition>();

  addCrd(crd: KubeObject): void {
    const { group, names, scope, versions } = crd.spec as unknown as CrdSpec;
    const served = versions.filter((version) => version.served !== false);
    this.custom.set(`${names.kind}.${group}`, {
      namespaced: scope !== 'Cluster',
      schemas: new Map(served.map(({ name, schema }) => [`${group}/${name}`, schema?.openAPIV3Schema])),
    });
  }

  addXrd(xrd: Definition): void {
    const { group, names, versions } = xrd.spec;
    const served = versions.filter((version) => version.served);
    this.xrds.set(`${names.kind}.${group}`, xrd);
    this.custom.set(`${names.kind}.${group}`, {
      namespaced: xrd.scope === 'Namespaced',
      schemas: new Map(served.map((version) => [`${group}/${version.name}`, xrd.schemaOf(version)])),
      xrd,
    });
    if (xrd.claimKind === undefined || xrd.claimKind === names.kind) return;
    this.custom.set(`${xrd.claimKind}.${group}`, {
      namespaced: true,
      schemas: new Map(served.map((version) => [`${group}/${version.name}`, xrd.claimSchemaOf(version)])),
      claimed: xrd,
    });
  }

  get(type: TypeName): CustomKind | undefined {
    return this.custom.get(groupKind(type));
  }

  /** Undefined where neither a definition nor a convention tells. */
  isNamespaced(type: TypeName): boolean | undefined {
    const kind = groupKind(type);
    if (!this.scopes.has(kind)) this.scopes.set(kind, this.guessScope(type));
    return this.custom.get(kind)?.namespaced ?? this.scopes.get(kind);
  }

  private guessScope(type: TypeName): boolean | undefined {
    if (isBuiltIn(type)) return builtInKind(type)?.scope !== 'Cluster';
    const group = groupOf(type.apiVersion);
    if (group === 'protection.crossplane.io') return type.kind === 'Usage';
    if (!/\.(crossplane|upbound)\.io$/.test(group)) return undefined;
    // Providers mark their namespaced groups with an `m`.
    return group.includes('.m.') && type.kind !== 'ClusterProviderConfig';
  }
}
