import { ANY_MAP, type Dict, type GoFunction, type Value } from './values';

/** What an argument of each Go type arrives as. time.ts adds `time.Time`, whose methods are made with this file. */
export interface Parameters {
  string: string;
  int: bigint;
  bool: boolean;
  /** An interface: a missing value arrives as nil. */
  any: Value;
  /** A reflect.Value: a missing value arrives as undefined. */
  value: Value;
  float64: Value;
  '*semver.Version': Value;
  'time.Duration': Value;
  [ANY_MAP]: Dict;
}
type Type = keyof Parameters;
type Arguments<P extends readonly Type[]> = { -readonly [I in keyof P]: Parameters[P[I]] };

export type FunctionTable = Readonly<Record<string, GoFunction>>;

/** A function with its Go parameter types, which the engine checks before each call. */
export function fn<const P extends readonly Type[]>(params: P, call: (...args: Arguments<P>) => Value): GoFunction {
  return { params, call: call as GoFunction['call'] };
}

export function variadic<const P extends readonly Type[], R extends Type>(
  params: P,
  rest: R,
  call: (...args: [...Arguments<P>, ...Parameters[R][]]) => Value,
): GoFunction {
  return { params, rest, call: call as unknown as GoFunction['call'] };
}

/** Adds sprig's `must` spelling of each function. It differs only in returning the error that the other panics with. */
export function withMust(table: FunctionTable): FunctionTable {
  const must = Object.entries(table).map(
    ([name, target]) => [`must${name.charAt(0).toUpperCase()}${name.slice(1)}`, target] as const,
  );
  return { ...table, ...Object.fromEntries(must) };
}
