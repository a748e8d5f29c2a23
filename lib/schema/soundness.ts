import { own } from '../kubernetes/values';
import { checkValue, prune } from './admission';
import { childPath, type OpenApiSchema, valuesOf } from './openapi';
import { ruleFault, type RuleSite } from './rule-faults';

/** A schema that the API server would refuse. */
export class UnsoundSchema extends Error {
  constructor(
    where: string,
    /** The field at fault. It is empty for the whole schema. */
    readonly path: string,
    /** What is wrong with it, and then advice for a zod schema. */
    readonly fault: string,
  ) {
    super(`${where}: ${path || 'the schema'} ${fault}`);
  }
}

/**
 * Throws for a schema that the API server would refuse. Crossplane accepts an XRD with such a schema, and then no CRD
 * appears.
 */
export function checkSchema(root: OpenApiSchema, where: string, rootPath: string): void {
  function visit(schema: OpenApiSchema, path: string, site: Omit<RuleSite, 'schema'>): void {
    const refuse = (fault: string | undefined) => {
      if (fault !== undefined) throw new UnsoundSchema(where, path, fault);
    };
    for (const [key, field] of Object.entries(schema.properties ?? {})) visit(field, childPath(path, key), site);
    const inner = schema.items ?? valuesOf(schema);
    if (inner) {
      const anonymous = schema.items && schema['x-kubernetes-list-type'] !== 'map' ? path : undefined;
      visit(inner, `${path}[*]`, {
        count: site.count * (schema.maxItems ?? schema.maxProperties ?? Infinity),
        anonymousList: site.anonymousList ?? anonymous,
      });
    }
    refuse(rangeFault(schema));
    refuse(listFault(schema));
    for (const rule of schema['x-kubernetes-validations'] ?? []) refuse(ruleFault(rule, { ...site, schema }));
    refuse(defaultFault(schema, path));
  }
  visit(root, rootPath, { count: 1 });
}

function rangeFault(schema: OpenApiSchema): string | undefined {
  const ranges = [
    [schema.minimum, schema.maximum],
    [schema.minLength, schema.maxLength],
    [schema.minItems, schema.maxItems],
    [schema.minProperties, schema.maxProperties],
  ];
  const empty = ranges.find(([min = -Infinity, max = Infinity]) => min > max);
  return empty && `has a minimum above its maximum (${empty.join(' > ')}), so no value fits. Correct one of them.`;
}

const isScalar = (schema: OpenApiSchema) =>
  schema['x-kubernetes-int-or-string'] ?? (schema.type !== undefined && !['object', 'array'].includes(schema.type));

function listFault(schema: OpenApiSchema): string | undefined {
  const { items, 'x-kubernetes-list-type': type, 'x-kubernetes-list-map-keys': keys = [] } = schema;
  if (type === undefined) return undefined;
  if (!items) return `is not a list, so it cannot be a ${type} list. Give uniqueList() and keyedList() a z.array().`;
  if (type === 'atomic') return undefined;
  if (items.nullable) return `is a ${type} list, whose items cannot be null. Remove .nullable().`;
  if (type === 'set') {
    const atomic = isScalar(items) || items.type === 'array' || items['x-kubernetes-map-type'] === 'atomic';
    return atomic ? undefined : "is a set list of objects. Use keyedList(list, 'key') to say what identifies an item.";
  }
  if (keys.length === 0 || new Set(keys).size < keys.length) return 'is a map list, and needs each of its keys once.';
  for (const key of keys) {
    const field = own(items.properties, key);
    const fields = Object.keys(items.properties ?? {}).join(', ') || 'none';
    if (!field) return `is keyed by ${key}, which its items do not have. Choose one of their fields: ${fields}.`;
    if (!isScalar(field)) return `is keyed by ${key}, which is not a scalar. Key it by a string, number or boolean.`;
    if (field.nullable || (field.default === undefined && !items.required?.includes(key))) {
      return `is keyed by ${key}, which is optional. Make it required, or give it a default.`;
    }
  }
  return undefined;
}

function defaultFault(schema: OpenApiSchema, path: string): string | undefined {
  if (schema.default === undefined) return undefined;
  const at = path || 'default';
  const faults = [
    ...prune(schema, schema.default, at).pruned.map((field) => `${field}: not declared`),
    ...checkValue(schema, schema.default, undefined, at).problems.map((one) => `${one.path}: ${one.message}`),
  ];
  if (faults.length === 0) return undefined;
  return `has the default ${JSON.stringify(schema.default)}, which its schema refuses (${faults.join('; ')}). Change one of them.`;
}
