import { isMapping, type Json } from '../../kubernetes/values';
import { type OpenApi, isOpen, valueSchemaOf } from './open-api';
import { indent, literal, propertyName } from './source-text';

/** The keywords that an Xrd copies from zod's `.meta()`. */
const META = /^(title|example|format|m(in|ax)Properties|x-kubernetes-(map-type|list-type|embedded-resource))$/;

/** A schema being written. Each keyword is taken as it is carried over, so whatever is left was not. */
class Keywords {
  readonly left: Set<string>;

  constructor(
    readonly schema: OpenApi,
    readonly path: string,
  ) {
    this.left = new Set(Object.keys(schema).filter((key) => schema[key] !== false || key === 'default'));
  }

  take<Key extends string>(keyword: Key): OpenApi[Key] {
    this.left.delete(keyword);
    return this.schema[keyword];
  }

  /** A call such as `.min(1)`, if the keyword is set. */
  call(method: string, keyword: string): string {
    const value = this.take(keyword) as Json | undefined;
    return value === undefined ? '' : `.${method}(${literal(value)})`;
  }
}

/** Writes OpenAPI schemas as zod source. */
export class ZodWriter {
  /** The functions of cdk8s-crossplane that the source calls. */
  readonly imports = new Set<string>();
  /** What the source does not say, though the schemas did. */
  readonly losses: string[] = [];

  write(schema: OpenApi, path: string, optional = false): string {
    const keywords = new Keywords(schema, path);
    let source = this.type(keywords);
    const isUnknown = source === 'z.unknown()';

    const rules = keywords.take('x-kubernetes-validations') ?? [];
    if (rules.length > 0) source = this.call('withRules', source, ...rules.map((rule) => literal(rule as Json)));
    // cdk8s drops null from what it writes, so neither an enum nor a default can hold one.
    if (!schema.enum && keywords.take('nullable')) source += '.nullable()';
    if (schema.default !== undefined && !holdsNull(schema.default)) {
      // zod's default() would want every nested default spelled out.
      source += keywords.call(typeof schema.default === 'object' ? 'prefault' : 'default', 'default');
    } else if (optional) source += '.optional()';
    else if (isUnknown && !path.endsWith('[*]')) source += '.nonoptional()';

    const meta = [...keywords.left].filter((keyword) => META.test(keyword));
    if (meta.length > 0) {
      source += `.meta(${literal(Object.fromEntries(meta.map((keyword) => [keyword, keywords.take(keyword) as Json])))})`;
    }
    source += keywords.call('describe', 'description');
    for (const keyword of keywords.left) this.losses.push(`${path} loses its ${keyword}${adviceOn(keyword)}`);
    return source;
  }

  private call(name: string, ...parameters: string[]): string {
    this.imports.add(name);
    const line = `${name}(${parameters.join(', ')})`;
    if (line.length < 80 && !line.includes('\n')) return line;
    return [`${name}(`, ...indent(parameters.flatMap((parameter) => `${parameter},`.split('\n'))), ')'].join('\n');
  }

  private type(keywords: Keywords): string {
    const { schema } = keywords;
    const type = keywords.take('type') ?? (schema.properties && 'object');
    const intOrString = keywords.take('x-kubernetes-int-or-string');
    if (intOrString && literal((schema.anyOf ?? []) as Json) === "[{ type: 'integer' }, { type: 'string' }]") {
      keywords.take('anyOf');
    }
    const listed = schema.enum?.filter((choice) => choice !== null) ?? [];
    // YAML reads an unquoted N or OFF as a boolean, which no text can equal.
    const choices = type === 'string' ? listed.filter((choice) => typeof choice === 'string') : listed;
    for (const choice of listed.filter((one) => !choices.includes(one))) {
      this.losses.push(`${keywords.path} loses the choice ${literal(choice)}, which is not text. Put it in quotes`);
    }
    if (choices.length > 0 && choices.every((choice) => typeof choice !== 'object')) {
      keywords.take('enum');
      return `z.${choices.every((choice) => typeof choice === 'string') ? 'enum' : 'literal'}(${literal(choices)})`;
    }
    if (intOrString) {
      const checks = [numberChecks(keywords), stringChecks(keywords)];
      return checks.join('') === '' ? this.call('intOrString') : `z.union([z.int()${checks.join(', z.string()')}])`;
    }
    switch (type) {
      case 'string':
        return `z.string()${stringChecks(keywords)}`;
      case 'integer':
        return `z.int()${numberChecks(keywords)}`;
      case 'number':
        return `z.number()${numberChecks(keywords)}`;
      case 'boolean':
        return 'z.boolean()';
      case 'array':
        return this.list(keywords);
      case 'object':
        return this.object(keywords);
      default:
        keywords.take('x-kubernetes-preserve-unknown-fields');
        return 'z.unknown()';
    }
  }

  private list(keywords: Keywords): string {
    const items = keywords.take('items') ?? {};
    const bounds = keywords.call('min', 'minItems') + keywords.call('max', 'maxItems');
    const list = `z.array(${this.write(items, `${keywords.path}[*]`)})${bounds}`;
    const listType = keywords.schema['x-kubernetes-list-type'];
    const isScalarSet = listType === 'set' && !['object', 'array'].includes(items.type ?? '');
    if (!isScalarSet && listType !== 'map') return list;
    keywords.take('x-kubernetes-list-type');
    const keys = (keywords.take('x-kubernetes-list-map-keys') ?? []) as string[];
    return isScalarSet ? this.call('uniqueList', list) : this.call('keyedList', list, ...keys.map(literal));
  }

  private object(keywords: Keywords): string {
    const { schema, path } = keywords;
    const properties = keywords.take('properties') ?? {};
    const values = Object.keys(properties).length === 0 ? valueSchemaOf(schema) : undefined;
    if (values || schema.additionalProperties === true) keywords.take('additionalProperties');
    if (values) return `z.record(z.string(), ${this.write(values, `${path}[*]`)})`;

    keywords.take('x-kubernetes-preserve-unknown-fields');
    const required = keywords.take('required') ?? [];
    for (const name of required.filter((field) => !Object.hasOwn(properties, field))) {
      this.losses.push(`${path} no longer requires ${name}, which it does not declare`);
    }
    const fields = Object.entries(properties).flatMap(([name, field]) => {
      if (required.includes(name) && gainsDefault(field)) {
        this.losses.push(`${path}.${name} may now be left out, since all of its fields may`);
      }
      return `${propertyName(name)}: ${this.write(field, `${path}.${name}`, !required.includes(name))},`.split('\n');
    });
    if (fields.length === 0 && isOpen(schema) && path.includes('.')) return this.call('freeFormObject');
    const shape = fields.length === 0 ? '{}' : ['{', ...indent(fields), '}'].join('\n');
    return `z.${isOpen(schema) ? 'looseObject' : 'object'}(${shape})`;
  }
}

function numberChecks(keywords: Keywords): string {
  return (
    keywords.call(keywords.take('exclusiveMinimum') ? 'gt' : 'min', 'minimum') +
    keywords.call(keywords.take('exclusiveMaximum') ? 'lt' : 'max', 'maximum') +
    keywords.call('multipleOf', 'multipleOf')
  );
}

function stringChecks(keywords: Keywords): string {
  const { pattern, allOf } = keywords.schema;
  const own = regularExpression(pattern);
  if (own !== undefined) keywords.take('pattern');
  // An Xrd writes a second .regex() this way.
  const more = (Array.isArray(allOf) ? allOf : []).map((part) =>
    isMapping(part) && Object.keys(part).length === 1 ? regularExpression(part.pattern) : undefined,
  );
  if (!more.includes(undefined)) keywords.take('allOf');
  const patterns = [own, ...more].flatMap((expression) => (expression === undefined ? [] : `.regex(${expression})`));
  return keywords.call('min', 'minLength') + keywords.call('max', 'maxLength') + patterns.join('');
}

/** An RE2 pattern as JavaScript, if JavaScript can compile it. However JavaScript reads it, the XRD gets the same text. */
function regularExpression(pattern: unknown): string | undefined {
  if (typeof pattern !== 'string') return undefined;
  const [, flags = '', body = ''] = /^(?:\(\?([ims]+)\))?([^]*)$/.exec(pattern) ?? [];
  // Node 20 has no flags or Python-style names on groups, whichever Node runs the import.
  if (/(?<!\\)\(\?[-a-zA-Z]/.test(body)) return undefined;
  try {
    // TypeScript checks a literal more strictly than JavaScript does, so only plain ones are written so.
    const isPlain = /^([\w^$.*+?|()[\]:@ -]|\\[.dws/-]|\{\d+(,\d*)?\})+$/.test(body);
    const expression = new RegExp(body, flags);
    return isPlain ? String(expression) : `new RegExp(${literal(body)}${flags && `, ${literal(flags)}`})`;
  } catch {
    return undefined;
  }
}

function holdsNull(value: Json): boolean {
  return value === null || (typeof value === 'object' && Object.values(value).some(holdsNull));
}

// An Xrd gives `{}` as the default of a required object that needs nothing from the user.
function gainsDefault({ properties = {}, required = [], default: fallback }: OpenApi): boolean {
  const isFilled = ([name, field]: [string, OpenApi]) =>
    field.default !== undefined || (required.includes(name) && gainsDefault(field));
  const filled = Object.entries(properties).filter(isFilled);
  return fallback === undefined && filled.length > 0 && required.every((name) => filled.some(([key]) => key === name));
}

function adviceOn(keyword: string): string {
  if (['oneOf', 'anyOf', 'allOf', 'not'].includes(keyword)) return '. Say it in CEL, with withRules()';
  return keyword === 'pattern'
    ? ', which JavaScript cannot compile. Rewrite it, or use withRules() and self.matches()'
    : '';
}
