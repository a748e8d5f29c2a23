import { valuesOf, type OpenApiSchema } from './openapi';

// The API server prices a rule for the largest value that fits the schema, or else that fits a request.
const REQUEST_BYTES = 3 * 1024 * 1024;

const stringFormats: Readonly<Record<string, { type: string; least: number; most?: number }>> = {
  byte: { type: 'bytes', least: 2 },
  date: { type: 'timestamp', least: 12, most: 12 },
  'date-time': { type: 'timestamp', least: 21, most: 32 },
  duration: { type: 'duration', least: 3, most: 32 },
};
const scalarTypes = { boolean: 'bool', integer: 'int', number: 'double', array: 'list' };

/** The CEL type of a value. Undefined for one that CEL cannot see at all. */
export function celTypeOf(schema: OpenApiSchema): string | undefined {
  if (schema['x-kubernetes-int-or-string']) return 'dyn';
  const inner = schema.items ?? valuesOf(schema);
  if (schema.type === undefined || (inner && !celTypeOf(inner))) return undefined;
  if (schema.type === 'object') return inner ? 'map' : 'object';
  return schema.type === 'string' ? (stringFormats[schema.format ?? '']?.type ?? 'string') : scalarTypes[schema.type];
}

function leastBytes(schema: OpenApiSchema): number {
  if (schema.type === 'string') return stringFormats[schema.format ?? '']?.least ?? 2;
  if (schema.type === 'boolean') return 4;
  if (schema.type !== 'object' && schema.type !== 'array') return 1;
  return Object.entries(schema.properties ?? {})
    .filter(([key, field]) => schema.required?.includes(key) && field.default === undefined && celTypeOf(field))
    .reduce((bytes, [key, field]) => bytes + key.length + leastBytes(field) + 4, 2);
}

/** How many values of a schema fit in a request. */
export function mostValues(schema: OpenApiSchema): number {
  return Math.floor(REQUEST_BYTES / (leastBytes(schema) + 1));
}

/** The most bytes, items or entries that a value can have. */
export function mostElements(schema: OpenApiSchema): number {
  const values = valuesOf(schema);
  if (schema.items) return schema.maxItems ?? mostValues(schema.items);
  if (values) return schema.maxProperties ?? Math.floor(REQUEST_BYTES / (leastBytes(values) + 6));
  if (schema.type !== 'string' && !schema['x-kubernetes-int-or-string']) return 0;
  const format = stringFormats[schema.format ?? ''];
  if (format) return format.most ?? schema.maxLength ?? REQUEST_BYTES;
  if (schema.maxLength !== undefined) return schema.maxLength * 4;
  return schema.type && schema.enum ? Math.max(...schema.enum.map((one) => String(one).length)) : REQUEST_BYTES - 2;
}
