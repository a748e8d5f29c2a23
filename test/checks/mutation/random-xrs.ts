import fc from 'fast-check';
import type { Dice } from '../../runner/dice';

const WORDS = ['a', 'web', 'Web', 'orders', 'team-a', 'team_a', 'x1', 'prod'];

/** Under this name, the known values are texts that any field may have. */
export const ANY_TEXT = '*';

/** The values that some XRs have, by the name of their field. They lead a random XR to what exists. */
export function valuesIn(value: unknown, field = '', found = new Map<string, unknown[]>()) {
  found.set(field, [...(found.get(field) ?? []), value]);
  if (typeof value !== 'object' || value === null) return found;
  for (const [key, item] of Object.entries(value)) valuesIn(item, Array.isArray(value) ? `${field}[]` : key, found);
  return found;
}

function randomText(schema, { pick, below, chance }: Dice): string {
  const { pattern, minLength = 0, maxLength } = schema;
  const fits = (text: string) => text.length >= minLength && (!pattern || new RegExp(pattern).test(text));
  const longest = 'a'.repeat(Math.min(maxLength ?? 0, 300));
  if (maxLength && chance(15) && fits(longest)) return longest;
  const words = WORDS.filter(fits);
  if (words.length > 0) return pick(words);
  if (!pattern) return 'a'.repeat(minLength);
  return fc.sample(fc.stringMatching(new RegExp(pattern), { size: 'xsmall' }), { seed: below(1e6), numRuns: 1 })[0];
}

/** A value drawn from a schema alone, with no look at any template. It may break the schema's CEL rules. */
export function randomValue(schema, dice: Dice, known: Map<string, unknown[]>, field = ''): unknown {
  const { pick, chance, below } = dice;
  if (schema.enum) return pick(schema.enum);
  if (schema.type === 'string' && known.get(ANY_TEXT)?.length && chance(20)) return pick(known.get(ANY_TEXT));
  const isScalar = schema.type !== 'object' && schema.type !== 'array';
  if (known.has(field) && chance(isScalar ? 70 : 30)) return pick(known.get(field));
  if (schema.default !== undefined && chance(isScalar ? 40 : 10)) return schema.default;
  const size = (least = 0, most = 3) => (most <= 16 && chance(15) ? most : Math.min(least + below(4), most));
  switch (schema.type) {
    case 'boolean':
      return chance(50);
    case 'integer':
    case 'number': {
      const { minimum = 0, maximum = minimum + 100 } = schema;
      return pick([minimum, maximum, Math.min(minimum + 1 + below(4), maximum)]);
    }
    case 'array':
      return Array.from({ length: size(schema.minItems, schema.maxItems) }, () =>
        randomValue(schema.items, dice, known, `${field}[]`),
      );
    case 'object': {
      const keys = schema.properties
        ? Object.keys(schema.properties).filter((key) => schema.required?.includes(key) || chance(50))
        : Array.from({ length: size() }, () => pick(WORDS));
      const inner = (key: string) => schema.properties?.[key] ?? schema.additionalProperties ?? {};
      return Object.fromEntries(keys.map((key) => [key, randomValue(inner(key), dice, known, key)]));
    }
    default:
      return randomText(schema, dice);
  }
}
