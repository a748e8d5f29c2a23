import { built, expr, toNode } from './facade';
import { field, asOptional, typed, valuesOf } from './field';
import { absenceOf, describe, reads } from './inspect';
import { shapeOf } from './shape';
import { condition } from './logic';
import { call, type Each, literalText, type Node, object, type Ref, ref, type Root } from './node';
import { replaceRefs } from './replace';
import type { Built, Expr, Input, Operand, Resolved, SecretText, Value } from './types';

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

/** A list with one result for each item. Absent results are left out. The index counts from 0. */
export function map<const L extends List, const R>(
  list: L,
  change: (item: Expr<ItemOf<L>>, index: Expr<number>) => R,
): NoInfer<Built<NonNullable<Resolved<R>>[]>>;
/** `map` for a function such as `dnsLabel`. Its second parameter has a default value, so it is not given the index. */
export function map<const L extends List, const R>(
  list: L,
  // eslint-disable-next-line @typescript-eslint/unified-signatures -- the first signature refuses such a function
  change: (item: Expr<ItemOf<L>>) => R,
): NoInfer<Built<NonNullable<Resolved<R>>[]>>;
export function map(list: List, change: (item: Expr<never>, index: Expr<number>) => unknown): unknown {
  const source = toNode(list);
  const item = itemOf(source);
  const index = ref({ kind: 'item', label: `the index in ${describe(source)}`, list: source }, [], 'never', INDEX);
  const body = toNode(change(expr(item), indexFor(change, 1, index)));
  const node: Each = { kind: 'each', op: 'map', list: source, item: item.root, body };
  return built(reads(body, index.root) ? overPairs(node, index.root) : node);
}

export const INDEX = { type: 'integer' };

/** The index, for a callback that declares it. One with a default or a rest parameter there would take it for that. */
export function indexFor(callback: { readonly length: number }, position: number, index: Ref): Expr<number> {
  return (callback.length > position ? expr(index) : undefined) as Expr<number>;
}

/** The same operation over pairs of an index and an item, so that nothing else needs to know of indexes. */
function overPairs(node: Each, index: Root): Each {
  const list = call('indexed', node.list);
  const { root } = itemOf(list);
  const toPair = (read: Ref): Ref => {
    const moved = read.root === index ? ['index'] : read.root === node.item ? ['value', ...read.path] : undefined;
    return moved ? { ...read, root, path: moved } : read;
  };
  return { ...node, list, item: root, body: replaceRefs(node.body, toPair) };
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

/** Several maps as one, at every depth. Where two values are not both maps, the later wins, so a list replaces a list. */
export function deepMerge<const M extends readonly Dictionary[]>(...maps: M): Expr<DeepMerged<M>> {
  return expr(call('deepMerge', ...maps.map(toNode)));
}

type IsMap<T> = [T] extends [never]
  ? false
  : [T] extends [readonly unknown[] | SecretText]
    ? false
    : [T] extends [object]
      ? true
      : false;

/** What is under one key, where `Top` may be absent. */
type DeepValue<Base, Top> = [IsMap<NonNullable<Base>>, IsMap<NonNullable<Top>>] extends [true, true]
  ? DeepOverlay<Layer<Base>, Layer<Top>> | (undefined extends Top ? Extract<Base, undefined> : never)
  : NonNullable<Top> | (undefined extends Top ? Base : never);

type DeepOverlay<Base, Top> = string extends keyof Base | keyof Top
  ? Record<string, ValuesIn<Base> | ValuesIn<Top>>
  : {
      [Key in keyof Base | keyof Top]: Key extends keyof Top
        ? Key extends keyof Base
          ? DeepValue<Base[Key], Top[Key]>
          : Top[Key]
        : Base[Key & keyof Base];
    };

type DeepMerged<M extends readonly unknown[]> = M extends readonly [...infer Earlier, infer Last]
  ? DeepOverlay<DeepMerged<Earlier>, Layer<Resolved<Last>>>
  : Merged<M>;

/** One entry of a map, if it is there. */
export function get<const M extends Dictionary>(dictionary: M, key: Operand<string>): Expr<ValueOf<M> | undefined> {
  const source = toNode(dictionary);
  const name = typed(toNode(key), "a map's key", 'string');
  const text = literalText(name);
  if (text !== undefined) return expr(optionalEntry(field(source, text)));
  return expr({ ...call('get', source, name), absence: 'optional', shape: valuesOf(shapeOf(source)) });
}

/**
 * An entry that nothing waits for, in whichever arm of a choice it is. A choice that has the entry in every arm stays as
 * it is: to make it optional would change the trees that are built on it, whose digests clusters hold.
 */
function optionalEntry(entry: Node): Node {
  const inArms = (node: Node): Node => {
    if (node.kind === 'when') return { ...node, then: inArms(node.then), otherwise: inArms(node.otherwise) };
    if (node.kind !== 'match') return node.kind === 'ref' && node.absence === 'waits' ? asOptional(node) : node;
    return { ...node, arms: new Map([...node.arms].map(([name, arm]) => [name, inArms(arm)])) };
  };
  return asOptional(absenceOf(entry) === 'never' ? entry : inArms(entry));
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
