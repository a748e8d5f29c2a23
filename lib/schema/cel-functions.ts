import type { CelFunc, CelList, CelValue } from '@bufbuild/cel';
import type * as Extensions from '@bufbuild/cel/ext';
import { loadCel, optionalSelect, standardEnv } from './cel-syntax';
import { asOptional, celEquals, optional, selectField } from './cel-values';
import { parseQuantity } from '../kubernetes/quantity';

/** Applies one of CEL's own operators. */
function operator(name: string): (a: CelValue, b: CelValue) => CelValue {
  const cel = loadCel();
  const overloads = standardEnv().funcs.find(name);
  return (a, b) => {
    const result = overloads?.call(0, undefined, [a, b]);
    if (result === undefined) throw new Error('no such overload');
    if (cel.isCelError(result)) throw result;
    return result;
  };
}

function select(operand: CelValue, name: string): CelValue | undefined {
  if (!loadCel().isCelMap(operand)) throw new Error(`no such key: ${name}`);
  return selectField(operand, name);
}

/**
 * Selection, `has()` and `in` as Go's CEL does them. The library's `has(a.b.c)` is false when `b` is missing, where the
 * real one fails, and its `in` misses a key that holds null.
 */
export function selectionFunctions(): CelFunc[] {
  const { celFunc, isCelMap, CelScalar } = loadCel();
  const { DYN, STRING, BOOL } = CelScalar;
  const isIn = operator('@in');
  return [
    celFunc('@has', [DYN, STRING], BOOL, (given, name) => {
      const operand = (asOptional(given) ?? { value: given }).value;
      return isCelMap(operand) && selectField(operand, name) !== undefined;
    }),
    celFunc('@contains', [DYN, DYN], BOOL, (item, collection) =>
      isCelMap(collection) && typeof item === 'string'
        ? collection.get(item) !== undefined
        : isIn(item, collection) === true,
    ),
    celFunc('@select', [DYN, STRING], DYN, (operand, name) => {
      const wrapped = asOptional(operand);
      if (wrapped) return optional(wrapped.value === undefined ? undefined : select(wrapped.value, name));
      const value = select(operand, name);
      if (value === undefined) throw new Error(`no such key: ${name}`);
      return value;
    }),
  ];
}

/** The API server's extensions that we have. */
export function extensionFunctions(): CelFunc[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- importing the library must not load CEL
  const { strings } = require('@bufbuild/cel/ext') as typeof Extensions;
  return [...strings, ...listFunctions(), ...quantityFunctions(), ...optionalFunctions()];
}

function listFunctions(): CelFunc[] {
  const { celFunc, celMethod, listType, CelScalar } = loadCel();
  const { DYN, INT, BOOL } = CelScalar;
  const LIST = listType(DYN);
  const [plus, lessThan, equalTo] = [operator('_+_'), operator('_<_'), operator('_==_')];
  const less = (a: CelValue, b: CelValue) => lessThan(a, b) === true;
  const equal = (a: CelValue, b: CelValue) => celEquals(a, b, (x, y) => equalTo(x, y) === true);
  const has = (list: CelList) => (item: CelValue) => [...list].some((other) => equal(other, item));
  const extreme = (name: string, wins: typeof less) =>
    celMethod(name, LIST, [], DYN, function () {
      if (this.size === 0) throw new Error(`${name} called on empty list`);
      return [...this].reduce((best, item) => (wins(item, best) ? item : best));
    });

  return [
    celFunc('@equals', [DYN, DYN], BOOL, equal),
    celFunc('@differs', [DYN, DYN], BOOL, (a, b) => !equal(a, b)),
    extreme('min', less),
    extreme('max', (a, b) => less(b, a)),
    celMethod('sum', LIST, [], DYN, function () {
      return this.size === 0 ? 0n : [...this].reduce((total, item) => plus(total, item));
    }),
    celMethod('isSorted', LIST, [], BOOL, function () {
      return [...this].every((item, index, all) => !less(all[index + 1] ?? item, item));
    }),
    celMethod('indexOf', LIST, [DYN], INT, function (wanted) {
      return BigInt([...this].findIndex((item) => equal(item, wanted)));
    }),
    celMethod('lastIndexOf', LIST, [DYN], INT, function (wanted) {
      return BigInt([...this].findLastIndex((item) => equal(item, wanted)));
    }),
    celFunc('sets.contains', [LIST, LIST], BOOL, (a, b) => [...b].every(has(a))),
    celFunc('sets.intersects', [LIST, LIST], BOOL, (a, b) => [...b].some(has(a))),
    celFunc('sets.equivalent', [LIST, LIST], BOOL, (a, b) => [...b].every(has(a)) && [...a].every(has(b))),
  ];
}

function quantityFunctions(): CelFunc[] {
  const { celFunc, celMethod, celMap, isCelMap, CelScalar } = loadCel();
  const { DYN, INT, BOOL, STRING, DOUBLE } = CelScalar;
  const unit = 10n ** 9n;
  const wrap = (size: bigint) => celMap(new Map([['@quantity', size]]));
  const size = (value: CelValue): bigint => {
    const found = isCelMap(value) ? value.get('@quantity') : undefined;
    if (typeof found !== 'bigint') throw new Error('no such overload');
    return found;
  };
  const amount = (value: CelValue) => (typeof value === 'bigint' ? value * unit : size(value));
  const sign = (value: bigint) => BigInt(Math.sign(Number(value)));
  const isInteger = (value: bigint) => value % unit === 0n && BigInt.asIntN(64, value / unit) === value / unit;
  const binary = (name: string, apply: (a: bigint, b: CelValue) => CelValue) =>
    celMethod(name, DYN, [DYN], DYN, function (other) {
      return apply(size(this), other);
    });

  return [
    celFunc('isQuantity', [STRING], BOOL, (text) => parseQuantity(text) !== undefined),
    celFunc('quantity', [STRING], DYN, (text) => {
      const parsed = parseQuantity(text);
      if (parsed !== undefined) return wrap(parsed);
      throw new Error("quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'");
    }),
    celFunc('sign', [DYN], INT, (value) => sign(size(value))),
    binary('isLessThan', (a, b) => a < size(b)),
    binary('isGreaterThan', (a, b) => a > size(b)),
    binary('compareTo', (a, b) => sign(a - size(b))),
    binary('add', (a, b) => wrap(a + amount(b))),
    binary('sub', (a, b) => wrap(a - amount(b))),
    celMethod('isInteger', DYN, [], BOOL, function () {
      return isInteger(size(this));
    }),
    celMethod('asInteger', DYN, [], INT, function () {
      if (!isInteger(size(this))) throw new Error('cannot convert value to integer');
      return size(this) / unit;
    }),
    celMethod('asApproximateFloat', DYN, [], DOUBLE, function () {
      return Number(size(this)) / Number(unit);
    }),
  ];
}

function optionalFunctions(): CelFunc[] {
  const { celFunc, celMethod, CelScalar } = loadCel();
  const { DYN, BOOL, STRING } = CelScalar;
  const content = (value: CelValue) => {
    const found = asOptional(value);
    if (!found) throw new Error('no such overload');
    return found.value;
  };

  return [
    celFunc('optional.of', [DYN], DYN, optional),
    celFunc('optional.none', [], DYN, () => optional(undefined)),
    celMethod(optionalSelect, DYN, [STRING], DYN, function (name) {
      const operand = (asOptional(this) ?? { value: this }).value;
      return optional(operand === undefined ? undefined : select(operand, name));
    }),
    celMethod('hasValue', DYN, [], BOOL, function () {
      return content(this) !== undefined;
    }),
    celMethod('value', DYN, [], DYN, function () {
      const value = content(this);
      if (value === undefined) throw new Error('optional.none() dereference');
      return value;
    }),
    celMethod('or', DYN, [DYN], DYN, function (other) {
      return content(this) === undefined ? other : this;
    }),
    celMethod('orValue', DYN, [DYN], DYN, function (fallback) {
      const value = content(this);
      return value === undefined ? fallback : value;
    }),
  ];
}
