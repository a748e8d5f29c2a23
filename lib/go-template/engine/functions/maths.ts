import { show } from '../go/fmt';
import { fn, type FunctionTable, variadic } from '../go/signature';
import { fitsInt64, formatFloat, parseFloat64, parseIntegerLiteral, shortestDecimal } from '../go/strconv';
import { basic, float, int64, type List, Scalar, typed, type Value } from '../go/values';
import { raise, spend } from '../session';

const LEAST = -(1n << 63n);

/** The value as the cast package sees it, which knows no named type but the calendar's. */
const castable = (value: Value): Value =>
  value instanceof Scalar && !/^(u?int|time\.(Month|Weekday))/.test(value.type) ? null : basic(value);

/** Whatever cannot be read as an integer is 0, with no error. */
export function toInteger(value: Value): bigint {
  const plain = castable(value);
  if (typeof plain === 'bigint') return BigInt.asIntN(64, plain);
  // Out of range, the result depends on the processor. This is amd64's.
  if (typeof plain === 'number') return Math.abs(plain) < 2 ** 63 ? BigInt(Math.trunc(plain)) : LEAST;
  if (typeof plain !== 'string') return plain === true ? 1n : 0n;
  const parsed = parseIntegerLiteral(plain.replace(/\.0+$/, '')) ?? 0n;
  return fitsInt64(parsed) ? parsed : 0n;
}

function toReal(value: Value): number {
  const plain = castable(value);
  if (typeof plain === 'string') return parseFloat64(plain) ?? 0;
  return typeof plain === 'object' || plain === undefined ? 0 : Number(plain);
}

/** strconv.ParseInt with its error dropped: 0 for bad syntax, and the nearest int64 for a number too large. */
export function parseDecimal(text: string): bigint {
  const value = /^[+-]?\d+$/.test(text) ? BigInt(text) : 0n;
  return fitsInt64(value) ? value : value < 0 ? LEAST : -LEAST - 1n;
}

/** An exact decimal, as numerator and a power of ten beneath it. */
type Decimal = readonly [units: bigint, places: number];

function toDecimal(value: Value): Decimal {
  const real = toReal(value);
  if (!Number.isFinite(real)) raise(`Cannot create a Decimal from ${formatFloat(real)}`);
  const { digits, point } = shortestDecimal(Math.abs(real));
  const units = BigInt(digits.padEnd(point, '0'));
  return [real < 0 ? -units : units, Math.max(digits.length - point, 0)];
}

const scale = (places: number): bigint => 10n ** BigInt(places);
const sum = ([a, p]: Decimal, [b, q]: Decimal): Decimal => [a * scale(q) + b * scale(p), p + q];

/** To 16 places, halves away from zero. */
function quotient([a, p]: Decimal, [b, q]: Decimal): Decimal {
  if (b === 0n) raise('decimal division by 0');
  const doubled = (2n * a * scale(q + 16)) / (b * scale(p));
  return [(doubled + (doubled < 0n ? -1n : 1n)) / 2n, 16];
}

// sprig does this arithmetic in decimal, so 0.1 + 0.2 is 0.3.
function decimally(first: Value, others: readonly Value[], operate: (a: Decimal, b: Decimal) => Decimal): Value {
  const [units, places] = others.reduce<Decimal>((total, other) => operate(total, toDecimal(other)), toDecimal(first));
  return float(Number(`${units}e-${places}`));
}

const fold = (operate: (a: bigint, b: bigint) => bigint) =>
  variadic(['any'], 'any', (...values) => int64(values.map(toInteger).reduce(operate)));

const divisor = (value: Value): bigint => toInteger(value) || raise('runtime error: integer divide by zero');

function steps(start: bigint, stop: bigint, step: bigint): List {
  const items: List = [];
  if (step !== 0n && stop > start === step > 0n) spend(Math.abs(Number((stop - start) / step)));
  for (let item = start; step > 0n ? item < stop : step < 0n && item > stop; item += step) items.push(item);
  return typed('[]int', items);
}

function sequence(...bounds: bigint[]): string {
  const end = bounds.at(-1);
  if (end === undefined || bounds.length > 3) return '';
  const [start = 1n, step] = bounds.slice(0, -1);
  const direction = end < start ? -1n : 1n;
  return steps(start, end + direction, step ?? direction)
    .map(show)
    .join(' ');
}

const max = fold((a, b) => (b > a ? b : a));

export const maths: FunctionTable = {
  int: fn(['any'], toInteger),
  int64: fn(['any'], (value) => int64(toInteger(value))),
  float64: fn(['any'], (value) => float(toReal(value))),
  atoi: fn(['string'], parseDecimal),
  toDecimal: fn(['any'], (value) => {
    const parsed = /^[+-]?[0-7]+$/.test(show(value)) && parseIntegerLiteral(show(value).replace(/^[+-]?/, '$&0o'));
    return parsed && fitsInt64(parsed) ? int64(parsed) : 0;
  }),
  add: variadic([], 'any', (...values) => int64(values.reduce<bigint>((total, value) => total + toInteger(value), 0n))),
  add1: fn(['any'], (value) => int64(toInteger(value) + 1n)),
  sub: fn(['any', 'any'], (a, b) => int64(toInteger(a) - toInteger(b))),
  mul: fold((a, b) => a * b),
  div: fn(['any', 'any'], (a, b) => int64(toInteger(a) / divisor(b))),
  mod: fn(['any', 'any'], (a, b) => int64(toInteger(a) % divisor(b))),
  max,
  biggest: max,
  min: fold((a, b) => (b < a ? b : a)),
  addf: variadic([], 'any', (...values) => decimally(0, values, sum)),
  add1f: fn(['any'], (value) => decimally(value, [1], sum)),
  subf: variadic(['any'], 'any', (first, ...others) => decimally(first, others, (a, [b, q]) => sum(a, [-b, q]))),
  mulf: variadic(['any'], 'any', (first, ...others) => decimally(first, others, ([a, p], [b, q]) => [a * b, p + q])),
  divf: variadic(['any'], 'any', (first, ...others) => decimally(first, others, quotient)),
  maxf: variadic(['any'], 'any', (...values) => float(Math.max(...values.map(toReal)))),
  minf: variadic(['any'], 'any', (...values) => float(Math.min(...values.map(toReal)))),
  floor: fn(['any'], (value) => float(Math.floor(toReal(value)))),
  ceil: fn(['any'], (value) => float(Math.ceil(toReal(value)))),
  round: variadic(['any', 'int'], 'float64', (value, places, threshold) => {
    const factor = places < 0 ? 1 / Number(`1e${-places}`) : Number(`1e${places}`);
    const scaled = factor * toReal(value);
    return float((scaled % 1 >= toReal(threshold ?? 0.5) ? Math.ceil(scaled) : Math.floor(scaled)) / factor);
  }),
  until: fn(['int'], (count) => steps(0n, count, count < 0 ? -1n : 1n)),
  untilStep: fn(['int', 'int', 'int'], steps),
  seq: variadic([], 'int', sequence),
};
