import { sortTexts } from '../go/bytes';
import { fn, type FunctionTable, variadic, withMust } from '../go/signature';
import { deepEqual, isList, kindOf, withTypeOf, type List, nil, strings, truthy, typed, typeOf } from '../go/values';
import type { Value } from '../go/values';
import { raise, spend } from '../session';
import { toInteger } from './maths';
import { toText, toTexts } from './texts';

export const NIL_DEREFERENCE = 'runtime error: invalid memory address or nil pointer dereference';

function listOf(value: Value, complaint: string, suffix = ''): List {
  if (!isList(value)) raise(value == null ? NIL_DEREFERENCE : `${complaint} ${kindOf(value)}${suffix}`);
  spend(value.length >> 3);
  return value;
}

const unary = (name: string, call: (list: List) => Value) =>
  fn(['any'], (value) => call(listOf(value, `Cannot ${name} on type`)));

const includes = (list: readonly Value[], wanted: Value): boolean => list.some((item) => deepEqual(item, wanted));

function slice(value: Value, ...bounds: Value[]): Value {
  const list = listOf(value, 'list should be type of slice or array but');
  if (list.length === 0) return null;
  const [start = 0, end = list.length] = bounds.map((bound) => Number(toInteger(bound)));
  if (start < 0 || end < start || end > list.length) raise('reflect.Value.Slice: slice index out of bounds');
  return withTypeOf(list, list.slice(start, end));
}

function chunk(count: bigint, value: Value): Value {
  const list = listOf(value, 'Cannot chunk type');
  const size = Number(count);
  const length = Math.floor((list.length - 1) / size) + 1;
  if (size === 0 || length < 0 || (size < 0 && length > 1)) raise('runtime error: makeslice: len out of range');
  if (size < 0 && length === 1 && list.length % size === 0) raise('runtime error: makeslice: len out of range');
  return typed<List>(
    '[][]interface {}',
    Array.from({ length }, (_, index) => list.slice(index * size, size < 0 ? undefined : (index + 1) * size)),
  );
}

const list = variadic([], 'any', (...items) => items);
const append = fn(['any', 'any'], (value, item) => [...listOf(value, 'Cannot push on type'), item]);

export const lists: FunctionTable = {
  list,
  tuple: list,
  concat: variadic([], 'any', (...values) => {
    const items = ([] as Value[]).concat(...values.map((value) => listOf(value, 'Cannot concat type', ' as list')));
    spend(items.length);
    return items.length > 0 ? items : nil([]);
  }),
  // A []string is sorted where it lies, so every holder of it sees the new order.
  sortAlpha: fn(['any'], (value) => {
    if (!isList(value)) return strings([toText(value)]);
    spend(value.length);
    return strings(sortTexts(typeOf(value) === '[]string' ? (value as string[]) : toTexts(value)));
  }),
  ...withMust({
    append,
    push: append,
    prepend: fn(['any', 'any'], (value, item) => [item, ...listOf(value, 'Cannot prepend on type')]),
    first: unary('find first', (items) => items[0] ?? null),
    last: unary('find last', (items) => items.at(-1) ?? null),
    rest: unary('find rest', (items) => (items.length > 0 ? items.slice(1) : nil([]))),
    initial: unary('find initial', (items) => (items.length > 0 ? items.slice(0, -1) : nil([]))),
    reverse: unary('find reverse', (items) => items.toReversed()),
    compact: unary('compact', (items) => items.filter(truthy)),
    uniq: unary('find uniq', (items) => {
      const texts = new Set<string>();
      const others: Value[] = [];
      return items.filter((item) =>
        typeof item === 'string' ? !texts.has(item) && texts.add(item) : !includes(others, item) && others.push(item),
      );
    }),
    without: variadic(['any'], 'any', (value, ...unwanted) =>
      listOf(value, 'Cannot find without on type').filter((item) => !includes(unwanted, item)),
    ),
    has: fn(
      ['any', 'any'],
      (wanted, value) => value !== null && includes(listOf(value, 'Cannot find has on type'), wanted),
    ),
    slice: variadic(['any'], 'any', slice),
    chunk: fn(['int', 'any'], chunk),
  }),
};
