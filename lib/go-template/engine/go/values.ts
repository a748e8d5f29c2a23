import { raise, spend } from '../session';
import { sortTexts } from './bytes';

/**
 * A Go value, laid out so that a request's JSON is already one:
 *
 * - `number` is what Kubernetes' JSON decoder makes of it: an int64 when whole, else a float64
 * - `bigint` is an int, `Float` a whole float64, and `Scalar` any other number or named string
 * - `null` is a nil interface, and `undefined` is no value at all (a missing key)
 */
export type Value = string | boolean | number | bigint | null | undefined | Float | Scalar | Struct | List | Dict;

const TYPE = Symbol('Go type');
const NIL = Symbol('nil');
interface Tagged {
  [TYPE]?: string;
  [NIL]?: true;
}
export type List = Value[] & Tagged;
export interface Dict extends Tagged {
  [key: string]: Value;
}

export const ANY_MAP = 'map[string]interface {}';
const ANY_LIST = '[]interface {}';

// Under jest every read of a global goes through the sandbox, which costs more than the work done with it.
const { hasOwn, keys, create } = Object;
const { isInteger, isSafeInteger } = Number;
const isArray: (value: unknown) => boolean = Array.isArray;
const Big = BigInt;

class Float {
  constructor(readonly value: number) {}
}

export class Scalar {
  constructor(
    readonly type: string,
    readonly kind: string,
    readonly value: bigint | string,
    /** What the type's String method gives, if it has one. */
    readonly text?: string,
  ) {}
}

export interface GoFunction {
  readonly params: readonly string[];
  /** The type of any further arguments. */
  readonly rest?: string;
  readonly call: (...args: Value[]) => Value;
}

export abstract class Struct {
  abstract readonly type: string;
  readonly kind: string = 'struct';
  /** The exported fields, in order. */
  readonly fields: Readonly<Record<string, Value>> = {};
  abstract methods(): Readonly<Record<string, GoFunction>>;
  /** What the String method gives, if there is one. */
  abstract text(): string | undefined;
  abstract json(): Value;
}

// Maps that the template made carry this prototype. Any other map belongs to the caller, and is never written to.
const OWNED = Symbol('owned');
const ownedPrototype = Object.assign(create(null) as object, { [OWNED]: true });

export const newDict = (): Dict => create(ownedPrototype) as Dict;

export class WriteToRequest extends Error {}

export function writable(dict: Dict): Dict {
  if (dict[NIL]) raise('assignment to entry in nil map');
  if (!(OWNED in dict)) throw new WriteToRequest();
  return dict;
}

export const isBorrowed = (dict: Dict): boolean => !(OWNED in dict);

export function typed<T extends List | Dict>(type: string, collection: T): T {
  collection[TYPE] = type;
  return collection;
}

export function nil<T extends List | Dict>(collection: T): T {
  collection[NIL] = true;
  return collection;
}

export const strings = (items: string[]): List => typed<List>('[]string', items);
export const isList = (value: Value): value is List => isArray(value);

export function isDict(value: Value): value is Dict {
  if (typeof value !== 'object' || value === null || isArray(value)) return false;
  return !(value instanceof Float || value instanceof Scalar || value instanceof Struct);
}

export const isAnyMap = (value: Value): value is Dict => isDict(value) && value[TYPE] === undefined;
export const isNil = (value: Value): boolean => value == null || (value as Tagged)[NIL] === true;
export const lookup = (dict: Dict, key: string): Value => (hasOwn(dict, key) ? dict[key] : undefined);

export function keysOf(dict: Dict): string[] {
  const all = keys(dict);
  spend(all.length);
  for (const key of all) if (dict[key] === undefined) return all.filter((other) => dict[other] !== undefined);
  return all;
}

export const sortedKeys = (dict: Dict): string[] => sortTexts(keysOf(dict));

const isWhole = (value: number): boolean => isInteger(value) && value < 2 ** 63 && value > -(2 ** 63);

export const float = (value: number): Value => (isWhole(value) ? new Float(value) : value);

export function int64(value: bigint): Value {
  const wrapped = Big.asIntN(64, value);
  const small = Number(wrapped);
  return isSafeInteger(small) ? small : new Scalar('int64', 'int64', wrapped);
}

/** The digits of an int or an everyday int64. */
export const integerText = (value: Value): string | undefined =>
  typeof value === 'bigint' || isSafeInteger(value) ? (value as number).toString() : undefined;

export const uint64 = (value: bigint): Scalar => new Scalar('uint64', 'uint64', value);
export const byte = (value: number): Scalar => new Scalar('uint8', 'uint8', Big(value));

/** The value as a bigint for any integer kind, a number for a float, and a plain string for a named one. */
export function basic(value: Value): Value {
  if (typeof value === 'number') {
    // A large number crosses the wire as its shortest decimal form, and Go reads that.
    return isSafeInteger(value) ? Big(value) : isWhole(value) ? Big(String(value)) : value;
  }
  return value instanceof Float || value instanceof Scalar ? value.value : value;
}

export function kindOf(value: Value): string {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'bigint') return 'int';
  if (typeof value === 'number') return isWhole(value) ? 'int64' : 'float64';
  if (value == null) return 'invalid';
  if (isList(value)) return 'slice';
  if (value instanceof Float) return 'float64';
  return value instanceof Scalar || value instanceof Struct ? value.kind : 'map';
}

export function typeOf(value: Value): string {
  if (value == null) return '<nil>';
  if (typeof value !== 'object' || value instanceof Float) return kindOf(value);
  if (value instanceof Scalar || value instanceof Struct) return value.type;
  return value[TYPE] ?? (isList(value) ? ANY_LIST : ANY_MAP);
}

export const holdsInterfaces = (collection: List | Dict): boolean =>
  collection[TYPE] === undefined || collection[TYPE] === 'map[interface {}]interface {}';

/** What a map gives for a key that it lacks. */
export function zeroElement(dict: Dict): Value {
  if (holdsInterfaces(dict)) return null;
  return dict[TYPE] === 'map[string]string' ? '' : nil(typed<List>('[]uint8', []));
}

/** The bytes of a []byte, one character each. */
export function bytesOf(value: Value): string | undefined {
  if (!isList(value) || value[TYPE] !== '[]uint8') return undefined;
  return value.map((item) => String.fromCharCode(Number(basic(item)))).join('');
}

export function truthy(value: Value): boolean {
  if (typeof value !== 'object') return typeof value === 'number' ? value !== 0 : !!value;
  if (value === null) return false;
  if (isList(value)) return value.length > 0;
  if (value instanceof Float || value instanceof Scalar) return !!value.value;
  return value instanceof Struct || keysOf(value).length > 0;
}

export function deepEqual(a: Value, b: Value): boolean {
  spend(1);
  if (a === b) return true;
  if (typeof a === 'string' || typeOf(a) !== typeOf(b) || isNil(a) !== isNil(b)) return false;
  if (isList(a) && isList(b)) return a.length === b.length && a.every((item, i) => deepEqual(item, b[i]));
  if (a instanceof Struct && b instanceof Struct) return deepEqual(a.json(), b.json());
  if (!isDict(a) || !isDict(b)) return basic(a) === basic(b);
  const names = keysOf(a);
  return names.length === keysOf(b).length && names.every((key) => hasOwn(b, key) && deepEqual(a[key], b[key]));
}

export function deepCopy(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  spend(1);
  if (isList(value)) return withTypeOf(value, value.map(deepCopy));
  if (!isDict(value)) return value;
  const copy = newDict();
  for (const key of keysOf(value)) copy[key] = deepCopy(value[key]);
  return withTypeOf(value, copy);
}

/** Gives `copy` the Go type of `original`. */
export function withTypeOf<T extends List | Dict>(original: T, copy: T): T {
  if (original[TYPE]) copy[TYPE] = original[TYPE];
  return original[NIL] ? nil(copy) : copy;
}
