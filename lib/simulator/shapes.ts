import { brief } from '../kubernetes/field-path';
import { isMapping, own } from '../kubernetes/values';

/**
 * The types of the fields that the model reads, for objects whose CRD it may not have. A list holds its items' shape.
 * In a map, a name that ends in `!` is required, `*` stands for every key, and keys that are not named may hold anything.
 */
export type Shape = 'string' | 'number' | 'boolean' | 'any' | readonly [Shape] | MapShape;

export interface MapShape {
  readonly [field: string]: Shape;
}

/** Drops the named fields that are null, as an API server does, and adds to `faults` each that has the wrong type. */
export function conform(value: unknown, shape: Shape, path: string, faults: string[]): unknown {
  const expect = (type: string): unknown => {
    faults.push(`${path}: expected ${type}, got ${brief(value)}`);
    return value;
  };
  if (typeof shape === 'string') return shape === 'any' || typeof value === shape ? value : expect(shape);
  if (Array.isArray(shape)) {
    const [items] = shape as readonly [Shape];
    return Array.isArray(value)
      ? value.map((item, i) => conform(item, items, `${path}[${i}]`, faults))
      : expect('list');
  }
  if (!isMapping(value)) return expect('map');
  const fields = shape as MapShape;
  const pathOf = (key: string) => (path ? `${path}.${key}` : key);
  for (const name of Object.keys(fields).filter((one) => one.endsWith('!'))) {
    const key = name.slice(0, -1);
    if ((own(value, key) ?? null) === null) faults.push(`${pathOf(key)}: Required value`);
  }
  const entries = Object.entries(value).flatMap(([key, item]): [string, unknown][] => {
    const named = own(fields, key) ?? own(fields, `${key}!`);
    if (named && item === null) return [];
    const expected = named ?? fields['*'];
    return [[key, expected ? conform(item, expected, pathOf(key), faults) : item]];
  });
  return Object.fromEntries(entries);
}
