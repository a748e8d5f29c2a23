import { z } from 'zod';
import { annotationsOf } from './annotations';
import { freeze } from './immutability';
import { childPath, type OpenApiSchema } from './openapi';
import { Inexpressible } from './schema-error';
import { checkSchema } from './soundness';
import { addChecks } from './zod-checks';
import { type Field, keyRules, refusalOf, unionOf } from './zod-shapes';
import { settleDefault } from './zod-defaults';

export interface ConversionOptions {
  /**
   * The path of the schema itself, such as `spec`, for errors.
   *
   * @default - paths start at the schema's fields
   */
  readonly path?: string;

  /**
   * Fields that something else adds to the object, and its rules may read.
   *
   * @default - none
   */
  readonly implicit?: Readonly<Record<string, OpenApiSchema>>;
}

/**
 * The structural OpenAPI form of a zod schema. It throws for what the API server would refuse or silently ignore.
 *
 * @param where - Starts every error: a construct's path.
 */
export function toOpenApi(schema: z.core.$ZodType, where: string, options: ConversionOptions = {}): OpenApiSchema {
  const path = options.path ?? '';
  const result = new Converter(where).whole(schema, path);
  const { implicit } = options;
  checkSchema(implicit ? { ...result, properties: { ...result.properties, ...implicit } } : result, where, path);
  return result;
}

interface Place {
  readonly path: string;
  /** The keys since the last list or map, and the immutable fields found since then. */
  readonly keys: readonly string[];
  readonly frozen: { keys: readonly string[]; path: string }[];
}

/** The keys of zod's `.meta()` that are copied. */
const metadataKeyword = /^(title|description|example|format|m(in|ax)Properties|x-kubernetes-.*)$/;

class Converter {
  private readonly open = new Set<z.core.$ZodType>();

  constructor(private readonly where: string) {}

  /** Converts a value that is not an object's field: the root, a list's item or a map's value. */
  whole(source: z.core.$ZodType, path: string): OpenApiSchema {
    const place: Place = { path, keys: [], frozen: [] };
    const { schema } = this.field(source, place);
    for (const field of place.frozen) {
      const obstacle = freeze(schema, field.keys);
      if (obstacle) this.fail(field.path, `cannot be immutable: ${obstacle}.`);
    }
    // A fresh tree has no undefined keywords, and no node that admission has cached.
    return JSON.parse(JSON.stringify(schema)) as OpenApiSchema;
  }

  private fail(path: string, problem: string): never {
    throw new Error(`${this.where}: ${path || 'the schema'} ${problem}`);
  }

  private field(source: z.core.$ZodType, place: Place): Field {
    try {
      const field = this.layers(source, place);
      return { ...field, schema: settleDefault(field.schema, place.keys.length > 0 && !field.optional) };
    } catch (error) {
      if (error instanceof Inexpressible) this.fail(place.path, error.message);
      throw error;
    }
  }

  /** Each wrapper, such as `.optional()`, may add checks, rules and a description to what it wraps. */
  private layers(source: z.core.$ZodType, place: Place): Field {
    if (!(source instanceof z.core.$ZodType)) {
      throw new Inexpressible('is not a zod 4 schema. Use one such as z.string(), with the brackets.');
    }
    if (this.open.has(source) || this.open.size > 200) {
      throw new Inexpressible(
        'is recursive, and a CRD has no references. Spell out the levels, or use freeFormObject().',
      );
    }
    this.open.add(source);
    const field = this.type(source, place);
    this.open.delete(source);

    const { schema } = field;
    addChecks(source, schema);
    const { rules = [], immutable, keywords } = annotationsOf(source);
    const metadata = Object.entries(z.globalRegistry.get(source) ?? {}).filter(([key]) => metadataKeyword.test(key));
    const { 'x-kubernetes-validations': written = [], ...copied } = Object.fromEntries(metadata) as OpenApiSchema;
    const all = [...(schema['x-kubernetes-validations'] ?? []), ...written, ...rules];
    Object.assign(schema, copied, keywords, all.length > 0 ? { 'x-kubernetes-validations': all } : {});
    if (immutable) place.frozen.push(place);
    return field;
  }

  private type(source: z.core.$ZodType, place: Place): Field {
    const { def } = (source as z.core.$ZodTypes)._zod;
    if ('coerce' in def && def.coerce) {
      throw new Inexpressible('is coerced, and the API server converts nothing. Use the plain type, or intOrString().');
    }
    switch (def.type) {
      case 'string':
      case 'number':
      case 'boolean':
        return { schema: { type: def.type } };
      case 'any':
      case 'unknown':
        return { schema: { 'x-kubernetes-preserve-unknown-fields': true }, optional: true };
      case 'enum':
      case 'literal':
        return unionOf([...(source._zod.values ?? [])], []);
      case 'union': {
        const literal = (option: z.core.$ZodType) => ['literal', 'null', 'undefined'].includes(option._zod.def.type);
        const values = def.options.filter(literal).flatMap((option) => [...(option._zod.values ?? [])]);
        return unionOf(
          values,
          def.options.filter((option) => !literal(option)).map((one) => this.layers(one, place)),
        );
      }
      case 'optional':
        return { ...this.layers(def.innerType, place), optional: true };
      case 'nonoptional':
        return { ...this.layers(def.innerType, place), optional: false };
      case 'nullable':
        return unionOf([null], [this.layers(def.innerType, place)]);
      case 'readonly':
        return this.layers(def.innerType, place);
      case 'lazy':
        return this.layers(def.getter(), place);
      case 'default':
      case 'prefault': {
        const { schema } = this.layers(def.innerType, place);
        const [value, again]: unknown[] = [def.defaultValue, def.defaultValue];
        if (JSON.stringify(value) !== JSON.stringify(again)) {
          throw new Inexpressible('has a default that changes each time, and a CRD holds one value. Give a constant.');
        }
        return { schema: { ...schema, default: value }, optional: true };
      }
      case 'array':
        return { schema: { type: 'array', items: this.whole(def.element, `${place.path}[*]`) } };
      case 'object':
        return { schema: this.object(def.shape, def.catchall, place) };
      case 'record':
        return { schema: this.record(def, place) };
      default:
        throw new Inexpressible(refusalOf(def.type));
    }
  }

  private object(shape: z.core.$ZodShape, rest: z.core.$ZodType | undefined, place: Place): OpenApiSchema {
    const fields = Object.entries(shape).map(([key, source]) => {
      const inner = { path: childPath(place.path, key), keys: [...place.keys, key], frozen: place.frozen };
      return [key, this.field(source, inner)] as const;
    });
    const required = fields.filter(([, { optional, schema }]) => !optional && schema.default === undefined);
    const result: OpenApiSchema = {
      type: 'object',
      properties: Object.fromEntries(fields.map(([key, { schema }]) => [key, schema])),
      required: required.length > 0 ? required.map(([key]) => key) : undefined,
    };
    if (!rest || rest._zod.def.type === 'never') return result;
    if (['any', 'unknown'].includes(rest._zod.def.type))
      return { ...result, 'x-kubernetes-preserve-unknown-fields': true };
    if (fields.length === 0) return { type: 'object', additionalProperties: this.whole(rest, `${place.path}[*]`) };
    throw new Inexpressible(
      'has both fields and a catchall, and a CRD allows one. Move the rest to a z.record() field.',
    );
  }

  private record({ keyType, valueType, ...def }: z.core.$ZodRecordDef, place: Place): OpenApiSchema {
    const key = this.whole(keyType, `${place.path} (its keys)`);
    if (key.type !== 'string') throw new Inexpressible('has keys that are not strings. Use z.record(z.string(), ...).');
    if (key.enum) {
      const partial = keyType._zod.values === undefined || ('partial' in def && def.partial === true);
      const value = partial ? z.optional(valueType) : valueType;
      return this.object(Object.fromEntries(key.enum.map((name) => [String(name), value])), undefined, place);
    }
    const values = this.whole(valueType, `${place.path}[*]`);
    const rules = keyRules(key);
    if (values.type === undefined && values['x-kubernetes-preserve-unknown-fields']) {
      if (rules)
        throw new Inexpressible('limits the keys of a free-form map, which CEL cannot see. Give its values a type.');
      return { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
    }
    return { type: 'object', additionalProperties: values, 'x-kubernetes-validations': rules };
  }
}
