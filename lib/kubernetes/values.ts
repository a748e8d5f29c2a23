// JSON values are never changed in place: each operation returns a new value that shares what it left alone. That is
// what lets a pass hand stored objects to functions without copying them.

/** A value that JSON can hold. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export type Fields = Record<string, unknown>;

// These two run on every value, and under jest each read of a global goes through the sandbox.
const { isArray } = Array;
const { hasOwn } = Object;

/** Whether a value is a mapping, and so neither null nor a list. */
export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !isArray(value);
}

/** Reads a key that comes from data, which may well be `constructor`. */
export function own<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record !== undefined && hasOwn(record, key) ? record[key] : undefined;
}

export function mapValues<T, U>(map: Readonly<Record<string, T>>, convert: (value: T, key: string) => U) {
  // Spreading first makes every key the copy's own, so that assigning to `__proto__` is safe.
  const result = { ...map } as unknown as Record<string, U>;
  for (const key of Object.keys(map)) result[key] = convert(map[key] as T, key);
  return result;
}

/** A deep copy, without the entries that are undefined. */
export function copy<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copy) as T;
  if (!isMapping(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, copy(item)])) as T;
}

export function equal(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => equal(item, b[i]));
  if (!isMapping(a) || !isMapping(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && equal(a[key], b[key]));
}

/** Merges maps at every depth. Anything else in `over` replaces what `base` has. */
export function merge(base: Fields, over: Fields): Fields {
  return {
    ...base,
    ...mapValues(over, (value, key) => {
      const old = own(base, key);
      return isMapping(old) && isMapping(value) ? merge(old, value) : value;
    }),
  };
}

/** A JSON merge patch: as `merge`, but null removes a field. */
export function mergePatch(base: unknown, patch: Fields): Fields {
  const result = new Map(isMapping(base) ? Object.entries(base) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null || value === undefined) result.delete(key);
    else result.set(key, isMapping(value) ? mergePatch(result.get(key), value) : value);
  }
  return Object.fromEntries(result);
}

/** Sorts by code unit, as Go does, whatever the locale. */
export function sortBy<T>(items: Iterable<T>, keyOf: (item: T) => string | number): T[] {
  return Array.from(items, (item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0))
    .map(({ item }) => item);
}

export const toBase64 = (text: string): string => Buffer.from(text).toString('base64');
export const fromBase64 = (text: string): string => Buffer.from(text, 'base64').toString();
