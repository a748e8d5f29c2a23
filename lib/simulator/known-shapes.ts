import { isManagedResource, objectKinds, usageKinds } from '../kubernetes/crossplane-kinds';
import { groupKind, type KubeObject } from '../kubernetes/manifest';
import type { MapShape, Shape } from './shapes';

const labels = { '*': 'string' } as const;
const type = { 'apiVersion!': 'string', 'kind!': 'string' } as const;
const place = { name: 'string', namespace: 'string' } as const;
const named = { 'name!': 'string', namespace: 'string' } as const;

export const ownersShape: Shape = [{ ...type, 'name!': 'string', uid: 'string', controller: 'boolean' }];

const metadata: MapShape = { labels: {}, annotations: {}, finalizers: ['string'], ownerReferences: ownersShape };
const managed: MapShape = { managementPolicies: ['string'], writeConnectionSecretToRef: named };
const reference = { ...named, apiVersion: 'string', kind: 'string', fieldPath: 'string' } as const;
const party = { ...type, resourceRef: place, resourceSelector: { matchLabels: labels, namespace: 'string' } } as const;

const schema: Record<string, Shape> = { type: 'string', pattern: 'string', enum: ['any'], required: ['string'] };
Object.assign(schema, {
  properties: { '*': schema },
  items: schema,
  not: schema,
  allOf: [schema],
  anyOf: [schema],
  oneOf: [schema],
  'x-kubernetes-validations': [{ 'rule!': 'string' }],
  'x-kubernetes-list-map-keys': ['string'],
});

const objectSpec: MapShape = {
  ...managed,
  'forProvider!': { 'manifest!': { metadata: place } },
  providerConfigRef: { ...named, kind: 'string' },
  readiness: { policy: 'string', celQuery: 'string' },
  references: [{ dependsOn: reference, patchesFrom: reference, toFieldPath: 'string' }],
  connectionDetails: [{ ...type, ...named, 'fieldPath!': 'string', 'toConnectionSecretKey!': 'string' }],
};

const step: MapShape = {
  input: {},
  credentials: [{ 'name!': 'string', secretRef: named }],
  requirements: {
    requiredResources: [{ ...type, ...place, 'requirementName!': 'string', matchLabels: labels }],
    requiredSchemas: [{ ...type, 'requirementName!': 'string' }],
  },
};

const specs: Readonly<Record<string, MapShape>> = {
  ...Object.fromEntries(objectKinds.map((kind) => [kind, objectSpec])),
  ...Object.fromEntries(usageKinds.map((kind) => [kind, { 'of!': party, by: party }])),
  'Composition.apiextensions.crossplane.io': { pipeline: [step] },
  'CompositeResourceDefinition.apiextensions.crossplane.io': {
    versions: [{ schema: { openAPIV3Schema: schema } }],
    defaultCompositionRef: named,
    enforcedCompositionRef: named,
    defaultCompositionRevisionSelector: { matchLabels: labels },
    connectionSecretKeys: ['string'],
  },
};

export function shapeOf(object: KubeObject): MapShape {
  const spec = specs[groupKind(object)] ?? (isManagedResource(object) ? managed : undefined);
  return spec ? { metadata, 'spec!': spec } : { metadata };
}
