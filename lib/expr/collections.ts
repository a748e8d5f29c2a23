import { built, expr, toNode } from './facade';
import { field, asOptional, typed, valuesOf } from './field';
import { describe } from './inspect';
import { shapeOf } from './shape';
import { condition } from './logic';
import { call, type Each, literalText, type Node, object, type Ref, ref } from './node';
import type { Built, Expr, Input, Operand, Resolved, Value } from './types';

/** A list expression, or a plain list. An absent list counts as empty. */
export type List = Value<readonly unknown[] | undefined> | readonly unknown[];
export type ItemOf<L> = NonNullable<Resolved<L>> extends readonly (infer Item)[] ? Item : never;

/** A map expression, or a plain object. An absent map counts as empty. */
export type Dictionary = Value<object | undefined> | Readonly<Record<string, unknown>> | undefined;
export type ValueOf<M> = ValuesIn<Resolved<M>>;
type ValuesIn<T> = T extends object ? NonNullable<T[keyof T]> : never;

/** The parameter that stands for each item of a list. */
export function itemOf(list: Node): Ref {
  return ref({ kind: 'item', label: `${describe(list)}[]`, list }, [], 'never', shapeOf(list)?.items);
}

function each<I, R>(op: Each['op'], list: List, body: (item: Expr<I>) => Node): Built<R> {
  const source = toNode(list);
  const item = itemOf(source);
  return built({ kind: 'each', op, list: source, item: item.root, body: body(expr(item)) });
}

type Test<L> = (item: Expr<ItemOf<L>>) => Operand<boolean>;

/** A list with one result for each item. Absent results are left out. */
export function map<const L extends List, const R>(
  list: L,
  change: (item: Expr<ItemOf<L>>) => R,
): NoInfer<Built<NonNullable<Resolved<R>>[]>> {
  return each('map', list, (item: Expr<ItemOf<L>>) => toNode(change(item)));
}

/** The items that pass a test. */
export function filter<const L extends List>(list: L, test: Test<L>): Expr<ItemOf<L>[]> {
  return each('filter', list, (item: Expr<ItemOf<L>>) => condition(test(item)));
}

/** The first item that passes a test, if any. */
export function find<const L extends List>(list: L, test: Test<L>): Expr<ItemOf<L> | undefined> {
  return each('find', list, (item: Expr<ItemOf<L>>) => condition(test(item)));
}

/** Whether any item passes a test. */
export function some<const L extends List>(list: L, test: Test<L>): Expr<boolean> {
  return each('some', list, (item: Expr<ItemOf<L>>) => condition(test(item)));
}

/** Whether every item passes a test. */
export function every<const L extends List>(list: L, test: Test<L>): Expr<boolean> {
  return each('every', list, (item: Expr<ItemOf<L>>) => condition(test(item)));
}

/** Whether a list holds a value. */
export function includes<L extends List>(list: L, value: Input<ItemOf<L> | undefined>): Expr<boolean> {
  return each('some', list, (item) => call('eq', toNode(item), toNode(value)));
}

/** A map with one entry for each item. Of two entries with one key, the later wins. */
export function toMap<const L extends List, const V>(
  list: L,
  entry: (item: Expr<ItemOf<L>>) => readonly [key: Operand<string>, value: V],
): Expr<Record<string, NonNullable<Resolved<V>>>> {
  return each('toMap', list, (item: Expr<ItemOf<L>>) => {
    const [key, value] = entry(item);
    return object({ key: typed(toNode(key), "a map's key", 'string'), value: toNode(value) });
  });
}

/** The first item, if any. */
export function first<const L extends List>(list: L): Expr<ItemOf<L> | undefined> {
  const source = toNode(list);
  return expr({ ...call('first', source), absence: 'optional', shape: shapeOf(source)?.items });
}

/** Several lists as one. */
export function concat<const L extends readonly (List | undefined)[]>(...lists: L): Expr<ItemOf<L[number]>[]> {
  return expr(call('concat', ...lists.map(toNode)));
}

/** A list of lists as one list. */
export function flatten<const L extends List>(lists: L): Expr<ItemOf<ItemOf<L>>[]> {
  return expr(call('flatten', toNode(lists)));
}

/** Strings in byte order, so that the order in which they were written does not matter. */
export function sort(list: Input<readonly string[] | undefined>): Expr<string[]> {
  return expr(call('sort', toNode(list)));
}

/** The number of items in a list, or of entries in a map. */
export function length(collection: List | Dictionary): Expr<number> {
  return expr(call('length', toNode(collection)));
}

/** Several maps as one. A later entry replaces an earlier one whole, even with `0`, `false` or `""`. */
export function merge<const M extends readonly Dictionary[]>(...maps: M): Expr<Merged<M>> {
  return expr(call('merge', ...maps.map(toNode)));
}

type Overlay<Base, Top> = string extends keyof Base | keyof Top
  ? Record<string, ValuesIn<Base> | ValuesIn<Top>>
  : Omit<Base, keyof Top> & {
      [Key in keyof Top as Key extends keyof Base ? never : Key]: Top[Key];
    } & { [Key in keyof Base as Key extends keyof Top ? Key : never]: Base[Key] | NonNullable<Top[Key & keyof Top]> };

type Layer<T> = undefined extends T ? Partial<NonNullable<T>> : T;

type Merged<M extends readonly unknown[]> = M extends readonly [...infer Earlier, infer Last]
  ? Overlay<Merged<Earlier>, Layer<Resolved<Last>>>
  : M extends readonly []
    ? object
    : Record<string, ValueOf<M[number]>>;

/** One entry of a map, if it is there. */
export function get<const M extends Dictionary>(dictionary: M, key: Operand<string>): Expr<ValueOf<M> | undefined> {
  const source = toNode(dictionary);
  const name = typed(toNode(key), "a map's key", 'string');
  const text = literalText(name);
  if (text !== undefined) return expr(asOptional(field(source, text)));
  return expr({ ...call('get', source, name), absence: 'optional', shape: valuesOf(shapeOf(source)) });
}

/** A map's keys, sorted. */
export function keys(dictionary: Dictionary): Expr<string[]> {
  return expr(call('keys', toNode(dictionary)));
}

/** A map's entries, sorted by key. */
export function entries<const M extends Dictionary>(dictionary: M): Expr<{ key: string; value: ValueOf<M> }[]> {
  const source = toNode(dictionary);
  const properties = { key: { type: 'string' }, value: valuesOf(shapeOf(source)) ?? {} };
  const items = { type: 'object', properties, required: ['key', 'value'] };
  return expr({ ...call('entries', source), shape: { type: 'array', items } });
}
