import { fn, type FunctionTable, variadic } from '../go/signature';
import { deepEqual, kindOf, truthy, typeOf } from '../go/values';
import { raise } from '../session';

/** sprig's functions on emptiness and types. */
export const types: FunctionTable = {
  default: variadic(['any'], 'any', (fallback, given) => (truthy(given) ? given : fallback)),
  empty: fn(['any'], (value) => !truthy(value)),
  coalesce: variadic([], 'any', (...values) => values.find(truthy) ?? null),
  all: variadic([], 'any', (...values) => values.every(truthy)),
  any: variadic([], 'any', (...values) => values.some(truthy)),
  ternary: fn(['any', 'any', 'bool'], (yes, no, condition) => (condition ? yes : no)),
  fail: fn(['string'], raise),
  typeOf: fn(['any'], typeOf),
  typeIs: fn(['string', 'any'], (type, value) => typeOf(value) === type),
  typeIsLike: fn(['string', 'any'], (type, value) => [type, `*${type}`].includes(typeOf(value))),
  kindOf: fn(['any'], kindOf),
  kindIs: fn(['string', 'any'], (kind, value) => kindOf(value) === kind),
  deepEqual: fn(['any', 'any'], deepEqual),
};
