import { own } from '../../kubernetes/values';
import { type OpenApiSchema, valuesOf } from '../../schema/openapi';
import { patternExample } from '../../testing/scenarios/pattern-example';
import { sampleValue } from '../../testing/scenarios/sample-value';
import type { Read } from '../reads/read';
import { textsPassing } from '../trials/made-up-values';

/** The longest list, and the longest text, that a sample is given to pass a bound. */
export const LONGEST = { list: 32, text: 1024 };

const TYPES = { list: 'array', map: 'object', number: 'integer', boolean: 'boolean', text: 'string' } as const;

/** Texts that functions such as `lower` and `replace` would change. */
const UNTIDY = ['Ab.c_d', 'Abc', 'a.b', 'a_b', 'a-b', 'a b', ' ab ', 'ABC'];

/** Pairs of texts that such functions may make the same. */
export function alikePairs({ lengths }: Read): (readonly [string, string])[] {
  const long = [...lengths].filter((length) => length < LONGEST.text).map((length) => 'a'.repeat(length));
  return [
    ['ab', 'Ab'],
    ['AB', 'Ab'],
    ['a-b', 'a.b'],
    ['a-b', 'a_b'],
    ...long.map((start) => [`${start}b`, `${start}c`] as const),
  ];
}

const around = (numbers: Iterable<number>) => [...numbers].flatMap((one) => [one, one + 1, one - 1]);

function numbersFor(read: Read, schema: OpenApiSchema, known: readonly unknown[]): unknown[] {
  const compared = [...read.bounds, ...[...read.values, ...known].map(Number).filter(Number.isFinite)];
  const { multipleOf: step, type, minimum, maximum } = schema;
  const near = compared.flatMap((one) => {
    if (step) return [-1, 0, 1].map((steps) => (Math.round(one / step) + steps) * step);
    return type === 'number' ? [one, one + 0.5, one - 0.5] : around([Math.round(one)]);
  });
  return [...near, 0, 2, minimum ?? -1, Math.min(maximum ?? Infinity, 1000)];
}

function textsFor(read: Read, schema: OpenApiSchema, sample: string): string[] {
  const passing = read.tests.flatMap((test) => [sample, 'a'].flatMap((text) => textsPassing(test, text).slice(0, 4)));
  const passingAll = read.tests.reduce((text, test) => textsPassing(test, text)[0] ?? text, sample);
  const lengths = around(read.lengths).filter((length) => length > 0 && length <= LONGEST.text);
  const { pattern } = schema;
  const allowed = pattern === undefined ? [] : [1, 2, 3, 30, 40].map((variant) => patternExample(pattern, variant, 2));
  return [
    ...[...read.values, ...around(read.bounds)].map(String),
    '',
    ...passing,
    passingAll,
    ...lengths.map((length) => sample.padEnd(length, 'x').slice(0, length)),
    ...(read.isSanitised || read.tests.length > 0 ? [...UNTIDY, ...allowed] : []),
  ];
}

function collectionsFor(read: Read, schema: OpenApiSchema, name: string): unknown[] {
  const sizes = [0, 1, 2, read.leastItems, schema.minItems ?? 0, ...around(read.lengths)];
  const items = schema.items ?? valuesOf(schema) ?? { type: 'string' };
  const all = [...new Set(sizes)]
    .filter((size) => size >= 0 && size <= LONGEST.list + 1)
    .map((length) => Array.from({ length }, (_, n) => sampleValue(items, name, n, false)));
  if (schema.type === 'array') return [...all, all[2]?.toReversed()];
  const whole = [false, true].map((everything) => sampleValue(schema, name, 0, everything));
  const maps = all.map((values) => Object.fromEntries(values.map((value, n) => [`key${n || ''}`, value])));
  return schema.properties ? whole : maps;
}

/**
 * The values of a field that may each send a template another way. The schema may refuse some.
 *
 * @param known - Values that the field is compared with at run time.
 */
export function valuesFor(read: Read, declared: OpenApiSchema | undefined, known: readonly unknown[]): unknown[] {
  const name = read.path.findLast((step) => /^\w/.test(step)) ?? 'value';
  const isOpen = declared?.type === undefined && !declared?.['x-kubernetes-int-or-string'];
  const schema: OpenApiSchema = { ...declared, ...(isOpen && { type: own(TYPES, read.type ?? 'text') }) };
  if (schema.enum) return [...schema.enum, undefined];
  if (schema.type === 'boolean') return [false, true, undefined];
  const samples = [0, 1].map((variant) => sampleValue(schema, name, variant, false));
  const texts = () => [
    ...known.filter((one) => typeof one === 'string'),
    ...textsFor(read, schema, String(samples[0])),
  ];
  const others =
    schema.type === 'array' || schema.type === 'object'
      ? collectionsFor(read, schema, name)
      : [
          ...(schema.type === 'string' ? [] : numbersFor(read, schema, known)),
          ...(schema.type === 'integer' || schema.type === 'number' ? [] : texts()),
          ...(schema.type === undefined ? ['1Gi', '50%'] : []),
        ];
  const all = [samples[0], undefined, ...others, samples[1]];
  return [...new Map(all.map((value) => [JSON.stringify(value), value])).values()];
}
