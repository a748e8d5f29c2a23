import { mapAt } from '../kubernetes/fields';
import type { KubeObject } from '../kubernetes/manifest';
import type { Fields } from '../kubernetes/values';
import { claimSchema, compositeSchema, type CompositeScope } from '../schema/composite';
import type { OpenApiSchema } from '../schema/openapi';

export interface LabelSelector {
  readonly matchLabels?: Readonly<Record<string, string>>;
}

export interface XrdSpec {
  readonly group: string;
  readonly names: { readonly kind: string; readonly plural: string };
  readonly claimNames?: { readonly kind: string };
  readonly scope?: CompositeScope;
  readonly versions: readonly {
    readonly name: string;
    readonly served?: boolean;
    readonly referenceable?: boolean;
    readonly schema?: { readonly openAPIV3Schema?: Fields };
  }[];
  readonly defaultCompositionRef?: { readonly name: string };
  readonly enforcedCompositionRef?: { readonly name: string };
  readonly defaultCompositionRevisionSelector?: LabelSelector;
  readonly defaultCompositionUpdatePolicy?: string;
  readonly defaultCompositeDeletePolicy?: string;
  readonly connectionSecretKeys?: readonly string[];
}

/** The fields with which Crossplane drives an XR. */
export interface Machinery {
  readonly compositionRef?: { readonly name: string };
  readonly compositionSelector?: LabelSelector;
  readonly compositionRevisionRef?: { readonly name: string };
  readonly compositionRevisionSelector?: LabelSelector;
  readonly compositionUpdatePolicy?: string;
  readonly resourceRefs?: readonly { apiVersion: string; kind: string; name?: string; namespace?: string }[];
  readonly writeConnectionSecretToRef?: { readonly name: string; readonly namespace: string };
}

/** A CompositeResourceDefinition, of either API version. */
export class Definition {
  readonly spec: XrdSpec;
  readonly scope: CompositeScope;
  /** The referenceable version: the only one at which a composition sees an XR. */
  readonly apiVersion: string;

  constructor(manifest: Pick<KubeObject, 'apiVersion' | 'spec'>) {
    this.spec = manifest.spec as unknown as XrdSpec;
    this.scope = this.spec.scope ?? (manifest.apiVersion.endsWith('/v1') ? 'LegacyCluster' : 'Namespaced');
    this.apiVersion = `${this.spec.group}/${this.spec.versions.find((version) => version.referenceable)?.name ?? ''}`;
  }

  get legacy(): boolean {
    return this.scope === 'LegacyCluster';
  }

  /** The kind of its claims, if it offers any. */
  get claimKind(): string | undefined {
    return this.legacy ? this.spec.claimNames?.kind : undefined;
  }

  machineryOf(xr: KubeObject): Machinery {
    return mapAt(xr, this.legacy ? 'spec' : 'spec.crossplane');
  }

  /** The part of an XR that holds these fields. */
  place(machinery: Machinery): Fields {
    return { spec: this.legacy ? machinery : { crossplane: machinery } };
  }

  /** The schema of the CRD that Crossplane derives for a version. */
  schemaOf({ schema }: XrdSpec['versions'][number]): OpenApiSchema | undefined {
    const root = schema?.openAPIV3Schema;
    return root && compositeSchema(root, this.scope, this.spec.defaultCompositionUpdatePolicy);
  }

  claimSchemaOf({ schema }: XrdSpec['versions'][number]): OpenApiSchema | undefined {
    const root = schema?.openAPIV3Schema;
    return root && claimSchema(root, this.spec.defaultCompositeDeletePolicy);
  }
}
