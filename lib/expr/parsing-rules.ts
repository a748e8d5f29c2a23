// What a template checks parsed text against. A rule goes into digests, so its keys and their meanings never change.
import { z } from 'zod';
import { toOpenApi } from '../schema/from-zod';
import { type OpenApiSchema, valuesOf } from '../schema/openapi';

export interface ParsingRule {
  /** Any type will do without them. */
  readonly types?: readonly string[];
  /** Whether the value may be absent or null. */
  readonly optional?: true;
  readonly default?: unknown;
  /** Names a value that has a default, wherever in a list or a map it is. */
  readonly path?: string;
  readonly enum?: readonly unknown[];
  readonly patterns?: readonly string[];
  /** Of a number, or of the length of anything else. */
  readonly limits?: Partial<Record<'at least' | 'above' | 'at most' | 'below', number>>;
  readonly fields?: Readonly<Record<string, ParsingRule>>;
  /** For a list's items, and for a map's keys that are not among `fields`. An object without it drops those keys. */
  readonly others?: ParsingRule;
}

/** The keywords that a rule carries out, or that ask for nothing. */
const UNDERSTOOD =
  /^(type|title|description|example|default|nullable|enum|pattern|items|required|(additionalP|p)roperties|(min|max)(imum|Length|Items|Properties)|exclusiveM(in|ax)imum|x-kubernetes-(int-or-string|preserve-unknown-fields|map-type))$/;

/** The shape that a zod schema describes, and its rule. It throws for a schema that a template cannot check in full. */
export function parsingRule(schema: z.core.$ZodType, where: string): { shape: OpenApiSchema; rule: ParsingRule } {
  const refuse = (path: string, what: string): never => {
    throw new Error(
      `${where}: ${path.replace(/^\./, '') || 'the schema'} has ${what}, which a template cannot check. ` +
        'Use types, enums, defaults, min(), max() and regex(), and assert() for the rest.',
    );
  };

  function ruleOf(shape: OpenApiSchema, path: string, isRequired: boolean): ParsingRule {
    const { allOf = [], anyOf, ...own } = shape;
    const isIntOrString = shape['x-kubernetes-int-or-string'] === true;
    const unknown = [
      ...Object.keys(own).filter((keyword) => !UNDERSTOOD.test(keyword)),
      ...allOf.flatMap((part) => Object.keys(part)).filter((keyword) => keyword !== 'pattern'),
      ...(anyOf && !isIntOrString ? ['anyOf'] : []),
    ];
    if (unknown.length > 0) refuse(path, shape.format ? `the format ${shape.format}` : unknown.join(' and '));

    const isOpen = shape['x-kubernetes-preserve-unknown-fields'] === true;
    const inner = shape.items ?? valuesOf(shape) ?? (isOpen && shape.properties ? {} : undefined);
    const fields = Object.entries(shape.properties ?? {}).map(
      ([key, field]) => [key, ruleOf(field, `${path}.${key}`, shape.required?.includes(key) ?? false)] as const,
    );
    const patterns = [shape, ...allOf].flatMap(({ pattern }) => pattern ?? []);
    const limits = {
      [shape.exclusiveMinimum ? 'above' : 'at least']:
        shape.minimum ?? shape.minLength ?? shape.minItems ?? shape.minProperties,
      [shape.exclusiveMaximum ? 'below' : 'at most']:
        shape.maximum ?? shape.maxLength ?? shape.maxItems ?? shape.maxProperties,
    };
    const types = isIntOrString
      ? ['integer', 'string']
      : shape.type === 'number'
        ? ['number', 'integer']
        : shape.type && [shape.type];
    const mayBeAbsent = path !== '' && (!isRequired || shape.nullable === true || types === undefined);
    return {
      types,
      optional: mayBeAbsent && shape.default === undefined ? true : undefined,
      default: shape.default,
      path: shape.default === undefined ? undefined : path,
      enum: shape.enum?.filter((value) => value !== null),
      patterns: patterns.length > 0 ? patterns : undefined,
      limits: Object.values(limits).some((limit) => limit !== undefined) ? limits : undefined,
      fields: shape.properties && Object.fromEntries(fields),
      others: inner && ruleOf(inner, `${path}[*]`, true),
    };
  }

  const shape = toOpenApi(schema, where);
  // A CRD cannot refuse unknown keys, so its schema does not say that zod would.
  z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override: ({
      zodSchema: {
        _zod: { def },
      },
    }) => {
      if (def.type === 'object' && def.catchall?._zod.def.type === 'never') refuse('', 'a strict object');
    },
  });
  return { shape, rule: ruleOf(shape, '', true) };
}
