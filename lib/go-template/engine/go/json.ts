import { raise, reserve, spend } from '../session';
import { rejoin, replaceStrayBytes, toBytes } from './bytes';
import { codeOf, formatFloat, hex, quote } from './strconv';
import {
  basic,
  bytesOf,
  float,
  integerText,
  isDict,
  isList,
  isNil,
  newDict,
  sortedKeys,
  Struct,
  typeOf,
} from './values';
import type { Dict, Value } from './values';

const { stringify, parse } = JSON;
const NEEDS_CARE = /[^ !#-%'-;=?-[\]-~]/;

/** Marks a map that stands for a struct: encoding/json keeps a struct's order, where it sorts a map. */
const STRUCT = Symbol('struct');

export function inFieldOrder(fields: Dict): Dict {
  return Object.defineProperty(fields, STRUCT, { value: true });
}

function encodeText(text: string, escapeHtml: boolean): string {
  if (!NEEDS_CARE.test(text)) return `"${text}"`;
  return stringify(rejoin(text))
    .replace(/\\\\|\\ud[89a-f]../g, (escape) => (escape === '\\\\' ? escape : '\\ufffd'))
    .replace(escapeHtml ? /[<>&\u2028\u2029]/g : /[\u2028\u2029]/g, (character) => `\\u${hex(codeOf(character), 4)}`);
}

/** json.Marshal. With `margin`, a line break and the indentation so far, it is json.MarshalIndent. */
export function encodeJson(value: Value, escapeHtml = true, margin = ''): string {
  if (typeof value === 'string') return encodeText(value, escapeHtml);
  if (typeof value === 'boolean') return value ? 'true' : 'false';
  const digits = integerText(value);
  if (digits) return digits;
  if (isNil(value)) return 'null';
  const plain = basic(value);
  if (typeof plain === 'string') return encodeText(plain, escapeHtml);
  if (typeof plain === 'number') {
    if (!Number.isFinite(plain)) raise(`json: unsupported value: ${formatFloat(plain)}`);
    return Object.is(plain, -0) ? '-0' : String(plain);
  }
  if (typeof plain !== 'object') return String(plain);
  if (plain instanceof Struct) return encodeJson(plain.json(), escapeHtml, margin);
  const bytes = bytesOf(plain);
  if (bytes !== undefined) return `"${Buffer.from(bytes, 'latin1').toString('base64')}"`;
  if (typeOf(plain).startsWith('map[interface')) raise(`json: unsupported type: ${typeOf(plain)}`);

  const inner = margin && `${margin}  `;
  let body = '';
  const add = (label: string, item: Value): void => {
    spend(1);
    body += (body && ',') + inner + label + encodeJson(item, escapeHtml, inner);
  };
  if (isList(plain)) for (const item of plain) add('', item);
  else if (isDict(plain)) {
    for (const key of STRUCT in plain ? Object.keys(plain) : sortedKeys(plain)) {
      add(encodeText(key, escapeHtml) + (margin ? ': ' : ':'), plain[key]);
    }
  }
  reserve(body.length);
  if (body) body += margin;
  return isList(plain) ? `[${body}]` : `{${body}}`;
}

/** Copies parsed JSON into maps that the template may write to. */
export function adopt(json: unknown, number: (value: number) => Value): Value {
  if (typeof json === 'number') return number(json);
  if (typeof json === 'string') return json.replace(/\p{Cs}/gu, '\ufffd');
  if (typeof json !== 'object' || json === null) return json as Value;
  if (Array.isArray(json)) return json.map((item) => adopt(item, number));
  const dict = newDict();
  for (const [key, item] of Object.entries(json)) dict[key] = adopt(item, number);
  return dict;
}

/** json.Unmarshal into an interface, which makes every number a float64. */
export function decodeJson(text: string): Value {
  let json: unknown;
  try {
    json = parse(replaceStrayBytes(text));
  } catch {
    explainSyntax(toBytes(text));
  }
  return adopt(json, (value) =>
    Number.isFinite(value) ? float(value) : raise('json: cannot unmarshal number into Go value of type float64'),
  );
}

/** Finds the first fault again, to word it as Go does. */
function explainSyntax(text: string): never {
  let at = 0;
  const take = (expression: RegExp): boolean => {
    expression.lastIndex = at;
    const found = expression.test(text);
    if (found) at = expression.lastIndex;
    return found;
  };
  const reject = (context: string, endIsSpace = false): never => {
    if (at >= text.length && !endIsSpace) raise('unexpected end of JSON input');
    return raise(`invalid character ${quote(text[at] ?? ' ', "'")} ${context}`);
  };
  const skip = () => take(/[ \t\r\n]*/y);
  const string = (): void => {
    while (take(/[ !#-[\]-\xff]+|\\["\\/bfnrt]|\\u[\da-fA-F]{4}/y));
    if (take(/\\u[\da-fA-F]*/y)) reject('in \\u hexadecimal character escape', true);
    if (take(/\\/y)) reject('in string escape code', true);
    if (!take(/"/y)) reject('in string literal');
  };
  const members = (close: RegExp, context: string, member: () => void): void => {
    if (skip() && take(close)) return;
    do member();
    while (skip() && take(/,/y));
    if (!take(close)) reject(context);
  };
  const pair = (): void => {
    if (skip() && !take(/"/y)) reject('looking for beginning of object key string');
    string();
    if (skip() && !take(/:/y)) reject('after object key');
    value();
  };
  const value = (): void => {
    skip();
    const word = ['true', 'false', 'null'].find((candidate) => candidate[0] === text[at]);
    if (word) {
      for (const letter of word) {
        if (text[at] !== letter) reject(`in literal ${word} (expecting '${letter}')`, true);
        at++;
      }
    } else if (take(/"/y)) string();
    else if (take(/\[/y)) members(/\]/y, 'after array element', value);
    else if (take(/\{/y)) members(/\}/y, 'after object key:value pair', pair);
    else if (take(/-|(?=\d)/y)) {
      if (!take(/0|\d+/y)) reject('in numeric literal', true);
      if (take(/\./y) && !take(/\d+/y)) reject('after decimal point in numeric literal', true);
      if (take(/[eE][+-]?/y) && !take(/\d+/y)) reject('in exponent of numeric literal', true);
    } else reject('looking for beginning of value');
  };
  value();
  skip();
  return reject('after top-level value');
}
