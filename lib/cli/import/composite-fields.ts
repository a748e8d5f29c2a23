import type { Definition } from './definition';
import type { OpenApi } from './open-api';

const text: OpenApi = { type: 'string' };
const object = (properties: Record<string, OpenApi>, ...required: string[]): OpenApi => ({
  type: 'object',
  properties,
  required,
});
const reference = object({ name: text }, 'name');
const selector = object({ matchLabels: { type: 'object', additionalProperties: text } }, 'matchLabels');

const selection = {
  compositionRef: reference,
  compositionSelector: selector,
  compositionRevisionRef: reference,
  compositionRevisionSelector: selector,
  compositionUpdatePolicy: { type: 'string', enum: ['Automatic', 'Manual'] },
};

const legacyFields = {
  ...selection,
  writeConnectionSecretToRef: object({ name: text, namespace: text }, 'name', 'namespace'),
};

const condition = object(
  {
    type: text,
    status: text,
    reason: text,
    message: text,
    lastTransitionTime: text,
    observedGeneration: { type: 'integer' },
  },
  'type',
  'status',
  'reason',
  'lastTransitionTime',
);

/** The schema of an XR: the spec and status of its XRD, with the fields that Crossplane adds and a user may use. */
export function withCompositeFields({ description, properties }: OpenApi, scope: Definition['scope']): OpenApi {
  // Crossplane copies only some keywords of spec and status. A default of the whole, for one, is dropped.
  const extend = (part: OpenApi | undefined, added: Record<string, OpenApi>): OpenApi => ({
    ...object({ ...part?.properties, ...added }, ...(part?.required ?? [])),
    description: part?.description,
    'x-kubernetes-validations': part?.['x-kubernetes-validations'],
  });
  const spec = extend(properties?.spec, scope === 'LegacyCluster' ? legacyFields : { crossplane: object(selection) });
  const status = extend(properties?.status, { conditions: { type: 'array', items: condition } });
  const open = { 'x-kubernetes-preserve-unknown-fields': properties?.spec?.['x-kubernetes-preserve-unknown-fields'] };
  return { ...object({ spec: { ...spec, ...open }, status }, 'spec'), description };
}
