import { mergeInto } from '../go/mergo';
import { fn, type FunctionTable, variadic, withMust } from '../go/signature';
import { ANY_MAP, deepCopy, type Dict, isAnyMap, isNil, keysOf, lookup, newDict, sortedKeys } from '../go/values';
import { strings, typeOf, type Value, writable } from '../go/values';
import { raise, shuffle } from '../session';
import { toText } from './texts';

const mistyped = (value: Value, wanted: string): never =>
  raise(`interface conversion: interface {} is ${value == null ? 'nil' : typeOf(value)}, not ${wanted}`);

function dig(...args: Value[]): Value {
  const count = args.length - 2;
  if (count < 1) raise('dig needs at least three arguments');
  let value = args[count + 1];
  if (!isAnyMap(value)) mistyped(value, ANY_MAP);
  for (let i = 0; i < count; i++) if (typeof args[i] !== 'string') mistyped(args[i], 'string');
  for (let i = 0; i < count; i++) {
    value = lookup(isAnyMap(value) ? value : mistyped(value, ANY_MAP), args[i] as string);
    if (value === undefined) return args[count];
  }
  return value;
}

function pick(dict: Dict, keys: readonly string[]): Dict {
  const picked = newDict();
  for (const key of keys) if (lookup(dict, key) !== undefined) picked[key] = dict[key];
  return picked;
}

// Go walks a map in a new order each time. So do we, or a template that forgets to sort would pass here and flap there.
const unorderedKeys = (dict: Dict): string[] => shuffle(sortedKeys(dict));

const merger = (overwrite: boolean) =>
  variadic([ANY_MAP], ANY_MAP, (target, ...sources) =>
    sources.reduce((merged, source) => mergeInto(merged, source, overwrite), target),
  );

export const dicts: FunctionTable = {
  dict: variadic([], 'any', (...pairs) => {
    const dict = newDict();
    for (let i = 0; i < pairs.length; i += 2) dict[toText(pairs[i])] = i + 1 < pairs.length ? pairs[i + 1] : '';
    return dict;
  }),
  dig: variadic([], 'any', dig),
  get: fn([ANY_MAP, 'string'], (dict, key) => (lookup(dict, key) === undefined ? '' : dict[key])),
  set: fn([ANY_MAP, 'string', 'any'], (dict, key, value) => {
    writable(dict)[key] = value;
    return dict;
  }),
  unset: fn([ANY_MAP, 'string'], (dict, key) => {
    if (!isNil(dict)) Reflect.deleteProperty(writable(dict), key);
    return dict;
  }),
  hasKey: fn([ANY_MAP, 'string'], (dict, key) => lookup(dict, key) !== undefined),
  pluck: variadic(['string'], ANY_MAP, (key, ...all) =>
    all.map((dict) => lookup(dict, key)).filter((value) => value !== undefined),
  ),
  keys: variadic([], ANY_MAP, (...all) => strings(all.flatMap(unorderedKeys))),
  values: fn([ANY_MAP], (dict) => unorderedKeys(dict).map((key) => dict[key])),
  pick: variadic([ANY_MAP], 'string', (dict, ...keys) => pick(dict, keys)),
  omit: variadic([ANY_MAP], 'string', (dict, ...keys) =>
    pick(
      dict,
      keysOf(dict).filter((key) => !keys.includes(key)),
    ),
  ),
  ...withMust({
    merge: merger(false),
    mergeOverwrite: merger(true),
    deepCopy: fn(['any'], (value) => deepCopy(value ?? raise('reflect: call of reflect.Value.Type on zero Value'))),
  }),
};
