import { formatDuration, SECOND } from './duration';
import { fn, type FunctionTable } from './signature';
import {
  DAYS,
  formatTime,
  type Instant,
  MONTHS,
  parseTime,
  secondsOf,
  UTC,
  wallClock,
  yearDay,
  type Zone,
} from './time-layout';
import { int64, Scalar, Struct, type Value } from './values';

declare module './signature' {
  interface Parameters {
    'time.Time': Time;
  }
}

export const RFC3339 = '2006-01-02T15:04:05Z07:00';
export const ZERO_TIME = -62_135_596_800n * SECOND;

export class Time extends Struct implements Instant {
  readonly type: string = 'time.Time';

  constructor(
    readonly unix: bigint,
    readonly zone: Zone = UTC,
  ) {
    super();
  }

  static parse(layout: string, text: string): Time {
    const { unix, zone } = parseTime(layout, text);
    return new Time(unix, zone);
  }

  text(): string {
    return formatTime(this, '2006-01-02 15:04:05.999999999 -0700 MST');
  }

  json(): Value {
    return formatTime(this, '2006-01-02T15:04:05.999999999Z07:00');
  }

  methods(): FunctionTable {
    const date = wallClock(this);
    const int = (value: number) => fn([], () => BigInt(value));
    const named = (type: string, value: number, name?: string) =>
      fn([], () => new Scalar(type, 'int', BigInt(value), name));
    return {
      String: fn([], () => this.text()),
      Format: fn(['string'], (layout) => formatTime(this, layout)),
      UTC: fn([], () => new Time(this.unix)),
      Local: fn([], () => new Time(this.unix)),
      IsZero: fn([], () => this.unix === ZERO_TIME),
      Unix: fn([], () => int64(secondsOf(this.unix))),
      UnixMilli: fn([], () => int64(secondsOf(this.unix * 1000n))),
      UnixMicro: fn([], () => int64(secondsOf(this.unix * 1_000_000n))),
      UnixNano: fn([], () => int64(this.unix)),
      Year: int(date.getUTCFullYear()),
      Month: named('time.Month', date.getUTCMonth() + 1, MONTHS[date.getUTCMonth()]),
      Weekday: named('time.Weekday', date.getUTCDay(), DAYS[date.getUTCDay()]),
      Day: int(date.getUTCDate()),
      YearDay: int(yearDay(date)),
      Hour: int(date.getUTCHours()),
      Minute: int(date.getUTCMinutes()),
      Second: int(date.getUTCSeconds()),
      Before: fn(['time.Time'], (other) => this.unix < other.unix),
      After: fn(['time.Time'], (other) => this.unix > other.unix),
      Equal: fn(['time.Time'], (other) => this.unix === other.unix),
      Sub: fn(['time.Time'], (other) => {
        const span = saturate(this.unix - other.unix);
        return new Scalar('time.Duration', 'int64', span, formatDuration(span));
      }),
      AddDate: fn(['int', 'int', 'int'], (years, months, days) => {
        const moved = new Date(date).setUTCFullYear(
          date.getUTCFullYear() + Number(years),
          date.getUTCMonth() + Number(months),
          date.getUTCDate() + Number(days),
        );
        return new Time(this.unix + BigInt(moved - date.getTime()) * 1_000_000n, this.zone);
      }),
    };
  }
}

/** A span too long for a time.Duration becomes the longest one. */
export function saturate(span: bigint): bigint {
  const most = (1n << 63n) - 1n;
  return span > most ? most : span < -most ? -most - 1n : span;
}
