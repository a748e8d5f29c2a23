import { reserve, spend } from '../session';
import { hasStrayBytes, rejoin, runes, toBuffer, toBytes } from './bytes';
import { codeOf, formatFloat, hex } from './strconv';
import { basic, isDict, isList, keysOf, Scalar, Struct, typeOf, type Value } from './values';
import { resolvePlain } from './yaml-scalars';

// yaml.v3's Marshal, byte for byte: templates hash, indent and splice its output.

const BREAK = '\\n\\r\\x85\\u2028\\u2029';
const ANY_BREAK = new RegExp(`[${BREAK}]`);
const LINE_STARTS = new RegExp(`(?<=[${BREAK}])(?=[^${BREAK}])`, 'g');
const SPACE_THEN_BREAK = new RegExp(` [${BREAK}]`);
const BREAK_THEN_SPACE = new RegExp(`[${BREAK}] `);
const SPECIAL = /[^\t\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const INDICATOR = /^(?:---|\.\.\.|[ #,[\]{}&*!|>'"%@`]|[-?](?: |$))|:(?: |$)| #| $/;
const OLD_SCALAR = /^(?:[yYnN]|yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF|[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?)$/;
const ESCAPES = new Map(
  runes('\0\x07\b\t\n\v\f\r\x1b"\\\x85\xa0\u2028\u2029').map((c, i) => [c, '0abtnvfre"\\N_LP'[i]]),
);

function doubleQuoted(text: string): string {
  const escaped = text.startsWith('\ufeff')
    ? /./gsu
    : /[^ !#-[\]-~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu;
  return `"${text.replace(escaped, (character) => {
    const code = codeOf(character);
    const [letter, width] = code <= 0xff ? ['x', 2] : code <= 0xffff ? ['u', 4] : ['U', 8];
    return `\\${ESCAPES.get(character) ?? letter + hex(code, width).toUpperCase()}`;
  })}"`;
}

function encodeText(original: string, indent: number): string {
  const text = rejoin(original);
  const margin = ' '.repeat(indent);
  if (hasStrayBytes(text)) {
    const encoded = toBuffer(text).toString('base64');
    return `!!binary ${encoded.length < 70 ? encoded : `|\n${encoded.replace(/.{1,70}/g, `${margin}$&\n`)}`}`;
  }
  if (SPECIAL.test(text) || SPACE_THEN_BREAK.test(text)) return doubleQuoted(text);
  if (text.includes('\n')) {
    if (text.endsWith(' ')) return doubleQuoted(text);
    const breaksAt = (index: number) => ANY_BREAK.test(text.at(index) ?? '\n');
    const hints = (text.startsWith(' ') || breaksAt(0) ? '4' : '') + (!breaksAt(-1) ? '-' : breaksAt(-2) ? '+' : '');
    // The emitter lets a leading line break end the header's line, and so loses it.
    return `|${hints}${`${breaksAt(0) ? '' : '\n'}${text}`.replace(LINE_STARTS, margin)}`;
  }
  if (typeof resolvePlain(text) !== 'string' || OLD_SCALAR.test(text)) return doubleQuoted(text);
  if (text.includes('\t') || BREAK_THEN_SPACE.test(text)) return doubleQuoted(text);
  if (!INDICATOR.test(text) && !ANY_BREAK.test(text)) return text;
  return `'${text.replaceAll("'", "''").replace(LINE_STARTS, margin)}'`;
}

const isDigit = (character = ''): boolean => /\p{Nd}/u.test(character);
const isLetter = (character = ''): boolean => /\p{L}/u.test(character);

/** Keys sort with their runs of digits taken as numbers. */
function compareKeys(left: string, right: string): number {
  const [a, b] = [runes(left), runes(right)];
  const at = a.findIndex((character, index) => character !== b[index]);
  if (at < 0 || at >= b.length) return a.length - b.length;
  const byCode = codeOf(a[at] ?? '') - codeOf(b[at] ?? '');
  if (isLetter(a[at]) && isLetter(b[at])) return byCode;
  if (isLetter(a[at]) || isLetter(b[at])) return isLetter(a[at]) === isDigit(a[at - 1]) ? -1 : 1;
  const continues = (a[at] === '0' || b[at] === '0') && /[1-9]\d*$/.test(a.slice(0, at).join(''));
  const [x = '', y = ''] = [a, b].map((key) => /^\d*/.exec(key.slice(at).join(''))?.[0]);
  const size = (run: string) => Number((continues ? '1' : '0') + run);
  return size(x) - size(y) || x.length - y.length || byCode;
}

function entriesOf(value: Value): [string, Value][] | undefined {
  if (isDict(value))
    return keysOf(value)
      .sort(compareKeys)
      .map((key) => [key, value[key]]);
  if (!(value instanceof Struct) || value.text() !== undefined) return undefined;
  return Object.entries(value.fields).map(([name, field]) => [name.toLowerCase(), field]);
}

function encodeScalar(value: Value, indent: number): string {
  if (value instanceof Struct) {
    const text = (value.json() ?? '0001-01-01T00:00:00Z') as string;
    return value.type === 'time.Time' ? text : encodeText(text, indent);
  }
  const plain = value instanceof Scalar && typeOf(value) === 'time.Duration' ? value.text : basic(value);
  if (typeof plain === 'string') return encodeText(plain, indent);
  if (typeof plain === 'number')
    return formatFloat(plain)
      .replace(/\+?Inf/, '.inf')
      .replace('NaN', '.nan');
  return typeof plain === 'bigint' || typeof plain === 'boolean' ? String(plain) : 'null';
}

const endLine = (text: string): string => (ANY_BREAK.test(text.slice(-1)) ? text : `${text}\n`);

/** A value and the end of its line. A collection's lines start at `indent`, but for the first, which starts with `lead`. */
function encode(value: Value, indent: number, lead: string, gap: string): string {
  spend(1);
  const margin = ' '.repeat(indent);
  const deeper = 4 * Math.floor(indent / 4 + 1);
  const entry = ([key, item]: [string, Value]): string => {
    const label = encodeText(key, deeper);
    if (toBytes(key).length > 128 || ANY_BREAK.test(key))
      return `? ${endLine(label)}${margin}:${encode(item, deeper, ' '.repeat(deeper - indent - 1), ' ')}`;
    return `${label}:${encode(item, deeper, `\n${' '.repeat(deeper)}`, ' ')}`;
  };
  const lines = isList(value)
    ? value.map((item) => `-${encode(item, indent + 2, ' ', ' ')}`)
    : entriesOf(value)?.map(entry);
  if (!lines) return gap + endLine(encodeScalar(value, indent || 4));
  reserve(lines.reduce((length, line) => length + line.length, 0));
  return lines.length > 0 ? lead + lines.join(margin) : `${gap}${isList(value) ? '[]' : '{}'}\n`;
}

export const encodeYaml = (value: Value): string => encode(value, 0, '', '');
