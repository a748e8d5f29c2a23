import { applyDefaults, checkValue } from '../../schema/admission';
import { type OpenApiSchema, valuesOf } from '../../schema/openapi';
import type { Fields } from '../../kubernetes/values';
import { patternExample } from './pattern-example';
import { isSmall, requireSmall } from './sample-size';

const formats: Readonly<Record<string, (n: number) => string>> = {
  'date-time': (n) => `2024-01-${10 + n}T00:00:00Z`,
  date: (n) => `2024-01-${10 + n}`,
  duration: (n) => `${n + 1}m`,
  email: (n) => `user${n}@example.com`,
  hostname: (n) => `host${n}.example.com`,
  uri: (n) => `https://example.com/${n}`,
  ipv4: (n) => `192.0.2.${n + 1}`,
  ipv6: (n) => `2001:db8::${n + 1}`,
  cidr: (n) => `10.${n}.0.0/16`,
  uuid: (n) => `00000000-0000-4000-8000-${String(n).padStart(12, '0')}`,
  byte: (n) => Buffer.from(`sample${n}`).toString('base64'),
};

function* texts(schema: OpenApiSchema, name: string, variant: number): Generator<string> {
  const format = formats[schema.format ?? ''];
  if (format) yield format(variant);
  const word = `${name.toLowerCase().replace(/[^a-z0-9]/g, '')}${variant || ''}`;
  yield word.padEnd(schema.minLength ?? 0, 'x').slice(-(schema.maxLength ?? Infinity));
  // Rules that a pattern does not show most often want a quantity, a URL or an image.
  yield* [`${variant + 1}Gi`, `https://example.com/${word}`, `example.com/${word}:1.0.0`];
  const { pattern, minLength = 8 } = schema;
  if (pattern !== undefined)
    for (const stretch of [1, 0, 3, minLength]) yield patternExample(pattern, variant, stretch);
  for (const choice of [...(schema.oneOf ?? []), ...(schema.anyOf ?? [])]) {
    yield* choice.enum?.filter((one) => typeof one === 'string') ?? texts(choice, name, variant);
  }
  for (const { rule } of schema['x-kubernetes-validations'] ?? []) {
    for (const [, , literal = ''] of rule.matchAll(/(['"])(.*?)\1/g)) {
      yield* [literal + word, word + literal, literal, patternExample(literal.replaceAll('\\\\', '\\'), variant, 1)];
    }
  }
}

function* numbers(schema: OpenApiSchema, variant: number): Generator<number> {
  const { minimum, maximum, multipleOf: step = 1 } = schema;
  const low = Math.ceil((minimum ?? -Infinity) / step) * step;
  const high = Math.floor((maximum ?? Infinity) / step) * step;
  yield* [Math.max(low, step) + variant * step, low + (variant + 1) * step, high - variant * step, high - step, low];
  yield ((minimum ?? NaN) + (maximum ?? NaN)) / 2;
  for (const { rule } of schema['x-kubernetes-validations'] ?? []) {
    for (const digits of rule.match(/\d+/g) ?? []) yield* [Number(digits), Number(digits) + 1];
  }
}

function faults(schema: OpenApiSchema, value: unknown): number {
  return checkValue(schema, applyDefaults(schema, value)).problems.length;
}

function object(schema: OpenApiSchema, variant: number, everything: boolean): Fields {
  const properties = Object.entries(schema.properties ?? {});
  const sample = ([name, child]: [string, OpenApiSchema]) =>
    [name, sampleValue(child, name, variant, everything)] as const;
  const isRequired = ([name]: [string, unknown]) => schema.required?.includes(name) === true;
  let result: Fields = Object.fromEntries(properties.filter(isRequired).map(sample));
  const values = valuesOf(schema);
  if (values) {
    const size = Math.min(Math.max(schema.minProperties ?? 0, Number(everything)), schema.maxProperties ?? Infinity);
    return Object.fromEntries(
      Array.from({ length: size }, (_, n) => [`key${n || ''}`, sampleValue(values, 'value', n, everything)]),
    );
  }
  // Adding fields one at a time respects "exactly one of", and rules that forbid a pair.
  let count = faults(schema, result);
  for (const property of properties.filter((one) => !isRequired(one) && isSmall(one[1]))) {
    if (!everything && count === 0) break;
    const larger = { ...result, ...Object.fromEntries([sample(property)]) };
    const after = faults(schema, larger);
    if (after < count || (everything && after === count)) [result, count] = [larger, after];
  }
  return result;
}

function* candidates(schema: OpenApiSchema, name: string, variant: number, everything: boolean): Generator {
  const scalar = schema.type !== 'array' && schema.type !== 'object';
  if (variant === 0 && schema.example !== undefined) yield schema.example;
  if (variant === 0 && scalar && schema.default !== undefined) yield schema.default;
  if (schema.enum) {
    yield* [...schema.enum.slice(variant), ...schema.enum];
  } else if (schema.type === 'array') {
    const least = schema.minItems ?? 0;
    for (const length of everything ? [Math.max(least, 2), Math.max(least, 1), least] : [least, 1]) {
      const items = (all: boolean) => Array.from({ length }, (_, n) => sampleValue(schema.items ?? {}, name, n, all));
      yield items(everything);
      if (everything) yield items(false);
    }
  } else if (schema.type === 'boolean') {
    yield* [true, false];
  } else if (schema.type === 'integer' || schema.type === 'number' || schema['x-kubernetes-int-or-string']) {
    yield* [...numbers(schema, variant)].filter(Number.isFinite);
  } else if (schema.type === 'string') {
    yield* texts(schema, name, variant);
  } else {
    yield object(schema, variant, everything);
  }
}

/**
 * A value that a schema accepts, or else the first that was tried.
 *
 * @param variant - Which item of a list this is, so that items differ.
 * @param everything - Whether to set optional fields and give lists two items.
 */
export function sampleValue(schema: OpenApiSchema, name: string, variant: number, everything: boolean): unknown {
  requireSmall(schema, name);
  // An object chooses for each of its fields.
  const isFull = everything && (schema.properties !== undefined || isSmall(schema, true));
  let first: unknown;
  for (const candidate of candidates(schema, name, variant, isFull)) {
    if (faults(schema, candidate) === 0) return candidate;
    first ??= candidate;
  }
  return first;
}
