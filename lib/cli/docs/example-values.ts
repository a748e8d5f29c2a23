import { validate } from '../../schema/admission';
import type { OpenApiSchema } from '../../schema/openapi';
import { matchingText } from './matching-text';

/** Values for the API server's formats, and for patterns that are common in platforms. */
const TEXTS = [
  ...[
    'example.org',
    'https://example.org',
    'team@example.org',
    '192.0.2.1',
    '192.0.2.0/24',
    '2001:db8::1',
    '1Gi',
    '1h',
  ],
  ...['2030-01-01', '2030-01-01T00:00:00Z', '123e4567-e89b-42d3-a456-426614174000', 'ZXhhbXBsZQ==', '#336699'],
];

/** The values of a scalar that its own keywords allow, the most natural first. There is always at least one. */
export function scalarCandidates(schema: OpenApiSchema, name: string): unknown[] {
  const all = [...new Set([schema.example, schema.default, ...(schema.enum ?? guesses(schema, name))])];
  const given = all.filter((value) => value !== undefined && value !== null);
  const valid = given.filter((value) => validate(schema, value).problems.length === 0);
  return valid.length > 0 ? valid : [given[0] ?? null];
}

function guesses(schema: OpenApiSchema, name: string): unknown[] {
  if (schema.type === 'boolean') return [false, true];
  const { minimum = 0, maximum = minimum + 100, multipleOf: step = 1 } = schema;
  const lowest = Math.ceil(minimum / step);
  const multiples = [1, lowest, lowest + 1, 2, 10, Math.floor(maximum / step) - 1].map((count) => count * step);
  const numbers = [...(/port$/i.test(name) ? [8080] : []), ...multiples, maximum, (minimum + maximum) / 2];
  if (schema.type === 'integer' || schema.type === 'number') return numbers;

  const { minLength = 0, maxLength } = schema;
  const word = 'example'.padEnd(Math.min(minLength, 1000), 'x').slice(0, maxLength);
  const patterns = [schema, ...(Array.isArray(schema.allOf) ? schema.allOf : [])].flatMap((part) => part.pattern ?? []);
  const matches = patterns.flatMap((pattern) => [1, 0, 3, 8, minLength].map((times) => matchingText(pattern, times)));
  const texts = [word, ...TEXTS, ...matches];
  return schema['x-kubernetes-int-or-string'] && patterns.length === 0
    ? [...numbers, ...texts]
    : [...texts, ...numbers];
}
