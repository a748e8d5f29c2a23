import { compareText, toBytes } from '../go/bytes';
import { show, sprint } from '../go/fmt';
import { sprintf } from '../go/printf';
import { fn, type FunctionTable, variadic } from '../go/signature';
import { codeOf, hex, isPrintable } from '../go/strconv';
import { basic, byte, deepEqual, isDict, isList, isNil, keysOf, kindOf, lookup, truthy, typeOf } from '../go/values';
import { type Value, zeroElement } from '../go/values';
import { raise } from '../session';
import { escapeUrl } from './urls';

const incompatible = (a: Value, b: Value): never =>
  raise(`incompatible types for comparison: ${typeOf(a)} and ${typeOf(b)}`);

function equal(a: Value, b: Value): boolean {
  if (typeof a === 'string' && typeof b === 'string') return a === b;
  if (a == null || b == null) return isNil(a) && isNil(b);
  const [left, right] = [basic(a), basic(b)];
  if (typeof left !== typeof right) incompatible(a, b);
  if (typeof left !== 'object') return left === right;
  if (kindOf(a) !== kindOf(b)) {
    raise(sprintf('non-comparable types %s: %v, %s: %v', [a, typeOf(a), typeOf(b), b]));
  }
  if (isNil(a) || isNil(b)) return isNil(a) === isNil(b);
  if (isList(b) || isDict(b)) raise(sprintf('non-comparable type %s: %v', [b, typeOf(b)]));
  return kindOf(a) === 'ptr' ? a === b : deepEqual(a, b);
}

function less(a: Value, b: Value): boolean {
  const [left, right] = [basic(a), basic(b)];
  if (left == null || right == null || typeof left === 'object' || typeof right === 'object') {
    raise('invalid type for comparison');
  }
  if (typeof left !== typeof right) incompatible(a, b);
  if (typeof left === 'boolean') raise('invalid type for comparison');
  return typeof left === 'string' ? compareText(left, right as string) < 0 : left < (right as number);
}

function element(item: Value, key: Value): Value {
  if (item == null) raise('index of nil pointer');
  if (isDict(item)) {
    if (typeof key !== 'string' && !typeOf(item).startsWith('map[interface')) {
      raise(key == null ? 'value is nil; should be of type string' : `value has type ${typeOf(key)}; should be string`);
    }
    return lookup(item, show(key)) ?? zeroElement(item);
  }
  const plain = basic(item);
  const sequence = typeof plain === 'string' ? toBytes(plain) : plain;
  if (typeof sequence !== 'string' && !isList(sequence)) raise(`can't index item of type ${typeOf(item)}`);
  const index = basic(key);
  if (typeof index !== 'bigint') raise(`cannot index slice/array with ${key == null ? 'nil' : `type ${typeOf(key)}`}`);
  if (index < 0 || index > sequence.length) raise(`index out of range: ${index}`);
  if (Number(index) === sequence.length) raise(`reflect: ${kindOf(item)} index out of range`);
  return isList(sequence) ? sequence[Number(index)] : byte(sequence.charCodeAt(Number(index)));
}

function length(value: Value): number {
  if (value === undefined) raise('reflect: call of reflect.Value.Type on zero Value');
  if (value === null) raise('len of nil pointer');
  const plain = basic(value);
  if (typeof plain === 'string') return toBytes(plain).length;
  if (isList(plain)) return plain.length;
  return isDict(plain) ? keysOf(plain).length : raise(`len of type ${typeOf(value).replace('*', '')}`);
}

const escaper = (escape: (text: string) => string) =>
  variadic([], 'any', (...values) => escape(sprint(values.map((value) => value ?? '<no value>'))));

const ENTITIES: Readonly<Record<string, string>> = {
  '"': '&#34;',
  "'": '&#39;',
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
};

function escapeForScript(character: string): string {
  if ('\\\'"'.includes(character)) return `\\${character}`;
  const kept = character >= '\x7f' && (character === '\x7f' || isPrintable(character) || /\p{Cs}/u.test(character));
  return kept ? character : `\\u${hex(codeOf(character), 4).toUpperCase()}`;
}

/** text/template's own functions, less `slice`, which sprig replaces. */
export const builtins: FunctionTable = {
  not: fn(['value'], (value) => !truthy(value)),
  eq: variadic(['value'], 'value', (a, ...others) =>
    others.length > 0 ? others.some((b) => equal(a, b)) : raise('missing argument for comparison'),
  ),
  ne: fn(['value', 'value'], (a, b) => !equal(a, b)),
  lt: fn(['value', 'value'], less),
  le: fn(['value', 'value'], (a, b) => less(a, b) || equal(a, b)),
  gt: fn(['value', 'value'], (a, b) => !less(a, b) && !equal(a, b)),
  ge: fn(['value', 'value'], (a, b) => !less(a, b)),
  len: fn(['value'], (value) => BigInt(length(value))),
  index: variadic(['value'], 'value', (item, ...keys) => keys.reduce(element, item ?? raise('index of untyped nil'))),
  call: variadic(['value'], 'value', (callee, name) => {
    if (callee == null) raise('call of nil');
    return raise(
      `non-function ${show(name ?? (typeof callee === 'string' ? callee : `<${typeOf(callee)} Value>`))} of type ${typeOf(callee)}`,
    );
  }),
  print: variadic([], 'any', (...values) => sprint(values)),
  println: variadic([], 'any', (...values) => `${values.map(show).join(' ')}\n`),
  printf: variadic(['string'], 'any', (pattern, ...values) => sprintf(pattern, values)),
  html: escaper((text) => text.replace(/["'&<>\0]/g, (character) => ENTITIES[character] ?? '\ufffd')),
  js: escaper((text) => text.replace(/[\\'"<>&=]|[^ -~]/gu, escapeForScript)),
  urlquery: escaper((text) => escapeUrl(text, '').replaceAll('%20', '+')),
};
