import type { Struct } from './protocol';

/** Ends the function with a fatal result. */
export class Fatal extends Error {}

const { isArray } = Array;
const { keys, hasOwn, defineProperty } = Object;

export const isStruct = (value: unknown): value is Struct =>
  typeof value === 'object' && value !== null && !isArray(value);

/** Sets a key that a user chose, which may be `__proto__`. */
export function put<T>(target: Record<string, T>, key: string, value: T): void {
  if (key === '__proto__') defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
  else target[key] = value;
}

export function clone<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  if (isArray(value)) return value.map(clone) as T;
  const copy: Struct = { ...(value as Struct) };
  for (const key in copy) {
    const item = copy[key];
    if (typeof item === 'object') copy[key] = clone(item);
  }
  return copy as T;
}

/** mergo's merge with override, into a new map: maps merge, and all else replaces, null included. */
export function merged(base: Struct, changes: Struct): Struct {
  const result = { ...base };
  for (const key of keys(changes)) {
    const present = hasOwn(base, key) ? base[key] : undefined;
    const incoming = changes[key];
    put(result, key, isStruct(present) && isStruct(incoming) ? merged(present, incoming) : incoming);
  }
  return result;
}

/** A field of a rendered document, as Go's JSON decoder would take it into a Go value of `type`. */
export function decoded<T>(
  value: unknown,
  fits: (value: unknown) => value is T,
  failure: string,
  target: string,
): T | undefined {
  if (value == null) return undefined;
  if (fits(value)) return value;
  const kind = isArray(value) ? 'array' : typeof value === 'boolean' ? 'bool' : typeof value;
  throw new Fatal(`${failure}: cannot unmarshal value from JSON: json: cannot unmarshal ${kind} into Go ${target}`);
}

export const isText = (value: unknown): value is string => typeof value === 'string';
