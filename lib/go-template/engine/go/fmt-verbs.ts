import { fromRune, isAscii, rejoin, runes, toBytes } from './bytes';
import { formatFloat, hex, isPrintable, quote } from './strconv';

/** One directive of a format. Each function below gives undefined for a verb that its type does not take. */
export interface Directive {
  readonly verb: string;
  readonly plus?: boolean;
  readonly minus?: boolean;
  readonly sharp?: boolean;
  readonly space?: boolean;
  readonly zero?: boolean;
  /** %+v */
  readonly names?: boolean;
  /** %#v */
  readonly syntax?: boolean;
  readonly width?: number;
  readonly precision?: number;
}

export function pad(text: string, { width, minus, zero }: Directive, zeros = zero): string {
  const missing = width ? width - runes(text).length : 0;
  if (missing <= 0) return text;
  return minus ? text + ' '.repeat(missing) : (zeros ? '0' : ' ').repeat(missing) + text;
}

const BASES: Readonly<Record<string, number>> = { v: 10, d: 10, b: 2, o: 8, O: 8, x: 16, X: 16 };

export function formatInteger(value: bigint, unsigned: boolean, directive: Directive): string | undefined {
  const { verb, plus, space, sharp, precision, width } = directive;
  if (verb === 'c') return pad(fromRune(value), directive);
  if (verb === 'q') return pad(quote(fromRune(value), "'", plus), directive);
  if (verb === 'U') {
    const digits = BigInt.asUintN(64, value).toString(16).toUpperCase();
    const shown = sharp && value >= 0 && value <= 0x10ffff && isPrintable(String.fromCodePoint(Number(value)));
    const code = `U+${digits.padStart(Math.max(4, precision ?? 0), '0')}`;
    return pad(shown ? `${code} '${fromRune(value)}'` : code, directive, false);
  }
  if (directive.syntax && unsigned) {
    return formatInteger(value, true, { ...directive, verb: 'x', sharp: true, syntax: false });
  }
  const base = BASES[verb];
  if (!base) return undefined;
  if (precision === 0 && value === 0n) return pad('', directive, false);
  const sign = value < 0n ? '-' : plus ? '+' : space ? ' ' : '';
  const least = precision ?? (directive.zero && !directive.minus && width ? width - sign.length : 0);
  let digits = (value < 0n ? -value : value).toString(base).padStart(least, '0');
  if (sharp && base === 8 && !digits.startsWith('0')) digits = `0${digits}`;
  if (sharp && (base === 2 || base === 16)) digits = `0${base === 2 ? 'b' : 'x'}${digits}`;
  if (verb === 'O') digits = `0o${digits}`;
  return pad(sign + (verb === 'X' ? digits.toUpperCase() : digits), directive, false);
}

/** The # flag keeps the point, and for %g the trailing zeros. */
function keepPoint(number: string, verb: string, precision: number): string {
  const cut = number.search(/[xX]/.test(verb) ? /[pP]/ : /[eE]/);
  let head = cut < 0 ? number : number.slice(0, cut);
  let missing = /[gGx]/.test(verb) ? (precision < 0 ? 6 : precision) : 0;
  missing -= head.replace('.', '').replace(/^0+/, '').length;
  if (head === '0') missing--;
  if (!head.includes('.')) head += '.';
  return head + '0'.repeat(Math.max(missing, 0)) + (cut < 0 ? '' : number.slice(cut));
}

export function formatReal(value: number, directive: Directive): string | undefined {
  if (!'vbgGxXfFeE'.includes(directive.verb)) return undefined;
  const verb = directive.verb === 'v' ? 'g' : directive.verb === 'F' ? 'f' : directive.verb;
  const precision = directive.precision ?? ('feE'.includes(verb) ? 6 : -1);
  const text = formatFloat(value, verb, precision);
  let number = text.replace(/^[+-]/, '');
  const plain = value === Infinity ? '+' : '';
  const sign = text.startsWith('-') ? '-' : directive.plus ? '+' : directive.space ? ' ' : plain;
  if (!Number.isFinite(value)) return pad(sign + number, directive, false);
  if (directive.sharp && verb !== 'b') number = keepPoint(number, verb, precision);
  if (directive.zero && !directive.minus) return sign + number.padStart((directive.width ?? 0) - sign.length, '0');
  return pad(sign + number, directive);
}

export function formatText(text: string, directive: Directive): string | undefined {
  const { verb, precision, sharp, space } = directive;
  if (verb === 'x' || verb === 'X') {
    const pairs = runes(toBytes(text).slice(0, precision)).map(
      (character, i) => (sharp && (space || i === 0) ? '0x' : '') + hex(character.charCodeAt(0), 2),
    );
    const joined = pairs.join(space ? ' ' : '');
    return pad(verb === 'X' ? joined.toUpperCase() : joined, directive);
  }
  let cut = text;
  if (precision !== undefined)
    cut = isAscii(text) ? text.slice(0, precision) : runes(rejoin(text)).slice(0, precision).join('');
  if (verb === 's' || (verb === 'v' && !directive.syntax)) return pad(cut, directive);
  if (verb !== 'q' && verb !== 'v') return undefined;
  const raw = sharp && !/[^\t -_a-~\u0080-\u{10ffff}]|[\ufeff\udc80-\udcff]/u.test(cut);
  return pad(raw ? `\`${cut}\`` : quote(cut, '"', directive.plus), directive);
}
