import { type Definitions, groupOf, kindOf, referenceOf, type Served, shortName } from './definitions';

const KEPT = [
  'type',
  'format',
  'enum',
  'required',
  'x-kubernetes-list-type',
  'x-kubernetes-list-map-keys',
  'x-kubernetes-map-type',
] as const;

const OPEN = { 'x-kubernetes-preserve-unknown-fields': true };

/** The document's unions, as a CRD's schema would say them. */
const UNIONS: Readonly<Record<string, object>> = {
  // A CRD's schema is large, and would be walked each time that a simulator is given it.
  JSONSchemaProps: { type: 'object', ...OPEN },
  IntOrString: { 'x-kubernetes-int-or-string': true },
  Quantity: { anyOf: [{ type: 'number' }, { type: 'string' }], format: 'quantity' },
};

// Only autoscaling is served at two versions.
const keyOf = (name: string): string =>
  `${name.includes('.autoscaling.v1.') ? 'autoscalingV1' : groupOf(name)}.${shortName(name)}`;

/** What validation needs of a schema. A reference is the key of its definition. */
function reduce(schema: Served, required = false): unknown {
  const name = referenceOf(schema);
  if (name !== undefined) return keyOf(name);
  const { properties, items, additionalProperties } = schema;
  const fields = Object.entries(properties ?? {}).map(([field, child]) => [
    field,
    reduce(child, schema.required?.includes(field)),
  ]);
  const holdsAnything = (schema.type ?? 'object') === 'object' && !properties && !additionalProperties;
  return {
    ...Object.fromEntries(KEPT.map((keyword) => [keyword, schema[keyword]])),
    // The document gives Go's zero value as the default of a required field.
    default: required ? undefined : schema.default,
    properties: properties && (Object.fromEntries(fields) as object),
    items: items && reduce(items, true),
    additionalProperties: additionalProperties && reduce(additionalProperties, true),
    ...(holdsAnything ? OPEN : {}),
  };
}

/** The text of the module that lib/kubernetes/built-in-schema.ts reads. */
export function schemaModule(definitions: Definitions): string {
  const roots = [...definitions].flatMap(([name, schema]) => {
    const kind = kindOf(schema);
    return kind ? `  ${JSON.stringify(`${kind.apiVersion} ${kind.kind}`)}: ${JSON.stringify(keyOf(name))},` : [];
  });
  const lines = [...definitions].map(
    ([name, schema]) =>
      `  ${JSON.stringify(keyOf(name))}: ${JSON.stringify(UNIONS[shortName(name)] ?? reduce(schema))},`,
  );
  return [
    '/** The name of the definition of each kind, by its apiVersion and kind. */',
    'export const kinds: Readonly<Record<string, string>> = {',
    ...roots,
    '};',
    '',
    '/** OpenAPI schemas. Where a schema is expected, a string names another definition. */',
    'export const definitions: Readonly<Record<string, object>> = {',
    ...lines,
    '};',
  ].join('\n');
}
