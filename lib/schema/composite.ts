import type { OpenApiSchema } from './openapi';

/** The longest name that Crossplane lets an XR have, since it copies the name into a label. */
export const MAX_COMPOSITE_NAME = 63;

export type CompositeScope = 'Namespaced' | 'Cluster' | 'LegacyCluster';

const text: OpenApiSchema = { type: 'string' };
const texts = (required: string[], ...optional: string[]): OpenApiSchema => ({
  type: 'object',
  ...(required.length > 0 && { required }),
  properties: Object.fromEntries([...required, ...optional].map((name) => [name, text])),
});
const reference = texts(['name']);
const selector: OpenApiSchema = {
  type: 'object',
  required: ['matchLabels'],
  properties: { matchLabels: { type: 'object', additionalProperties: text } },
};

const conditions: OpenApiSchema = {
  type: 'array',
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': ['type'],
  items: {
    type: 'object',
    required: ['lastTransitionTime', 'reason', 'status', 'type'],
    properties: {
      lastTransitionTime: { type: 'string', format: 'date-time' },
      message: text,
      observedGeneration: { type: 'integer', format: 'int64' },
      reason: text,
      status: text,
      type: text,
    },
  },
};

/** `spec.crossplane`, which Crossplane adds to every XR. */
export function crossplaneField(scope: CompositeScope, updatePolicy?: string): OpenApiSchema {
  return {
    type: 'object',
    properties: {
      compositionRef: reference,
      compositionSelector: selector,
      compositionRevisionRef: reference,
      compositionRevisionSelector: selector,
      compositionUpdatePolicy: {
        ...text,
        enum: ['Automatic', 'Manual'],
        ...(updatePolicy && { default: updatePolicy }),
      },
      resourceRefs: {
        type: 'array',
        'x-kubernetes-list-type': 'atomic',
        items: texts(['apiVersion', 'kind'], 'name', ...(scope === 'Namespaced' ? [] : ['namespace'])),
      },
    },
  };
}

/** The fields that Crossplane adds to an XR's spec and status. A legacy XR has them beside its own. */
function addedFields(
  scope: CompositeScope,
  updatePolicy: string,
): Record<'spec' | 'status', OpenApiSchema['properties']> {
  const crossplane = crossplaneField(scope, updatePolicy);
  if (scope !== 'LegacyCluster') return { spec: { crossplane }, status: { conditions } };
  return {
    spec: {
      ...crossplane.properties,
      claimRef: texts(['apiVersion', 'kind', 'namespace', 'name']),
      writeConnectionSecretToRef: texts(['name', 'namespace']),
    },
    status: {
      conditions,
      connectionDetails: texts([], 'lastPublishedTime'),
      claimConditionTypes: { type: 'array', items: text },
    },
  };
}

function kept(schema: OpenApiSchema | undefined, ...keywords: (keyof OpenApiSchema)[]): OpenApiSchema {
  return Object.fromEntries(Object.entries(schema ?? {}).filter(([key]) => (keywords as string[]).includes(key)));
}

/** The schema of the CRD that Crossplane derives from an XRD's. It keeps a few keywords, and adds its own fields. */
export function compositeSchema(
  declared: OpenApiSchema,
  scope: CompositeScope,
  updatePolicy = 'Automatic',
): OpenApiSchema {
  return derivedSchema(declared, addedFields(scope, updatePolicy));
}

/** The schema of the CRD that Crossplane derives for the claims of a v1 XRD. */
export function claimSchema(declared: OpenApiSchema, deletePolicy = 'Background'): OpenApiSchema {
  const { resourceRefs, ...choices } = crossplaneField('LegacyCluster').properties ?? {};
  const spec = {
    ...choices,
    compositeDeletePolicy: { ...text, enum: ['Background', 'Foreground'], default: deletePolicy },
    resourceRef: texts(['apiVersion', 'kind', 'name']),
    writeConnectionSecretToRef: reference,
  };
  return derivedSchema(declared, { ...addedFields('LegacyCluster', 'Automatic'), spec });
}

function derivedSchema(declared: OpenApiSchema, added: ReturnType<typeof addedFields>): OpenApiSchema {
  const { metadata, spec, status } = declared.properties ?? {};
  const maxLength = Math.min(metadata?.properties?.name?.maxLength ?? Infinity, MAX_COMPOSITE_NAME);
  const shared = ['description', 'required', 'oneOf', 'x-kubernetes-validations'] as const;
  return {
    ...kept(declared, 'description', 'x-kubernetes-validations'),
    type: 'object',
    required: ['spec'],
    properties: {
      apiVersion: text,
      kind: text,
      metadata: { type: 'object', properties: { name: { ...text, maxLength } } },
      spec: {
        ...kept(spec, ...shared, 'x-kubernetes-preserve-unknown-fields'),
        type: 'object',
        properties: { ...spec?.properties, ...added.spec },
      },
      status: { ...kept(status, ...shared), type: 'object', properties: { ...status?.properties, ...added.status } },
    },
  };
}
