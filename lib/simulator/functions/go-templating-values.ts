import type { Struct } from './protocol';
import { Fatal } from './responses';

const { isArray } = Array;

/** Sets a key that a user chose, which may be `__proto__`. */
export function put<T>(target: Record<string, T>, key: string, value: T): void {
  if (key === '__proto__')
    Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
  else target[key] = value;
}

/** Quicker than `copy`, which counts since every rendered document takes one on every pass. */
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

/** What Go's JSON decoder calls a value in an error. */
export const jsonKind = (value: unknown): string =>
  isArray(value) ? 'array' : typeof value === 'boolean' ? 'bool' : typeof value;

/** A field of a rendered document, as Go's JSON decoder would take it into a Go value of `type`. */
export function decoded<T>(
  value: unknown,
  fits: (value: unknown) => value is T,
  failure: string,
  target: string,
): T | undefined {
  if (value == null) return undefined;
  if (fits(value)) return value;
  throw new Fatal(
    `${failure}: cannot unmarshal value from JSON: json: cannot unmarshal ${jsonKind(value)} into Go ${target}`,
  );
}

export const isText = (value: unknown): value is string => typeof value === 'string';
