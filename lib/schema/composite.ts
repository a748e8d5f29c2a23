import type { OpenApiSchema } from './openapi';

/** The longest name that Crossplane lets an XR have, since it copies the name into a label. */
export const MAX_COMPOSITE_NAME = 63;

const text: OpenApiSchema = { type: 'string' };
const reference: OpenApiSchema = { type: 'object', required: ['name'], properties: { name: text } };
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
export function crossplaneField(scope: 'Namespaced' | 'Cluster', updatePolicy?: string): OpenApiSchema {
  const properties = { apiVersion: text, kind: text, name: text, ...(scope === 'Cluster' && { namespace: text }) };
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
        items: { type: 'object', required: ['apiVersion', 'kind'], properties },
      },
    },
  };
}

function kept(schema: OpenApiSchema | undefined, ...keywords: (keyof OpenApiSchema)[]): OpenApiSchema {
  return Object.fromEntries(Object.entries(schema ?? {}).filter(([key]) => (keywords as string[]).includes(key)));
}

/** The schema of the CRD that Crossplane derives from an XRD's. It keeps a few keywords, and adds its own fields. */
export function compositeSchema(
  declared: OpenApiSchema,
  scope: 'Namespaced' | 'Cluster',
  updatePolicy = 'Automatic',
): OpenApiSchema {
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
        properties: { ...spec?.properties, crossplane: crossplaneField(scope, updatePolicy) },
      },
      status: { ...kept(status, ...shared), type: 'object', properties: { ...status?.properties, conditions } },
    },
  };
}
