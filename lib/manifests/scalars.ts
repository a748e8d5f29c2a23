import type { Json } from '../kubernetes/values';

const spellings = (value: Json, words: string) => words.split(' ').map((word) => [word, value] as const);

const WORDS = new Map<string, Json>([
  ...spellings(true, 'y Y yes Yes YES true True TRUE on On ON'),
  ...spellings(false, 'n N no No NO false False FALSE off Off OFF'),
  ...spellings(null, '~ null Null NULL'),
  ...spellings(NaN, '.nan .NaN .NAN'),
  ...spellings(Infinity, '.inf .Inf .INF +.inf +.Inf +.INF'),
  ...spellings(-Infinity, '-.inf -.Inf -.INF'),
  ['', null],
]);

const RADIX_INTEGER = /^([-+]?)0(x[\da-f]+|b[01]+|o?[0-7]+)$/i;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
// After a leading dot the text goes to Go's ParseFloat as it is, which takes an underscore only between digits.
const FRACTION = /^\.\d+(_\d+)*(e[-+]?\d+(_\d+)*)?$/i;

/**
 * The value of an unquoted scalar as kubectl reads it. That is neither YAML 1.1 nor 1.2: `no` is false and `010` is 8,
 * but `1e3` and `0o10` are numbers too, while `1:30` and dates stay text.
 */
export function resolvePlainScalar(text: string): Json {
  const word = text.length <= 5 ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  if (!'0123456789+-.'.includes(text.charAt(0))) return text;
  if (text.startsWith('.') && !FRACTION.test(text)) return text;

  // go-yaml also takes a sign after the prefix of a binary number.
  const digits = text.replaceAll('_', '').replace(/^0b([-+])(?=[01]+$)/, '$010b');
  const value = radixInteger(digits) ?? (DECIMAL.test(digits) ? Number(digits) : NaN);
  // Adding zero turns -0 into 0, as the trip through JSON does.
  return Number.isFinite(value) ? value + 0 : text;
}

function radixInteger(digits: string): number | undefined {
  const [, sign, body] = RADIX_INTEGER.exec(digits) ?? [];
  if (body === undefined) return undefined;
  const size = BigInt(/^\d/.test(body) ? `0o${body}` : `0${body}`);
  const limit = sign === '' ? 2n ** 64n : sign === '+' ? 2n ** 63n : 2n ** 63n + 1n;
  return size < limit ? Number(sign === '-' ? -size : size) : undefined;
}
