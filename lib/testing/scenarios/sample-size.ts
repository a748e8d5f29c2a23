import { InputError } from '../../manifests/input-error';
import { type OpenApiSchema, valuesOf } from '../../schema/openapi';

/** The most that a sample holds. Each value counts as one, and so does each ten characters of a text. */
const MAX_SIZE = 5000;

/** How large a sample of a schema is. */
function sizeOf(schema: OpenApiSchema, everything: boolean): number {
  const { minLength = 0, minItems = 0, minProperties = 0, properties = {}, required = [] } = schema;
  const inner = schema.items ?? valuesOf(schema);
  const count = Math.max(minItems, minProperties, everything ? (schema.items ? 2 : 1) : 0);
  const fields = Object.entries(properties).filter(([name]) => everything || required.includes(name));
  const items = inner && count > 0 ? count * sizeOf(inner, everything) : minItems;
  return fields.reduce((size, [, field]) => size + sizeOf(field, everything), 1 + minLength / 10 + items);
}

export function isSmall(schema: OpenApiSchema, everything = false): boolean {
  return sizeOf(schema, everything) <= MAX_SIZE;
}

/** Throws an InputError, which names the field, if even the least value of a schema is too large for a sample. */
export function requireSmall(schema: OpenApiSchema, name: string): void {
  if (isSmall(schema)) return;
  for (const field of schema.required ?? []) requireSmall(schema.properties?.[field] ?? {}, `${name}.${field}`);
  throw new InputError(
    `No sample can be made of ${name}: its minLength, minItems or minProperties asks for more than the limit of ` +
      `${MAX_SIZE} values or ${MAX_SIZE * 10} characters. Lower it, or give an XR.`,
  );
}
