import { fromBytes, rejoin, runes, toBytes } from '../go/bytes';
import { show } from '../go/fmt';
import { fn, type FunctionTable, variadic } from '../go/signature';
import { quote } from '../go/strconv';
import { bytesOf, isList, newDict, strings, typed, type Value } from '../go/values';
import { raise, reserve, spend } from '../session';

export function toText(value: Value): string {
  if (typeof value === 'string') return value;
  const bytes = bytesOf(value);
  return bytes === undefined ? show(value) : fromBytes(bytes);
}

export function toTexts(value: Value): string[] {
  const items = isList(value) ? value : [value];
  spend(items.length);
  return items.filter((item) => item != null).map(toText);
}

function join(parts: readonly string[], separator: string): string {
  reserve(parts.reduce((length, part) => length + part.length + separator.length, 0));
  return rejoin(parts.join(separator));
}

function repeat(count: bigint, text: string): string {
  if (count < 0) raise('strings: negative Repeat count');
  reserve(text.length * Number(count));
  return text && text.repeat(Number(count));
}

function indent(spaces: bigint, text: string): string {
  const margin = repeat(spaces, ' ');
  return margin + join(text.split('\n'), `\n${margin}`);
}

/** strings.SplitN */
function split(separator: string, text: string, limit = -1): string[] {
  spend(text.length >> 2);
  const parts = separator ? text.split(separator) : runes(text);
  if (limit < 0 || parts.length <= limit) return parts;
  return limit === 0 ? [] : [...parts.slice(0, limit - 1), parts.slice(limit - 1).join(separator)];
}

function numbered(parts: readonly string[]): Value {
  const dict = typed('map[string]string', newDict());
  parts.forEach((part, index) => (dict[`_${index}`] = part));
  return dict;
}

function trim(text: string, drops: (character: string) => boolean): string {
  const characters = runes(text);
  const start = characters.findIndex((character) => !drops(character));
  return start < 0
    ? ''
    : characters.slice(start, characters.findLastIndex((character) => !drops(character)) + 1).join('');
}

function substring(start: bigint, end: bigint, text: string): string {
  const bytes = toBytes(text);
  const outside = (bounds: string): never => raise(`runtime error: slice bounds out of range ${bounds}`);
  if (start < 0 && end < 0) outside(`[:${end}]`);
  if (start < 0 && end > bytes.length) outside(`[:${end}] with length ${bytes.length}`);
  const stop = end < 0 || end > bytes.length ? bytes.length : Number(end);
  if (start > stop) outside(`[${start}:${stop}]`);
  return fromBytes(bytes.slice(Math.max(Number(start), 0), stop));
}

function abbreviate(bytes: string, from: number, width: number): string {
  if (bytes.length <= width) return bytes;
  const offset = Math.min(from, bytes.length - (width - 3));
  if (offset <= 4) return `${bytes.slice(0, width - 3)}...`;
  if (offset + width - 3 < bytes.length) return `...${abbreviate(bytes.slice(offset), 0, width - 3)}`;
  return `...${bytes.slice(3 - width)}`;
}

function wrap(text: string, columns: bigint, separator: string, cutsWords: boolean): string {
  const bytes = toBytes(text);
  const width = Math.max(Number(columns), 1);
  const lines: string[] = [];
  let at = 0;
  while (bytes.length - at > width) {
    if (bytes[at] === ' ') {
      at++;
      continue;
    }
    const within = bytes.slice(at, at + width + 1).lastIndexOf(' ');
    const end = within >= 0 ? at + within : cutsWords ? at + width : bytes.indexOf(' ', at + width);
    if (end < 0) break;
    lines.push(bytes.slice(at, end));
    at = bytes[end] === ' ' ? end + 1 : end;
  }
  return join([...lines, bytes.slice(at)].map(fromBytes), separator || '\n');
}

const each = (convert: (value: Value) => string) =>
  variadic([], 'any', (...values) =>
    values
      .filter((value) => value != null)
      .map(convert)
      .join(' '),
  );

const trimAll = fn(['string', 'string'], (set, text) => trim(text, (character) => runes(set).includes(character)));

// `nospace` and `initials` take each byte for a character, which garbles all but ASCII.
const BYTE_SPACES = /[\t-\r \x85\xa0]+/;

export const texts: FunctionTable = {
  hello: fn([], () => 'Hello!'),
  toString: fn(['any'], toText),
  toStrings: fn(['any'], (value) => strings(toTexts(value))),
  quote: each((value) => quote(toText(value))),
  squote: each((value) => `'${show(value)}'`),
  cat: each(show),
  join: fn(['string', 'any'], (separator, value) => join(toTexts(value), separator)),
  splitList: fn(['string', 'string'], (separator, text) => strings(split(separator, text))),
  split: fn(['string', 'string'], (separator, text) => numbered(split(separator, text))),
  splitn: fn(['string', 'int', 'string'], (separator, limit, text) => numbered(split(separator, text, Number(limit)))),
  indent: fn(['int', 'string'], indent),
  nindent: fn(['int', 'string'], (spaces, text) => `\n${indent(spaces, text)}`),
  repeat: fn(['int', 'string'], repeat),
  replace: fn(['string', 'string', 'string'], (from, to, text) =>
    join(from ? text.split(from) : ['', ...runes(text), ''], to),
  ),
  contains: fn(['string', 'string'], (part, text) => toBytes(text).includes(toBytes(part))),
  hasPrefix: fn(['string', 'string'], (part, text) => toBytes(text).startsWith(toBytes(part))),
  hasSuffix: fn(['string', 'string'], (part, text) => toBytes(text).endsWith(toBytes(part))),
  trim: fn(['string'], (text) => trim(text, (character) => /\p{White_Space}/u.test(character))),
  trimAll,
  trimall: trimAll,
  trimPrefix: fn(['string', 'string'], (part, text) => (text.startsWith(part) ? text.slice(part.length) : text)),
  trimSuffix: fn(['string', 'string'], (part, text) =>
    part && text.endsWith(part) ? text.slice(0, -part.length) : text,
  ),
  trunc: fn(['int', 'string'], (count, text) =>
    fromBytes(count < 0 ? toBytes(text).slice(Number(count)) : toBytes(text).slice(0, Number(count))),
  ),
  substr: fn(['int', 'int', 'string'], substring),
  abbrev: fn(['int', 'string'], (width, text) =>
    width < 4 ? text : fromBytes(abbreviate(toBytes(text), 0, Number(width))),
  ),
  abbrevboth: fn(['int', 'int', 'string'], (from, width, text) =>
    width < (from > 0 ? 7 : 4) ? text : fromBytes(abbreviate(toBytes(text), Number(from), Number(width))),
  ),
  nospace: fn(['string'], (text) =>
    BYTE_SPACES.test(toBytes(text)) ? toBytes(text).split(BYTE_SPACES).join('') : text,
  ),
  initials: fn(['string'], (text) =>
    toBytes(text)
      .split(BYTE_SPACES)
      .map((word) => word.charAt(0))
      .join(''),
  ),
  wrap: fn(['int', 'string'], (width, text) => wrap(text, width, '\n', false)),
  wrapWith: fn(['int', 'string', 'string'], (width, separator, text) => wrap(text, width, separator, true)),
  plural: fn(['string', 'string', 'int'], (one, many, count) => (count === 1n ? one : many)),
};
