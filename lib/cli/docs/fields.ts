import { counted } from '../../checks/reports/text';
import { type OpenApi, isOpen, valueSchemaOf, mustBeWritten } from '../import/open-api';
import { code, prose, table } from './markdown';

/** A place in a schema. `[]` in its path stands for any item of a list, and `*` for any key of a map. */
interface Field {
  readonly path: string;
  readonly schema: OpenApi;
  /** Undefined for the root, an item or a map's value, which have no row unless they have something to say. */
  readonly required?: boolean;
}

function fieldsOf(schema: OpenApi, path: string, required?: boolean): Field[] {
  const values = valueSchemaOf(schema);
  const pathOf = (name: string) =>
    /^[\w-]+$/.test(name) ? `${path}${path && '.'}${name}` : `${path}[${JSON.stringify(name)}]`;
  return [
    { path, schema, required },
    ...Object.entries(schema.properties ?? {}).flatMap(([name, field]) =>
      fieldsOf(field, pathOf(name), mustBeWritten(schema, name)),
    ),
    ...(schema.items ? fieldsOf(schema.items, `${path}[]`) : []),
    ...(values ? fieldsOf(values, `${path}.*`) : []),
  ];
}

/** A table of the fields of `spec` or `status`, if it has any. */
export function fieldTable(schema: OpenApi, part: 'spec' | 'status'): string | undefined {
  const rows = fieldsOf(schema, part).flatMap(({ path, schema: field, required }) => {
    const about = [field.description ?? '', field.title].map((text) => (typeof text === 'string' ? prose(text) : ''));
    const description = [about.find(Boolean), limitsOf(field).join(' ')].filter(Boolean).join('<br>');
    if (path === part || (required === undefined && description === '')) return [];
    const fallback = field.default === undefined ? '' : code(JSON.stringify(field.default));
    return [[code(path), typeOf(field), ...(part === 'spec' ? [required ? 'yes' : '', fallback] : []), description]];
  });
  const headings = ['Field', 'Type', ...(part === 'spec' ? ['Required', 'Default'] : []), 'Description'];
  return rows.length === 0 ? undefined : table(headings, rows);
}

/** A table of a schema's CEL rules, if it has any. Those on `status` are left out: who writes an XR cannot break them. */
export function ruleTable(root: OpenApi): string | undefined {
  const { status, ...properties } = root.properties ?? {};
  const rows = fieldsOf({ ...root, properties }, '').flatMap(({ path, schema }) =>
    (schema['x-kubernetes-validations'] ?? []).map(({ rule, message }) => [
      path === '' ? 'the whole resource' : code(path),
      code(rule.trim()),
      typeof message === 'string' ? prose(message) : '',
    ]),
  );
  return rows.length === 0 ? undefined : table(['On', 'Rule', 'Message'], rows);
}

function typeOf(schema: OpenApi): string {
  const values = valueSchemaOf(schema);
  if (schema['x-kubernetes-int-or-string']) return 'integer or string';
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  return values ? `map of ${typeOf(values)}` : (schema.type ?? 'any');
}

function limitsOf(schema: OpenApi): string[] {
  const json = (value: unknown) => code(JSON.stringify(value));
  const sizes = (keyword: string, noun: string) =>
    (['min', 'max'] as const).map((side) => {
      const size = schema[side + keyword];
      const bound = side === 'min' ? 'At least' : 'At most';
      return typeof size === 'number' && `${bound} ${counted(size, noun)}.`;
    });
  const { minimum, maximum, multipleOf, 'x-kubernetes-list-map-keys': keys } = schema;
  return [
    schema.enum && `One of ${schema.enum.map(json).join(', ')}.`,
    typeof minimum === 'number' && `${schema.exclusiveMinimum ? 'Above' : 'At least'} ${minimum}.`,
    typeof maximum === 'number' && `${schema.exclusiveMaximum ? 'Below' : 'At most'} ${maximum}.`,
    typeof multipleOf === 'number' && `A multiple of ${multipleOf}.`,
    ...sizes('Length', 'character'),
    ...sizes('Items', 'item'),
    ...sizes('Properties', 'key'),
    schema.format && `Format ${code(schema.format)}.`,
    schema.pattern && `Matches ${code(schema.pattern)}.`,
    ...['allOf', 'anyOf', 'oneOf', 'not'].map(
      (keyword) =>
        keyword in schema && !schema['x-kubernetes-int-or-string'] && `Meets ${json({ [keyword]: schema[keyword] })}.`,
    ),
    schema['x-kubernetes-list-type'] === 'set' && 'No duplicates.',
    Array.isArray(keys) && `Items differ in ${(keys as string[]).map(code).join(' or ')}.`,
    schema.type === 'object' && isOpen(schema) && 'Takes any fields.',
    schema.nullable && 'May be null.',
    schema['x-kubernetes-validations']?.some(({ rule }) =>
      /^(self==oldSelf|oldSelf==self)$/.test(rule.replace(/\s/g, '')),
    ) && 'Cannot be changed.',
  ].filter((sentence): sentence is string => typeof sentence === 'string' && sentence !== '');
}
