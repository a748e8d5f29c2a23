import { raise, TemplateRefusal } from '../session';
import { quote, SECOND } from './duration';

export interface Zone {
  /** Seconds east of UTC. */
  readonly offset: number;
  /** Empty for a bare offset, and missing where it is not known. */
  readonly name?: string;
}

export interface Instant {
  /** Nanoseconds since 1970. */
  readonly unix: bigint;
  readonly zone: Zone;
}

export const UTC: Zone = { offset: 0, name: 'UTC' };
export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

// The parts of Go's reference time. Splitting a layout on this leaves them at the odd indexes.
const PARTS =
  /(January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|002|0[1-6]|15|2006|__2|_2(?!006)|[1-5]|PM|pm|[-Z]07(?:0000|:00:00|00|:00)?|[.,](?:0+|9+)(?!\d))/;

const digits = (value: number | bigint, width = 2, fill = '0'): string =>
  value < 0 ? `-${digits(-value, width)}` : String(value).padStart(width, fill);

const nanosecondOf = (unix: bigint): bigint => ((unix % SECOND) + SECOND) % SECOND;
export const secondsOf = (unix: bigint): bigint => (unix - nanosecondOf(unix)) / SECOND;

/** A Date whose UTC fields show the instant's wall clock. */
export function wallClock({ unix, zone }: Instant): Date {
  const date = new Date((Number(secondsOf(unix)) + zone.offset) * 1000);
  if (Number.isNaN(date.getTime())) throw new TemplateRefusal('a date over 270,000 years away is not supported.');
  return date;
}

export function yearDay(date: Date): number {
  return (date.getTime() - new Date(date).setUTCMonth(0, 1)) / 86_400_000 + 1;
}

function formatOffset(part: string, offset: number): string {
  if (offset === 0 && part.startsWith('Z')) return 'Z';
  const size = Math.abs(offset);
  const fields = [size / 3600, (size / 60) % 60, size % 60].map((field) => digits(Math.floor(field)));
  return (offset < 0 ? '-' : '+') + part.slice(1).replace(/\d\d/g, () => fields.shift() ?? '');
}

export function formatTime(instant: Instant, layout: string): string {
  const date = wallClock(instant);
  const { offset, name } = instant.zone;
  const [year, month, day, hour] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate(), date.getUTCHours()];
  const numbers = [
    month + 1,
    day,
    hour % 12 || 12,
    date.getUTCMinutes(),
    date.getUTCSeconds(),
    Math.max(year, 0) % 100,
  ];
  const fixed: Record<string, string | undefined> = {
    January: MONTHS[month],
    Jan: MONTHS[month]?.slice(0, 3),
    Monday: DAYS[date.getUTCDay()],
    Mon: DAYS[date.getUTCDay()]?.slice(0, 3),
    MST: name === '' ? formatOffset('-0700', offset) : name,
    PM: hour < 12 ? 'AM' : 'PM',
    pm: hour < 12 ? 'am' : 'pm',
    2006: digits(year, 4),
    15: digits(hour),
    _2: digits(day, 2, ' '),
    __2: digits(yearDay(date), 3, ' '),
    '002': digits(yearDay(date), 3),
  };
  const expand = (part: string): string => {
    if (/^[-Z]/.test(part)) return formatOffset(part, offset);
    if (/^[.,]/.test(part)) {
      const fraction = part.charAt(0) + digits(nanosecondOf(instant.unix), 9).slice(0, part.length - 1);
      return part.endsWith('9') ? fraction.replace(/[.,]?0*$/, '') : fraction;
    }
    if (part === 'MST' && name === undefined) throw new TemplateRefusal("this time zone's abbreviation is not known.");
    return fixed[part] ?? digits(numbers[Number(part) - 1] ?? 0, part.length);
  };
  return layout
    .split(PARTS)
    .map((part, index) => (index % 2 ? expand(part) : part))
    .join('');
}

type Field = 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'yearDay';
const NUMERIC: Readonly<Record<string, [RegExp, Field, number, number] | undefined>> = {
  2006: [/^\d{4}/, 'year', 0, 9999],
  '06': [/^\d\d/, 'year', 0, 99],
  1: [/^\d\d?/, 'month', 1, 12],
  '01': [/^\d\d/, 'month', 1, 12],
  2: [/^\d\d?/, 'day', 0, 99],
  _2: [/^ ?\d\d?/, 'day', 0, 99],
  '02': [/^\d\d/, 'day', 0, 99],
  __2: [/^ {0,2}\d{1,3}/, 'yearDay', 0, 999],
  '002': [/^\d{3}/, 'yearDay', 0, 999],
  15: [/^\d\d?/, 'hour', 0, 23],
  3: [/^\d\d?/, 'hour', 0, 12],
  '03': [/^\d\d/, 'hour', 0, 12],
  4: [/^\d\d?/, 'minute', 0, 59],
  '04': [/^\d\d/, 'minute', 0, 59],
  5: [/^\d\d?/, 'second', 0, 59],
  '05': [/^\d\d/, 'second', 0, 59],
};

/** time.Parse, on a machine whose zone is UTC. */
export function parseTime(layout: string, text: string): Instant {
  const fields = { year: 0, month: 1, day: 1, hour: 0, minute: 0, second: 0, yearDay: 0 };
  let [rest, fraction, half, zone] = [text, '', '', UTC];
  const reject = (problem: string): never => raise(`parsing time ${quote(text)}${problem}`);
  const take = (part: string, expression: RegExp): string => {
    const found = expression.exec(rest)?.[0];
    if (found === undefined) return reject(` as ${quote(layout)}: cannot parse ${quote(rest)} as ${quote(part)}`);
    rest = rest.slice(found.length);
    return found;
  };
  const parts = layout.split(PARTS);
  for (const [index, part] of parts.entries()) {
    const numeric = NUMERIC[part];
    if (index % 2 === 0) {
      take(part, new RegExp(`^${part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/ +/g, '(?: +|$)')}`));
    } else if (numeric) {
      const [expression, field, least, most] = numeric;
      const value = Number(take(part, expression));
      if (value < least || value > most) reject(`: ${field} out of range`);
      fields[field] = part === '06' ? value + (value >= 69 ? 1900 : 2000) : value;
      if (field === 'second' && !/^[.,]/.test(parts[index + 2] ?? '')) fraction = take(part, /^([.,]\d+)?/);
    } else if (/^(Jan|Mon)/.test(part)) {
      const names = (part.startsWith('J') ? MONTHS : DAYS).map((name) => (part.length > 3 ? name : name.slice(0, 3)));
      const found = take(part, new RegExp(`^(${names.join('|')})`, 'i')).toLowerCase();
      if (part.startsWith('J')) fields.month = names.findIndex((name) => name.toLowerCase() === found) + 1;
    } else if (/^pm$/i.test(part)) half = take(part, part === 'PM' ? /^[AP]M/ : /^[ap]m/).toLowerCase();
    else if (part === 'MST') zone = { ...zone, name: take(part, /^([A-Z]{3,4}T|[A-Z]{3})/) };
    else if (/^[.,]/.test(part)) {
      fraction = take(part, part.endsWith('9') ? /^([.,]\d+)?/ : new RegExp(`^[.,]\\d{${part.length - 1}}`));
    } else {
      const shape = `[+-]${part.slice(1).replace(/\d/g, '\\d')}`;
      const found = take(part, new RegExp(part.startsWith('Z') ? `^(Z|${shape})` : `^${shape}`));
      const size = (found.match(/\d\d/g) ?? []).reduce((sum, field, i) => sum + Number(field) * 60 ** (2 - i), 0);
      zone = size === 0 ? UTC : { offset: found.startsWith('-') ? -size : size, name: '' };
    }
  }
  if (rest) reject(`: extra text: ${quote(rest)}`);
  if (half) fields.hour = half === 'pm' ? (fields.hour % 12) + 12 : fields.hour === 12 ? 0 : fields.hour;
  const date = new Date(0);
  date.setUTCFullYear(fields.year, fields.yearDay ? 0 : fields.month - 1, fields.yearDay || fields.day);
  if (!fields.yearDay && date.getUTCDate() !== fields.day) reject(': day out of range');
  const seconds = date.setUTCHours(fields.hour, fields.minute, fields.second) / 1000 - zone.offset;
  return { unix: BigInt(seconds) * SECOND + BigInt(fraction.slice(1, 10).padEnd(9, '0')), zone };
}
