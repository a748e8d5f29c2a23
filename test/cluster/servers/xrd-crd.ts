import { kinds, type Resource } from './resource';

const text = { type: 'string' };
const object = (properties: object, required?: string[]) => ({ type: 'object', properties, required });
const byName = object({ name: text }, ['name']);
const byLabels = object({ matchLabels: { type: 'object', additionalProperties: text } }, ['matchLabels']);

const conditions = {
  type: 'array',
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': ['type'],
  items: object(
    {
      type: text,
      status: text,
      reason: text,
      message: text,
      lastTransitionTime: { type: 'string', format: 'date-time' },
      observedGeneration: { type: 'integer', format: 'int64' },
    },
    ['lastTransitionTime', 'reason', 'status', 'type'],
  ),
};

const columns = [
  { name: 'SYNCED', type: 'string', jsonPath: ".status.conditions[?(@.type=='Synced')].status" },
  { name: 'READY', type: 'string', jsonPath: ".status.conditions[?(@.type=='Ready')].status" },
  { name: 'COMPOSITION', type: 'string', jsonPath: '.spec.crossplane.compositionRef.name' },
  {
    name: 'COMPOSITIONREVISION',
    type: 'string',
    jsonPath: '.spec.crossplane.compositionRevisionRef.name',
    priority: 1,
  },
  { name: 'AGE', type: 'date', jsonPath: '.metadata.creationTimestamp' },
];

/** The CRD that Crossplane derives from a v2 XRD. test/lab/controls.test.ts compares it with the real one. */
export function crdOfXrd(xrd: Resource): Resource {
  const { group, names, scope = 'Namespaced', versions, defaultCompositionUpdatePolicy = 'Automatic' } = xrd.spec;
  if (scope === 'LegacyCluster') throw new Error(`${xrd.metadata.name}: only Namespaced and Cluster XRDs are derived.`);
  const composed = { apiVersion: text, kind: text, name: text, ...(scope === 'Cluster' && { namespace: text }) };
  const crossplane = object({
    compositionRef: byName,
    compositionSelector: byLabels,
    compositionRevisionRef: byName,
    compositionRevisionSelector: byLabels,
    compositionUpdatePolicy: { ...text, enum: ['Automatic', 'Manual'], default: defaultCompositionUpdatePolicy },
    resourceRefs: {
      type: 'array',
      'x-kubernetes-list-type': 'atomic',
      items: object(composed, ['apiVersion', 'kind']),
    },
  });
  return {
    ...kinds.CustomResourceDefinition,
    metadata: { name: xrd.metadata.name },
    spec: {
      group,
      scope,
      names: { ...names, categories: [...(names.categories ?? []), 'composite'] },
      versions: versions.map((version: any) => ({
        ...pick(version, 'name', 'served', 'deprecated', 'deprecationWarning'),
        storage: version.referenceable,
        subresources: { status: {}, scale: version.subresources?.scale },
        additionalPrinterColumns: [...(version.additionalPrinterColumns ?? []), ...columns],
        schema: { openAPIV3Schema: rootSchema(version.schema.openAPIV3Schema, crossplane) },
      })),
    },
  };
}

/** Crossplane carries over these keywords and no others: a `default` on spec itself, for one, is lost. */
function rootSchema(authored: any, crossplane: object): object {
  const { metadata, spec = {}, status = {} } = authored.properties ?? {};
  const kept = ['description', 'required', 'oneOf', 'x-kubernetes-validations'];
  const maxLength = Math.min(63, metadata?.properties?.name?.maxLength ?? 63);
  const properties = {
    apiVersion: text,
    kind: text,
    metadata: object({ name: { ...text, maxLength } }),
    spec: {
      ...object({ ...spec.properties, crossplane }),
      ...pick(spec, ...kept, 'x-kubernetes-preserve-unknown-fields'),
    },
    status: { ...object({ ...status.properties, conditions }), ...pick(status, ...kept) },
  };
  return { ...object(properties, ['spec']), ...pick(authored, 'description', 'x-kubernetes-validations') };
}

function pick(source: Record<string, unknown>, ...names: string[]): object {
  return Object.fromEntries(names.map((name) => [name, source[name]]));
}
