import type { KubeObject } from '../../kubernetes/manifest';
import { sortBy } from '../../kubernetes/values';
import type { OpenApiSchema } from '../../schema/openapi';
import { compilePattern } from '../../schema/re2';
import { inventText } from '../../simulator/invented-values';
import { patternExample } from '../../testing/scenarios/pattern-example';
import { ANY, type Read, type Scalar, type TextTest } from '../reads/read';

/** The most items that a made-up list has. */
export const MAX_ITEMS = 16;

const HEALTHY =
  /ready|available|establish|complete|succe|health|running|serving|active|bound|provisioned|synced|accepted|programmed|deployed|created|issued|online|enabled|^(ok|up|true)$/i;
const UNWELL = /^$|^(un|no)|not|fail|err|false|stop|degrad|delet|disabl|invalid|paus|suspend|ing$/i;
const NEGATED = /^(un|in|non)|not/i;

/** Whether a word is one that a resource says of itself when it works. */
export const soundsHealthy = (word: unknown): boolean =>
  typeof word === 'string' && HEALTHY.test(word) && !NEGATED.test(word);

/** Whether a field is one that a resource has only when something is wrong or under way. */
export const tellsOfFailure = (field: string): boolean =>
  /error|fail|warning|unavailable|unready|resizing|pending/i.test(field);

export type Shape = NonNullable<Read['type']>;

const SHAPES = {
  array: 'list',
  object: 'map',
  integer: 'number',
  number: 'number',
  string: 'text',
  boolean: 'boolean',
} as const;

/** The shape that a schema declares, or else that the template needs, or else that the field's name suggests. */
export function shapeOf(reads: readonly Read[], field: string, schema: OpenApiSchema | undefined): Shape {
  if (schema?.type) return SHAPES[schema.type];
  const needed = reads.find(({ type }) => type !== undefined)?.type;
  if (needed) return needed;
  if (reads.some(({ children }) => children.has(ANY))) return 'list';
  const names = [field, ...reads.flatMap(({ printedAs }) => [...printedAs])];
  return names.some((name) => /(^p|P)ort$|[rR]eplicas$|(^c|C)ount$|Seconds$/.test(name)) ? 'number' : 'text';
}

/** Texts that may pass a test, each made from `text` where it can be. */
export function textsPassing({ test, text: part }: TextTest, text: string): string[] {
  if (test === 'prefix') return [text.startsWith(part) ? text : part + text];
  if (test === 'suffix') return [text.endsWith(part) ? text : text + part];
  if (test === 'part') return [text.includes(part) ? text : `${text}${part}x`, `${part}${text}`, `a${part}b`];
  const examples = [0, 1, 2].flatMap((variant) => [1, 3].map((stretch) => patternExample(part, variant, stretch)));
  const all = [text, ...examples.flatMap((one) => [`${text}${one}x`, one, text + one, one + text])];
  const pattern = compilePattern(part);
  return pattern instanceof Error ? [] : [...new Set(all)].filter((one) => pattern.matcher(one).find());
}

function byName(object: KubeObject, field: string): string {
  const host = inventText(object, 'host');
  if (/(issuer|url|uri)s?$/i.test(field)) return `https://${host}/${field.toLowerCase()}`;
  if (/cidr(Block)?s?$/i.test(field)) return '10.0.0.0/16';
  if (/(^a|A)rns?$/.test(field)) return `${inventText(object, 'arn')}-${field}`;
  if (/version$/i.test(field)) return '1.0.0';
  if (/(memory|storage)$/i.test(field)) return '1Gi';
  if (/cpu$/i.test(field)) return '1';
  if (/(Time|At)$/.test(field)) return '2024-01-01T00:00:00Z';
  return inventText(object, field)
    .toLowerCase()
    .replace(/[^a-z0-9.@-]/g, '-');
}

/** The value of a field that a healthy object would have, as far as the template that reads it tells. */
export function madeUpScalar(object: KubeObject, field: string, shape: Shape, reads: readonly Read[]): Scalar {
  const compared = reads.flatMap(({ equals }) => [...equals]);
  const [fallback] = reads.flatMap(({ fallbacks }) => [...fallbacks]).filter(Boolean);
  if (shape === 'boolean') return typeof fallback === 'boolean' ? fallback : soundsHealthy(field);
  if (shape === 'number') return typeof fallback === 'number' ? fallback : /port$/i.test(field) ? 443 : 1;
  const usual = [fallback, ...compared].find((one) => typeof one === 'string' && !UNWELL.test(one));
  const known = compared.find(soundsHealthy) ?? usual;
  if (known !== undefined) return known;
  const parts = Math.min(Math.max(2, ...reads.map(({ leastItems }) => leastItems)), MAX_ITEMS);
  const tests = reads.flatMap((read) => read.tests).filter(({ isExpected }) => isExpected);
  // A pattern describes the whole text, so it has the last word.
  return sortBy(tests, ({ test }) => Number(test === 'pattern')).reduce(
    (text, test) => {
      if (test.test !== 'part') return textsPassing(test, text)[0] ?? text;
      return text + `${test.text}1`.repeat(Math.max(0, parts - text.split(test.text).length));
    },
    byName(object, field),
  );
}
