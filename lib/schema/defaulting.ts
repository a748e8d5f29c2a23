import { isMapping, own } from '../kubernetes/values';
import { childPath, fieldOf, type OpenApiSchema } from './openapi';

const defaultsBySchema = new WeakMap<OpenApiSchema, [string, OpenApiSchema][]>();

function defaultedFields(schema: OpenApiSchema): [string, OpenApiSchema][] {
  let fields = defaultsBySchema.get(schema);
  if (!fields) {
    fields = Object.entries(schema.properties ?? {}).filter(([, field]) => hasDefault(field));
    defaultsBySchema.set(schema, fields);
  }
  return fields;
}

function hasDefault(schema: OpenApiSchema): boolean {
  return schema.default !== undefined && schema.default !== null;
}

/** A copy with the defaults filled in. A null that the schema does not allow counts as absent, except in a list. */
export function applyDefaults<T>(schema: OpenApiSchema | undefined, value: T): T {
  return withDefaults(schema, value) as T;
}

function withDefaults(schema: OpenApiSchema | undefined, given: unknown): unknown {
  const value = given === null && schema && !schema.nullable ? (schema.default ?? null) : given;
  if (Array.isArray(value)) return value.map((item) => withDefaults(schema?.items, item ?? null));
  if (!isMapping(value)) return value;

  const entries: [string, unknown][] = [];
  for (const key of Object.keys(value)) {
    const field = fieldOf(schema, key);
    const filled = withDefaults(field, value[key]);
    if (filled !== undefined && (filled !== null || !field || field.nullable)) entries.push([key, filled]);
  }
  for (const [key, field] of schema ? defaultedFields(schema) : []) {
    if (own(value, key) === undefined) entries.push([key, withDefaults(field, field.default)]);
  }
  return Object.fromEntries(entries);
}

const resourceFields = new Set(['apiVersion', 'kind', 'metadata']);

/**
 * A copy without the fields that the schema does not declare, and their paths.
 *
 * @param path - Where the value is. At the empty path it is a resource, and keeps apiVersion, kind and metadata.
 */
export function prune<T>(schema: OpenApiSchema, value: T, path = ''): { object: T; pruned: string[] } {
  const pruned: string[] = [];

  function visit(node: OpenApiSchema | undefined, current: unknown, at: string, inherited: boolean): unknown {
    if (typeof current !== 'object') return current;
    const preserve = inherited || node?.['x-kubernetes-preserve-unknown-fields'] === true;
    if (Array.isArray(current)) return current.map((item, i) => visit(node?.items, item, `${at}[${i}]`, preserve));
    if (!isMapping(current)) return current;

    const isResource = at === '' || node?.['x-kubernetes-embedded-resource'] === true;
    const entries: [string, unknown][] = [];
    for (const key of Object.keys(current)) {
      const child = current[key];
      const field = fieldOf(node, key);
      if (child === undefined) continue;
      if (isResource && resourceFields.has(key)) entries.push([key, child]);
      else if (field || node?.additionalProperties) entries.push([key, visit(field, child, childPath(at, key), false)]);
      else if (preserve) entries.push([key, child]);
      else pruned.push(childPath(at, key));
    }
    return Object.fromEntries(entries);
  }

  return { object: visit(schema, value, path, false) as T, pruned: pruned.sort() };
}
