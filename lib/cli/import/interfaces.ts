import { acceptedChoices } from './contradictions';
import { type OpenApi, isOpen, valueSchemaOf, mustBeWritten } from './open-api';
import { docComment, indent, literal, pascalCase, propertyName } from './source-text';

/** Whether a value is written, when a default makes a field optional, or read, when it does not. */
type Use = 'written' | 'read';

const SCALARS = new Map([
  ['string', 'string'],
  ['integer', 'number'],
  ['number', 'number'],
  ['boolean', 'boolean'],
]);

const EMBEDDED_FIELDS: Record<string, OpenApi> = { apiVersion: { type: 'string' }, kind: { type: 'string' } };

/** The interfaces of one file. Each object gets its own, named after its path, so that errors and hovers stay short. */
export class Interfaces {
  private readonly byName = new Map<string, string>();
  private readonly byShape = new Map<string, string>();

  constructor(private readonly docComments: boolean) {}

  /** The declarations, parents first. */
  get declarations(): string[] {
    return [...this.byName.values()];
  }

  /** The type of a schema. Any interface that it needs is declared, under `name` or names that start with it. */
  typeOf(schema: OpenApi, name: string, use: Use): string {
    const type = this.nonNullTypeOf(schema, name, use);
    return schema.nullable && type !== 'unknown' ? `${type} | null` : type;
  }

  /** Declares an object's interface, and returns its name, which has a number added if `name` is taken. */
  declare(schema: OpenApi, name: string, use: Use, prefix?: string): string {
    let unique = name;
    for (let count = 2; this.byName.has(unique); count++) unique = `${name}_${count}`;
    // Much of a provider's schema is the same reference and selector over and over. An alias would be shorter still, but
    // errors would then name another field's type.
    const shape = JSON.stringify([use, { ...schema, description: undefined, default: undefined }]);
    const twin = this.byShape.get(shape);
    this.byName.set(unique, twin === undefined ? '' : `export interface ${unique} extends ${twin} {}`);
    if (twin !== undefined) return unique;
    this.byShape.set(shape, unique);

    const fields = schema['x-kubernetes-embedded-resource']
      ? { ...EMBEDDED_FIELDS, ...schema.properties, metadata: {} }
      : schema.properties;
    const members = Object.entries<OpenApi>(fields ?? {}).flatMap(([field, child]) => {
      const required = use === 'written' ? mustBeWritten(schema, field) : schema.required?.includes(field);
      const type = this.typeOf(child, (prefix ?? unique) + (pascalCase(field) || 'Field'), use);
      const fallback = child.default === undefined ? undefined : JSON.stringify(child.default);
      return [
        ...(this.docComments ? docComment(child.description, { default: fallback }) : []),
        `readonly ${propertyName(field)}${required ? '' : '?'}: ${type};`,
      ];
    });
    if (isOpen(schema) || valueSchemaOf(schema)) members.push('readonly [field: string]: unknown;');
    this.byName.set(unique, [`export interface ${unique} {`, ...indent(members), '}'].join('\n'));
    return unique;
  }

  private nonNullTypeOf(schema: OpenApi, name: string, use: Use): string {
    const choices = acceptedChoices(schema);
    if (choices.length > 0 && choices.every((choice) => typeof choice !== 'object')) {
      return [...new Set(choices.map(literal))].join(' | ');
    }
    if (schema['x-kubernetes-int-or-string']) return 'number | string';
    if (schema.type === 'array') {
      const item = this.typeOf(schema.items ?? {}, name, use);
      return `readonly ${/ \| |^readonly /.test(item) ? `(${item})` : item}[]`;
    }
    if (Object.keys(schema.properties ?? {}).length > 0) return this.declare(schema, name, use);
    const values = valueSchemaOf(schema);
    if (values) return `Record<string, ${this.typeOf(values, name, use)}>`;
    // The API server prunes every field of an object that names none and is not open.
    if (schema.type === 'object' && !isOpen(schema) && !schema['x-kubernetes-embedded-resource']) {
      return 'Record<string, never>';
    }
    return SCALARS.get(schema.type ?? '') ?? 'unknown';
  }
}
