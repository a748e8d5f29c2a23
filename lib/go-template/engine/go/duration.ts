import { raise } from '../session';
import { toBytes } from './bytes';
import { codeOf, fitsInt64, hex } from './strconv';

export const SECOND = 1_000_000_000n;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;

const UNITS = new Map(
  Object.entries({ ns: 1n, us: 1000n, µs: 1000n, μs: 1000n, ms: 1_000_000n, s: SECOND, m: MINUTE, h: HOUR }),
);

/** The time package's own way of quoting a text in an error. */
export function quote(text: string): string {
  const escaped = toBytes(text).replace(/["\\]/g, '\\$&');
  return `"${escaped.replace(/[^ -\x7f]/g, (byte) => `\\x${hex(codeOf(byte), 2)}`)}"`;
}

/** time.ParseDuration, in nanoseconds. */
export function parseDuration(text: string): bigint {
  const invalid = (): never => raise(`time: invalid duration ${quote(text)}`);
  const body = text.replace(/^[+-]/, '');
  if (body === '0') return 0n;
  if (body === '') invalid();
  let total = 0n;
  for (const [part, whole = '', fraction = '', name = ''] of body.matchAll(/(\d*)(?:\.(\d*))?([^\d.]*)/g)) {
    if (part === '') break;
    if (whole + fraction === '') invalid();
    if (name === '') raise(`time: missing unit in duration ${quote(text)}`);
    const unit = UNITS.get(name) ?? raise(`time: unknown unit ${quote(name)} in duration ${quote(text)}`);
    total += (BigInt(whole + fraction) * unit) / 10n ** BigInt(fraction.length);
  }
  if (text.startsWith('-')) total = -total;
  return fitsInt64(total) ? total : invalid();
}

export function formatDuration(nanoseconds: bigint): string {
  if (nanoseconds < 0n) return `-${formatDuration(-nanoseconds)}`;
  const decimal = (amount: bigint, unit: bigint) =>
    `${amount / unit}.${String(unit + (amount % unit)).slice(1)}`.replace(/\.?0*$/, '');
  if (nanoseconds === 0n) return '0s';
  if (nanoseconds < 1000n) return `${nanoseconds}ns`;
  if (nanoseconds < 1_000_000n) return `${decimal(nanoseconds, 1000n)}µs`;
  if (nanoseconds < SECOND) return `${decimal(nanoseconds, 1_000_000n)}ms`;
  const hours = nanoseconds >= HOUR ? `${nanoseconds / HOUR}h` : '';
  const minutes = nanoseconds >= MINUTE ? `${(nanoseconds / MINUTE) % 60n}m` : '';
  return `${hours}${minutes}${decimal(nanoseconds % MINUTE, SECOND)}s`;
}
