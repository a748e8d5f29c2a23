import type { OpenApiSchema } from '../schema/openapi';

// The fields that Crossplane v2.3 takes in an XRD and in a Composition.

type Fields = Record<string, OpenApiSchema>;

const text: OpenApiSchema = { type: 'string' };
const flag: OpenApiSchema = { type: 'boolean' };
const integer: OpenApiSchema = { type: 'integer' };
const anything: OpenApiSchema = { 'x-kubernetes-preserve-unknown-fields': true };
const labels: OpenApiSchema = { type: 'object', additionalProperties: text };

const oneOf = (...choices: string[]): OpenApiSchema => ({ ...text, enum: choices });
const list = (items: OpenApiSchema): OpenApiSchema => ({ type: 'array', items });

function object(required: Fields, optional: Fields = {}): OpenApiSchema {
  return { type: 'object', required: Object.keys(required), properties: { ...required, ...optional } };
}

function keyedBy(key: string, items: OpenApiSchema): OpenApiSchema {
  return { ...list(items), 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': [key] };
}

const reference = object({ name: text });
const names = object(
  { kind: text, plural: text },
  { singular: text, listKind: text, shortNames: list(text), categories: list(text) },
);

// The XRD takes any type of column, and any version twice. The CRD that is made from it does not.
const column = object(
  { name: text, type: oneOf('string', 'integer', 'number', 'boolean', 'date'), jsonPath: text },
  { description: text, format: text, priority: integer },
);
const scale = object({ specReplicasPath: text, statusReplicasPath: text }, { labelSelectorPath: text });
const version = object(
  { name: text, served: flag, referenceable: flag },
  {
    schema: object({}, { openAPIV3Schema: { type: 'object', ...anything } }),
    additionalPrinterColumns: list(column),
    subresources: object({}, { scale }),
    deprecated: flag,
    deprecationWarning: { ...text, maxLength: 256 },
  },
);

const service = object({ name: text, namespace: text }, { path: text, port: integer });
const webhook = object(
  { conversionReviewVersions: list(text) },
  { clientConfig: object({}, { url: text, service, caBundle: text }) },
);
const expression = object({ key: text, operator: text }, { values: list(text) });

function xrd(...scopes: string[]): OpenApiSchema {
  return object(
    { group: text, names, versions: keyedBy('name', version) },
    {
      scope: oneOf(...scopes),
      claimNames: names,
      connectionSecretKeys: list(text),
      conversion: object({ strategy: oneOf('None', 'Webhook') }, { webhook }),
      defaultCompositeDeletePolicy: oneOf('Background', 'Foreground'),
      defaultCompositionRef: reference,
      defaultCompositionRevisionSelector: object({}, { matchLabels: labels, matchExpressions: list(expression) }),
      defaultCompositionUpdatePolicy: oneOf('Automatic', 'Manual'),
      enforcedCompositionRef: reference,
      metadata: object({}, { labels, annotations: labels }),
    },
  );
}

const type = { apiVersion: text, kind: text };
const requirement = { requirementName: text, ...type };
const requiredResource = object(requirement, { name: text, namespace: text, matchLabels: labels });
const credential = object({ name: text, source: oneOf('Secret'), secretRef: object({ name: text, namespace: text }) });
const step = object(
  { step: text, functionRef: reference },
  {
    input: { ...object(type), ...anything },
    credentials: keyedBy('name', credential),
    requirements: object(
      {},
      {
        requiredResources: keyedBy('requirementName', requiredResource),
        requiredSchemas: keyedBy('requirementName', object(requirement)),
      },
    ),
  },
);
const composition = object(
  { compositeTypeRef: object(type), pipeline: { ...keyedBy('step', step), minItems: 1, maxItems: 99 } },
  { mode: oneOf('Pipeline'), writeConnectionSecretsToNamespace: text },
);

const METADATA = `name namespace generateName labels annotations finalizers ownerReferences uid generation selfLink
  resourceVersion creationTimestamp deletionTimestamp deletionGracePeriodSeconds managedFields`.split(/\s+/);

const metadata = object({}, Object.fromEntries(METADATA.map((name) => [name, anything])));
const withSpec = (spec: OpenApiSchema) => object({ ...type, spec }, { metadata, status: anything });

/** The schema of a whole manifest of each kind, by apiVersion. */
export const SCHEMAS = {
  CompositeResourceDefinition: new Map([
    ['apiextensions.crossplane.io/v1', withSpec(xrd('LegacyCluster', 'Namespaced', 'Cluster'))],
    ['apiextensions.crossplane.io/v2', withSpec(xrd('Namespaced', 'Cluster'))],
  ]),
  Composition: new Map([['apiextensions.crossplane.io/v1', withSpec(composition)]]),
};
