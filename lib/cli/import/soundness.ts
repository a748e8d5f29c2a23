import { typedColumns } from '../../crossplane/xrd-columns';
import type { PrinterColumn } from '../../crossplane/xrd-props';
import { type Fields, isMapping } from '../../kubernetes/values';
import { compositeSchema } from '../../schema/composite';
import { unreadableKeyword } from '../../schema/keywords';
import { childPath, type OpenApiSchema, valuesOf } from '../../schema/openapi';
import { checkSchema, UnsoundSchema } from '../../schema/soundness';

type Scope = 'Namespaced' | 'Cluster';

const RULES = 'x-kubernetes-validations';
/** What can be at fault in a schema, apart from one rule. */
const DROPPABLE_KEYWORDS = [
  ['maximum', 'exclusiveMaximum'],
  ['maxLength'],
  ['maxItems'],
  ['maxProperties'],
  ['x-kubernetes-list-type', 'x-kubernetes-list-map-keys'],
];

function faultIn(declared: OpenApiSchema, scope: Scope): UnsoundSchema | undefined {
  try {
    checkSchema(compositeSchema(declared, scope), '', '');
    // An Xrd checks its status before Crossplane's conditions are added.
    const { status = {} } = declared.properties ?? {};
    const { conditions, ...properties } = status.properties ?? {};
    checkSchema({ ...status, properties }, '', 'status');
    return undefined;
  } catch (error) {
    if (error instanceof UnsoundSchema) return error;
    throw error;
  }
}

/** A copy of a schema in which the part at a path has been edited. */
function edited(schema: OpenApiSchema, target: string, edit: (part: OpenApiSchema) => OpenApiSchema, path = '') {
  if (path === target) return edit(schema);
  const inner = (part: OpenApiSchema, at: string): OpenApiSchema =>
    target.startsWith(at) ? edited(part, target, edit, at) : part;
  const { properties, items } = schema;
  const values = valuesOf(schema);
  const fields = Object.entries(properties ?? {}).map(([key, one]) => [key, inner(one, childPath(path, key))] as const);
  return {
    ...schema,
    ...(properties && { properties: Object.fromEntries(fields) }),
    ...(items && { items: inner(items, `${path}[*]`) }),
    ...(values && { additionalProperties: inner(values, `${path}[*]`) }),
  };
}

/** Each way to drop one constraint from a part of a schema, with the smallest loss first. */
function relaxations(part: OpenApiSchema): (readonly [string, OpenApiSchema])[] {
  const without = (keys: readonly string[]): OpenApiSchema =>
    Object.fromEntries(Object.entries(part).filter(([key]) => !keys.includes(key)));
  const rules = part[RULES] ?? [];
  const withoutRule = (index: number) =>
    rules.length > 1 ? { ...part, [RULES]: rules.filter((_, other) => other !== index) } : without([RULES]);
  return [
    ['its default', without(['default'])],
    ...rules.map(({ rule }, index) => [`the rule ${JSON.stringify(rule)}`, withoutRule(index)] as const),
    ['its rules', without([RULES])],
    ...DROPPABLE_KEYWORDS.map((keys) => [`its ${keys[0] ?? ''}`, without(keys)] as const),
  ];
}

/** An XRD's schema without the defaults, rules and limits that an `Xrd` would refuse, each of which is a loss. */
export function soundSchema(declared: OpenApiSchema, scope: Scope, losses: string[]): OpenApiSchema {
  const found = unreadableKeyword(declared) ? undefined : faultIn(declared, scope);
  if (!found) return declared;
  const { path, fault, message } = found;
  let part: OpenApiSchema = {};
  edited(declared, path, (one) => (part = one));
  for (const [what, rest] of relaxations(part)) {
    const next = edited(declared, path, () => rest);
    if (faultIn(next, scope)?.message === message) continue;
    losses.push(`${path || 'the schema'} loses ${what}, since it ${fault.replace(/\.$/, '')}`);
    return soundSchema(next, scope, losses);
  }
  losses.push(`an Xrd will refuse ${path || 'the schema'}, since it ${fault.replace(/\.$/, '')}`);
  return declared;
}

/** The printer columns that an `Xrd` takes. It refuses one that repeats a name, or that would always be empty. */
export function soundColumns(given: unknown, declared: OpenApiSchema, scope: Scope, losses: string[]) {
  const served = compositeSchema(declared, scope);
  const columns: Fields[] = [];
  for (const { format, ...column } of Array.isArray(given) ? given.filter(isMapping) : []) {
    try {
      typedColumns([...columns, column] as unknown as PrinterColumn[], served, 'a column is left out');
      columns.push(column);
      if (format !== undefined) losses.push(`the printer column ${JSON.stringify(column.name)} loses its format`);
    } catch (error) {
      losses.push((error as Error).message.replace(/\.$/, ''));
    }
  }
  return columns.length > 0 ? columns : undefined;
}
