import { basic, float, int64, typeOf, type Value } from '../../../go-template/engine/go/values';
import { own } from '../../../kubernetes/values';
import { explaining, Fatal } from '../responses';
import { converted } from './conversions';
import type { MatchTransform, MathTransform, Transform } from './input';
import { fromWire } from './paths';
import { firstMatch, transformedText } from './strings';

function math({ type, multiply = 1, clampMin = 0, clampMax = 0 }: MathTransform, input: Value): Value {
  const number = basic(input);
  if (typeof number !== 'number' && typeof number !== 'bigint') {
    throw new Fatal(`input is required to be a number for math transformer, got ${typeOf(input)}`);
  }
  if (type === 'Multiply')
    return typeof number === 'number' ? float(number * multiply) : int64(number * BigInt(multiply));
  const whole = Math.trunc(Number(number));
  if (type === 'ClampMin') return whole < clampMin ? clampMin : input;
  return whole > clampMax ? clampMax : input;
}

function match({ patterns, fallbackTo, fallbackValue }: MatchTransform, input: Value): Value {
  const found = patterns.find(({ type, literal, regexp = '' }, index) =>
    explaining(`cannot match pattern at index ${index}`, () => {
      if (!type) throw new Fatal("unsupported pattern type ''");
      if (typeof input !== 'string') throw new Fatal(`unsupported input type '${typeOf(input)}'`);
      return type === 'literal' ? input === literal : firstMatch(regexp, input) !== undefined;
    }),
  );
  if (found) return fromWire(found.result ?? null);
  if (fallbackTo !== 'Input') return fromWire(fallbackValue ?? null);
  if ((fallbackValue ?? null) !== null)
    throw new Fatal('cannot set both a fallback value and the fallback to input flag');
  return input;
}

function applied(transform: Transform, input: Value): Value {
  switch (transform.type) {
    case 'math':
      return math(transform.math, input);
    case 'match':
      return match(transform.match, input);
    case 'string':
      return transformedText(transform.string, input);
    case 'convert':
      return converted(input, transform.convert.toType, transform.convert.format);
    case 'map': {
      if (typeof input !== 'string') throw new Fatal(`type ${typeOf(input)} is not supported for map transform`);
      const value = own(transform.map, input);
      if (value === undefined) throw new Fatal(`key ${input} is not found in map`);
      if (value === null) throw new Fatal(`value for key ${input} is not valid JSON`);
      return fromWire(value);
    }
  }
}

export function transformed(transforms: readonly Transform[], input: Value): Value {
  return transforms.reduce((value, transform, index) => {
    const context = `transform at index ${index} returned error: ${transform.type} transform could not resolve`;
    return explaining(context, () => applied(transform, value));
  }, input);
}
