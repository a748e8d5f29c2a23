import { fromBytes, fromRune, rejoin, toBytes } from './bytes';

const UNPRINTABLE = /[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/u;
const ESCAPES: Readonly<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const LETTERS = new Map(Object.entries(ESCAPES).map(([letter, character]) => [character, letter]));

export const isPrintable = (character: string): boolean => !UNPRINTABLE.test(character);
export const hex = (code: number, width: number): string => code.toString(16).padStart(width, '0');
export const codeOf = (character: string): number => character.codePointAt(0) ?? 0;

/** strconv.Quote, and its forms for runes and for ASCII. */
export function quote(text: string, mark = '"', asciiOnly = false): string {
  const body = rejoin(text).replace(/[^ !#-&(-[\]-~]/gu, (character) => {
    const code = codeOf(character);
    if (character === mark || character === '\\') return `\\${character}`;
    if (isPrintable(character) && (code < 0x80 || !asciiOnly)) return character;
    const letter = LETTERS.get(character);
    if (letter) return `\\${letter}`;
    if (code < 0x80 || (code >= 0xdc80 && code <= 0xdcff)) return `\\x${hex(code & 0xff, 2)}`;
    return code < 0x10000 ? `\\u${hex(code, 4)}` : `\\U${hex(code, 8)}`;
  });
  return mark + body + mark;
}

export const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{3}|.)/gs;

/** The code of one escape sequence inside the quotation mark `mark`, if it is valid. */
export function unescape(sequence: string, mark: string): number | undefined {
  const letter = sequence.charAt(1);
  if (sequence.length === 2) {
    const character = letter === mark || letter === '\\' ? letter : ESCAPES[letter];
    return character === undefined ? undefined : codeOf(character);
  }
  const octal = /\d/.test(letter);
  const code = octal ? parseInt(sequence.slice(1), 8) : parseInt(sequence.slice(2), 16);
  return code > (octal ? 0xff : 0x10ffff) || (code >= 0xd800 && code <= 0xdfff) ? undefined : code;
}

export function unquote(literal: string): string | undefined {
  const body = literal.slice(1, -1);
  if (literal.startsWith('`')) return body.replaceAll('\r', '');
  if (!body.includes('\\')) return body;
  if (body.match(ESCAPE)?.some((sequence) => unescape(sequence, '"') === undefined)) return undefined;
  return fromBytes(
    toBytes(body).replace(ESCAPE, (sequence) => {
      const code = unescape(sequence, '"') ?? 0;
      return /^.u/i.test(sequence) ? toBytes(fromRune(code)) : String.fromCharCode(code);
    }),
  );
}

export const fitsInt64 = (value: bigint): boolean => BigInt.asIntN(64, value) === value;

/** An integer of any size in Go's literal syntax, which is strconv.ParseInt's with base 0. */
export function parseIntegerLiteral(text: string): bigint | undefined {
  const match = /^([+-]?)(0x(?:_?[\da-f])+|0b(?:_?[01])+|0o?(?:_?[0-7])+|0|[1-9](?:_?\d)*)$/i.exec(text);
  if (!match?.[2] || text.length > 400) return undefined;
  const magnitude = BigInt(match[2].replaceAll('_', '').replace(/^0(?=\d)/, '0o'));
  return match[1] === '-' ? -magnitude : magnitude;
}

/** strconv.ParseFloat; undefined where that reports an error. */
export function parseFloat64(text: string): number | undefined {
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  if (/^nan$/i.test(text)) return NaN;
  const binary = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i.exec(
    text.replace(/(?<=[\da-fx])_(?=[\da-f])/gi, ''),
  );
  const decimal = text.replace(/(?<=\d)_(?=\d)/g, '');
  let value = NaN;
  if (binary) {
    const [, sign, whole = '', fraction = '', exponent] = binary;
    value = (sign === '-' ? -1 : 1) * parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
  } else if (/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(decimal)) value = Number(decimal);
  return Number.isFinite(value) ? value : undefined;
}

/** The number is 0.digits × 10^point. */
interface Decimal {
  digits: string;
  point: number;
}

export function shortestDecimal(magnitude: number): Decimal {
  if (magnitude === 0) return { digits: '', point: 0 };
  const [mantissa = '', exponent] = magnitude.toExponential().split('e');
  return { digits: mantissa.replace('.', ''), point: Number(exponent) + 1 };
}

/** The number is mantissa × 2^exponent. */
function binaryParts(magnitude: number): [mantissa: bigint, exponent: number] {
  const bits = new BigUint64Array(new Float64Array([magnitude]).buffer)[0] ?? 0n;
  const biased = Number(bits >> 52n);
  return [BigInt.asUintN(52, bits) | (biased ? 1n << 52n : 0n), Math.max(biased, 1) - 1075];
}

// toFixed and toPrecision round a tie up. Go rounds it to even.
function roundedDecimal(magnitude: number, keep: (point: number) => number): Decimal {
  if (magnitude === 0) return { digits: '', point: 0 };
  const [mantissa, exponent] = binaryParts(magnitude);
  const exact = String(exponent >= 0 ? mantissa << BigInt(exponent) : mantissa * 5n ** BigInt(-exponent));
  const point = exact.length + Math.min(exponent, 0);
  const count = keep(point);
  if (count < 0) return { digits: '', point: 0 };
  const dropped = exact.slice(count).replace(/0+$/, '');
  let kept = exact.slice(0, count);
  if (dropped > '5' || (dropped === '5' && /[13579]$/.test(kept))) kept = String(BigInt(kept) + 1n);
  return { digits: kept.replace(/0+$/, ''), point: kept.length > count ? point + 1 : point };
}

const signedExponent = (exponent: number): string =>
  (exponent < 0 ? '-' : '+') + String(Math.abs(exponent)).padStart(2, '0');

function scientific({ digits, point }: Decimal, places: number): string {
  const all = digits.padEnd(places + 1, '0');
  return `${all.charAt(0)}${places > 0 ? '.' : ''}${all.slice(1)}e${signedExponent(digits ? point - 1 : 0)}`;
}

function fixed({ digits, point }: Decimal, places: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, '0') : '0';
  const fraction = point < 0 ? '0'.repeat(-point) + digits : digits.slice(point);
  return places > 0 ? `${whole}.${fraction.padEnd(places, '0').slice(0, places)}` : whole;
}

function hexadecimal(magnitude: number, precision: number): string {
  let [mantissa, exponent] = binaryParts(magnitude);
  for (; mantissa && mantissa < 1n << 52n; exponent--) mantissa <<= 1n;
  if (precision >= 0 && precision < 13) {
    const unit = 1n << BigInt(52 - 4 * precision);
    const rest = mantissa % unit;
    mantissa += rest * 2n > unit || (rest * 2n === unit && mantissa & unit) ? unit - rest : -rest;
    if (mantissa >> 53n) [mantissa, exponent] = [mantissa >> 1n, exponent + 1];
  }
  const digits = mantissa.toString(16);
  const fraction = digits.slice(1).replace(/0+$/, '').padEnd(precision, '0');
  return `0x${digits.charAt(0)}${fraction && '.'}${fraction}p${signedExponent(mantissa ? exponent + 52 : 0)}`;
}

/** strconv.FormatFloat. A precision of -1 asks for the shortest text that reads back the same. */
export function formatFloat(value: number, verb = 'g', precision = -1): string {
  if (!Number.isFinite(value)) return value > 0 ? '+Inf' : value < 0 ? '-Inf' : 'NaN';
  if (value < 0 || Object.is(value, -0)) return `-${formatFloat(-value, verb, precision)}`;
  if (verb !== verb.toLowerCase()) return formatFloat(value, verb.toLowerCase(), precision).toUpperCase();
  if (verb === 'x') return hexadecimal(value, precision);
  if (verb === 'b') {
    const [mantissa, exponent] = binaryParts(value);
    return `${mantissa}p${exponent < 0 ? '' : '+'}${exponent}`;
  }
  const isShortest = precision < 0;
  const kept = (point: number) => (verb === 'e' ? precision + 1 : verb === 'f' ? point + precision : precision || 1);
  const decimal = isShortest ? shortestDecimal(value) : roundedDecimal(value, kept);
  const { digits, point } = decimal;
  if (verb === 'e') return scientific(decimal, isShortest ? digits.length - 1 : precision);
  if (verb === 'f') return fixed(decimal, isShortest ? digits.length - point : precision);
  const threshold = isShortest ? 6 : precision || 1;
  if (point - 1 < -4 || point - 1 >= threshold) return scientific(decimal, digits.length - 1);
  return fixed(decimal, digits.length - point);
}
