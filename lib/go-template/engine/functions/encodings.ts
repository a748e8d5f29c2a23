import { createHash } from 'node:crypto';
import { cachedByText } from '../cache';
import { fromBytes, hasStrayBytes, toBuffer, toBytes } from '../go/bytes';
import { decodeJson, encodeJson } from '../go/json';
import { fn, type FunctionTable, withMust } from '../go/signature';
import type { Value } from '../go/values';
import { orElse } from '../session';

/** What Go decodes before the first fault, and that fault's offset. */
export function decodeBase64(text: string): { bytes: Buffer; fault?: number } {
  const source = toBytes(text);
  const compact = source.replace(/[\r\n]/g, '');
  const run = /^[A-Za-z\d+/]*/.exec(compact)?.[0].length ?? 0;
  const partial = run % 4;
  const padded = partial > 1 && compact.startsWith('='.repeat(4 - partial), run);
  const valid = padded ? run + 4 - partial : run - partial;
  const bytes = Buffer.from(compact.slice(0, valid), 'base64');
  if (valid === compact.length) return { bytes };
  const offsetOf = (index: number) => [...source.matchAll(/[^\r\n]/g)][index]?.index ?? source.length;
  if (padded) return { bytes, fault: offsetOf(valid) };
  if (run === compact.length) return { bytes, fault: source.length - partial };
  if (partial !== 2 || compact[run] !== '=') return { bytes, fault: offsetOf(run) };
  return { bytes, fault: run + 1 === compact.length ? source.length : offsetOf(run + 1) - 1 };
}

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

function regroup(values: readonly number[], from: number, to: number): string[] {
  const bits = values.map((value) => value.toString(2).padStart(from, '0')).join('');
  return bits.match(new RegExp(`.{1,${to}}`, 'g')) ?? [];
}

function encodeBase32(text: string): string {
  const letters = regroup([...toBuffer(text)], 8, 5).map((bits) => BASE32.charAt(parseInt(bits.padEnd(5, '0'), 2)));
  return letters.join('').padEnd(Math.ceil(letters.length / 8) * 8, '=');
}

function decodeBase32(text: string): string {
  const source = toBytes(text).replace(/[\r\n]/g, '');
  const letters = /^[A-Z2-7]*/.exec(source)?.[0] ?? '';
  const [run, partial] = [letters.length, letters.length % 8];
  const illegal = (offset: number) => `illegal base32 data at input byte ${offset}`;
  if (run === source.length && partial > 0) return illegal(run - partial);
  if (run < source.length) {
    if (source[run] !== '=' || partial < 2 || source.length - run > 8) return illegal(run);
    if (source.length - run < 8 - partial) return illegal(source.length);
    const other = source.slice(run, run + 8 - partial).search(/[^=]/);
    if (other >= 0) return illegal(run + other - 1);
    if (partial === 3 || partial === 6) return illegal(run);
  }
  const groups = regroup(
    Array.from(letters, (letter) => BASE32.indexOf(letter)),
    5,
    8,
  ).filter((bits) => bits.length === 8);
  return fromBytes(groups.map((bits) => String.fromCharCode(parseInt(bits, 2))).join(''));
}

export function adler32(text: string): string {
  let [low, high] = [1, 0];
  for (const byte of toBuffer(text)) high = (high + (low = (low + byte) % 65521)) % 65521;
  return String(high * 65536 + low);
}

// Setting up a hash costs more than hashing, and each pass hashes what the last one did.
const digest = (algorithm: string) =>
  fn(
    ['string'],
    cachedByText(1 << 20, (text) =>
      createHash(algorithm)
        .update(hasStrayBytes(text) ? toBuffer(text) : text)
        .digest('hex'),
    ),
  );

const pretty = (value: Value): string => encodeJson(value, true, '\n');

export const encodings: FunctionTable = {
  ...withMust({
    toJson: fn(['any'], encodeJson),
    toPrettyJson: fn(['any'], pretty),
    toRawJson: fn(['any'], (value) => encodeJson(value, false)),
    fromJson: fn(['string'], decodeJson),
  }),
  toJson: fn(['any'], (value) => orElse('', () => encodeJson(value))),
  toPrettyJson: fn(['any'], (value) => orElse('', () => pretty(value))),
  fromJson: fn(['string'], (text) => orElse(null, () => decodeJson(text))),
  b64enc: fn(['string'], (text) => toBuffer(text).toString('base64')),
  // Bad input is no error: the message becomes the value.
  b64dec: fn(['string'], (text) => {
    const { bytes, fault } = decodeBase64(text);
    return fault === undefined ? fromBytes(bytes.toString('latin1')) : `illegal base64 data at input byte ${fault}`;
  }),
  b32enc: fn(['string'], encodeBase32),
  b32dec: fn(['string'], decodeBase32),
  sha1sum: digest('sha1'),
  sha256sum: digest('sha256'),
  sha512sum: digest('sha512'),
  adler32sum: fn(['string'], adler32),
};
