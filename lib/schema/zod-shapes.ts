import type { OpenApiSchema, ValidationRule } from './openapi';
import { Inexpressible } from './schema-error';

/** A converted schema, and whether its value may be absent. */
export interface Field {
  readonly schema: OpenApiSchema;
  readonly optional?: boolean;
}

function literalSchema(value: unknown): OpenApiSchema {
  if (typeof value === 'string') return { type: 'string', enum: [value] };
  if (typeof value === 'boolean') return { type: 'boolean', enum: [value] };
  if (typeof value === 'number') return { type: Number.isInteger(value) ? 'integer' : 'number', enum: [value] };
  throw new Inexpressible(refusalOf(typeof value));
}

/** A union of literal values and other schemas. Kubernetes has enums, nullable values and int-or-string; no more. */
export function unionOf(literals: readonly unknown[], others: readonly Field[]): Field {
  const values = literals.filter((value) => value !== null && value !== undefined);
  const schema = merged([...values.map(literalSchema), ...others.map((other) => other.schema)]);
  const optional = literals.includes(undefined) || others.some((other) => other.optional);
  if (!literals.includes(null)) return { schema, optional };
  if (schema.enum) {
    throw new Inexpressible('is a nullable enum, whose null cdk8s would drop from the YAML. Use .optional() instead.');
  }
  return { schema: { ...schema, nullable: true }, optional };
}

function merged(options: readonly OpenApiSchema[]): OpenApiSchema {
  const [first] = options;
  if (!first) throw new Inexpressible('allows no value. Give it at least one.');
  if (options.length === 1) return first;

  const types = [...new Set(options.map(({ type }) => type))].sort().join();
  if (options.every((option) => option.enum)) {
    const values = [...new Set(options.flatMap((option) => option.enum))];
    if (types === first.type) return { type: first.type, enum: values };
    if (types === 'integer,number') return { type: 'number', enum: values };
    if (types === 'integer,string') return { ...intOrString, enum: values };
  } else if (types === 'integer,string' && options.length === 2 && !options.some((option) => option.enum)) {
    // Each keyword applies to its own type only, so the two sets can stand side by side.
    const { type, ...keywords } = { ...first, ...options[1] };
    return { ...keywords, ...intOrString };
  }
  throw new Inexpressible(
    'is a union, and a field of a CRD has one type. Use z.enum(), intOrString(), or one object with an optional field ' +
      "for each alternative and withRules(object, { rule: 'has(self.a) != has(self.b)' }).",
  );
}

const intOrString: OpenApiSchema = {
  'x-kubernetes-int-or-string': true,
  anyOf: [{ type: 'integer' }, { type: 'string' }],
};

/** A CRD has no keyword for a map's keys, so their checks become rules. */
export function keyRules(key: OpenApiSchema): ValidationRule[] | undefined {
  if (key.format !== undefined || key['x-kubernetes-validations']) {
    throw new Inexpressible('has a format or a rule on its keys. Use .regex() on them, or withRules() on the map.');
  }
  const rules: ValidationRule[] = [];
  const add = (test: string, message: string) => rules.push({ rule: `self.all(key, ${test})`, message });
  if (key.minLength) add(`size(key) >= ${key.minLength}`, `keys must have at least ${key.minLength} characters`);
  if (key.maxLength) add(`size(key) <= ${key.maxLength}`, `keys must have at most ${key.maxLength} characters`);
  for (const { pattern } of [key, ...(key.allOf ?? [])]) {
    if (pattern !== undefined) add(`key.matches(${JSON.stringify(pattern)})`, `keys must match ${pattern}`);
  }
  return rules.length > 0 ? rules : undefined;
}

const alternatives: Readonly<Record<string, string>> = {
  bigint: 'Use z.int().',
  catch: 'Use .default(): the API server refuses a bad value, and never replaces it.',
  date: 'Use z.iso.datetime().',
  intersection: 'Use a.extend(b.shape).',
  map: 'Use z.record().',
  pipe: 'Declare the value as it is written, and convert it in the composition.',
  set: 'Use uniqueList(z.array(...)).',
  template_literal: 'Use z.string().regex().',
  transform: 'Declare the value as it is written, and convert it in the composition.',
  tuple: 'Use an object with a field for each position, or z.array(...).length(n).',
};

/** Why a type of zod's has no OpenAPI form, and what to use instead. */
export function refusalOf(type: string): string {
  const alternative = alternatives[type] ?? 'Use a string, number, boolean, enum, array, object or record.';
  return `uses zod's ${type === 'pipe' ? 'transform or pipe' : type}, which Kubernetes cannot express. ${alternative}`;
}
