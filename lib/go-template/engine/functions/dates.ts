import { cachedByText } from '../cache';
import { formatDuration, HOUR, MINUTE, parseDuration, SECOND } from '../go/duration';
import { fn, type FunctionTable } from '../go/signature';
import { saturate, Time, ZERO_TIME } from '../go/time';
import { formatTime, secondsOf, UTC, wallClock, type Zone } from '../go/time-layout';
import { typeOf, type Value } from '../go/values';
import { orElse, session } from '../session';
import { parseDecimal, toInteger } from './maths';

const now = (): bigint => BigInt(session.now.getTime()) * 1_000_000n;
const isTime = (value: Value): value is Time => typeOf(value) === 'time.Time';

/** Anything but a time or an integer means now, a date in a string included. */
function instant(value: Value): bigint {
  return isTime(value) ? value.unix : /^int(64)?$/.test(typeOf(value)) ? toInteger(value) * SECOND : now();
}

const zoneFormats = cachedByText(4096, (timeZone) => {
  const format = (locale: string, timeZoneName: 'longOffset' | 'short') =>
    new Intl.DateTimeFormat(locale, { timeZone, timeZoneName });
  try {
    // Intl ignores case, where Go looks for a file of that name.
    if (!/^[A-Z]/.test(timeZone) || timeZone === 'UTC') return [];
    return [format('en-US', 'longOffset'), format('en-US', 'short'), format('en-GB', 'short')];
  } catch {
    return [];
  }
});

/** An unknown zone is UTC, and so is Local in the function's container. */
function zoneAt(name: string, unix: bigint): Zone {
  const date = wallClock({ unix, zone: UTC });
  const [offset, ...names] = zoneFormats(name).map(
    (format) => format.formatToParts(date).find(({ type }) => type === 'timeZoneName')?.value ?? '',
  );
  if (offset === undefined) return UTC;
  const size = (offset.match(/\d+/g) ?? []).reduce((total, field, i) => total + Number(field) * 60 ** (2 - i), 0);
  return { offset: offset.includes('+') ? size : -size, name: names.find((short) => /^[A-Z]+$/.test(short)) };
}

function format(layout: string, value: Value, zone = 'UTC'): string {
  const unix = instant(value);
  return formatTime({ unix, zone: zoneAt(zone, unix) }, layout);
}

const modify = (span: string, time: Time): Time => new Time(time.unix + parseDuration(span), time.zone);

const ROUND_UNITS = Object.entries({ y: 8760n * HOUR, mo: 720n * HOUR, d: 24n * HOUR, h: HOUR, m: MINUTE, s: SECOND });

function durationRound(value: Value): string {
  let span = typeOf(value) === 'int64' ? toInteger(value) : 0n;
  if (typeof value === 'string') span = orElse(0n, () => parseDuration(value));
  if (isTime(value)) span = saturate(now() - value.unix);
  const size = span < 0n ? -span : span;
  const [name, unit] = ROUND_UNITS.find(([, length]) => size > length) ?? [];
  return name && unit ? `${size / unit}${name}` : '0s';
}

const dateInZone = fn(['string', 'any', 'string'], format);
const dateModify = fn(['string', 'time.Time'], (span, time) => orElse(time, () => modify(span, time)));
const mustDateModify = fn(['string', 'time.Time'], modify);

export const dates: FunctionTable = {
  now: fn([], () => new Time(now())),
  date: fn(['string', 'any'], format),
  dateInZone,
  date_in_zone: dateInZone,
  htmlDate: fn(['any'], (value) => format('2006-01-02', value)),
  htmlDateInZone: fn(['any', 'string'], (value, zone) => format('2006-01-02', value, zone)),
  dateModify,
  date_modify: dateModify,
  mustDateModify,
  must_date_modify: mustDateModify,
  toDate: fn(['string', 'string'], (layout, text) => orElse(new Time(ZERO_TIME), () => Time.parse(layout, text))),
  mustToDate: fn(['string', 'string'], (layout, text) => Time.parse(layout, text)),
  unixEpoch: fn(['time.Time'], (time) => String(secondsOf(time.unix))),
  ago: fn(['any'], (value) => formatDuration(saturate(secondsOf(now() - instant(value) + SECOND / 2n) * SECOND))),
  duration: fn(['any'], (value) => {
    const seconds = typeof value === 'string' ? parseDecimal(value) : typeOf(value) === 'int64' ? toInteger(value) : 0n;
    return formatDuration(BigInt.asIntN(64, seconds * SECOND));
  }),
  durationRound: fn(['any'], durationRound),
};
