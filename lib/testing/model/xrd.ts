import type { OpenApiSchema } from '../../schema/openapi';
import type { KubeObject } from './object';
import { type Fields, isFields } from './values';

export interface LabelSelector {
  readonly matchLabels?: Readonly<Record<string, string>>;
}

export interface XrdSpec {
  readonly group: string;
  readonly names: { readonly kind: string; readonly plural: string };
  readonly claimNames?: { readonly kind: string };
  readonly scope?: string;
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

const text = { type: 'string' };
const strings = (required: string[], optional: string[] = []): Fields => ({
  type: 'object',
  required,
  properties: Object.fromEntries([...required, ...optional].map((name) => [name, text])),
});
const selector = {
  type: 'object',
  required: ['matchLabels'],
  properties: { matchLabels: { type: 'object', additionalProperties: text } },
};
const conditions = {
  type: 'array',
  items: {
    type: 'object',
    required: ['lastTransitionTime', 'reason', 'status', 'type'],
    properties: {
      ...{ lastTransitionTime: text, message: text, reason: text, status: text, type: text },
      observedGeneration: { type: 'integer' },
    },
  },
};

function fieldsAt(schema: unknown, ...path: string[]): Fields {
  const value = path.reduce((parent, key) => (isFields(parent) ? parent[key] : undefined), schema);
  return isFields(value) ? value : {};
}

function pick(schema: Fields, keywords: readonly string[]): Fields {
  return Object.fromEntries(Object.entries(schema).filter(([keyword]) => keywords.includes(keyword)));
}

/** A CompositeResourceDefinition, of either API version. */
export class Definition {
  readonly spec: XrdSpec;
  readonly scope: string;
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

  machineryOf(xr: KubeObject): Machinery {
    return this.legacy ? fieldsAt(xr, 'spec') : fieldsAt(xr, 'spec', 'crossplane');
  }

  /** The part of an XR that holds these fields. */
  place(machinery: Machinery): Fields {
    return { spec: this.legacy ? machinery : { crossplane: machinery } };
  }

  /** The schema of the CRD that Crossplane derives, which keeps only some keywords of the root, spec and status. */
  schemaOf(version: XrdSpec['versions'][number]): OpenApiSchema | undefined {
    const root = version.schema?.openAPIV3Schema;
    if (!root) return undefined;
    const kept = ['required', 'oneOf', 'x-kubernetes-validations'];
    const part = (name: string, keywords: string[], added: Fields): Fields => ({
      type: 'object',
      ...pick(fieldsAt(root, 'properties', name), keywords),
      properties: { ...fieldsAt(root, 'properties', name, 'properties'), ...added },
    });
    const { maxLength = 63 } = fieldsAt(root, 'properties', 'metadata', 'properties', 'name');
    const legacyStatus = {
      connectionDetails: strings([], ['lastPublishedTime']),
      claimConditionTypes: { type: 'array', items: text },
    };
    return {
      type: 'object',
      required: ['spec'],
      ...pick(root, ['x-kubernetes-validations']),
      properties: {
        apiVersion: text,
        kind: text,
        metadata: { type: 'object', properties: { name: { ...text, maxLength: Math.min(63, Number(maxLength)) } } },
        spec: part('spec', [...kept, 'x-kubernetes-preserve-unknown-fields'], this.machinerySchema()),
        status: part('status', kept, { conditions, ...(this.legacy && legacyStatus) }),
      },
    } as OpenApiSchema;
  }

  private machinerySchema(): Fields {
    const policy = this.spec.defaultCompositionUpdatePolicy ?? 'Automatic';
    const referenceFields = this.scope === 'Namespaced' ? ['name'] : ['name', 'namespace'];
    const properties = {
      compositionRef: strings(['name']),
      compositionSelector: selector,
      compositionRevisionRef: strings(['name']),
      compositionRevisionSelector: selector,
      compositionUpdatePolicy: { ...text, enum: ['Automatic', 'Manual'], default: policy },
      resourceRefs: { type: 'array', items: strings(['apiVersion', 'kind'], referenceFields) },
    };
    if (!this.legacy) return { crossplane: { type: 'object', properties } };
    return {
      ...properties,
      claimRef: strings(['apiVersion', 'kind', 'namespace', 'name']),
      writeConnectionSecretToRef: strings(['name', 'namespace']),
    };
  }
}
