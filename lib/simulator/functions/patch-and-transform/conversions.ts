import { decodeJson } from '../../../go-template/engine/go/json';
import { fitsInt64, formatFloat, parseFloat64 } from '../../../go-template/engine/go/strconv';
import { basic, float, int64, isDict, isList, typeOf, type Value } from '../../../go-template/engine/go/values';
import { orElse } from '../../../go-template/engine/session';
import { parseQuantity } from '../../../kubernetes/quantity';
import { Fatal } from '../responses';

const numberOf = (value: Value) => Number(basic(value));
const asFloat = (number: number | undefined) => (number === undefined ? undefined : float(number));

function parsedJson(text: Value, isWanted: (value: Value) => boolean): Value {
  const value = orElse<Value>(undefined, () => decodeJson(text as string));
  return value === null || isWanted(value) ? value : undefined;
}

/** By the two types and the format. Each gives undefined for text that it cannot read. */
const CONVERSIONS: Readonly<Record<string, (input: Value) => Value>> = {
  'string int64 none': (text) =>
    /^[+-]?\d+$/.test(text as string) && fitsInt64(BigInt(text as string)) ? int64(BigInt(text as string)) : undefined,
  'string bool none': (text) =>
    /^(1|t|T|TRUE|[tT]rue)$/.test(text as string) ||
    (/^(0|f|F|FALSE|[fF]alse)$/.test(text as string) ? false : undefined),
  'string float64 none': (text) => asFloat(parseFloat64(text as string)),
  'string float64 quantity': (text) => {
    const billionths = parseQuantity(text as string);
    return billionths === undefined ? undefined : float(Number(billionths) / 1e9);
  },
  'string object json': (text) => parsedJson(text, isDict),
  'string array json': (text) => parsedJson(text, isList),
  'int64 string none': (number) => (basic(number) as bigint).toString(),
  'int64 bool none': (number) => numberOf(number) === 1,
  'int64 float64 none': (number) => float(numberOf(number)),
  'bool string none': (flag) => (flag ? 'true' : 'false'),
  'bool int64 none': (flag) => (flag ? 1 : 0),
  'bool float64 none': (flag) => float(flag ? 1 : 0),
  'float64 string none': (number) => formatFloat(numberOf(number), 'f'),
  'float64 int64 none': (number) => Math.trunc(numberOf(number)),
  'float64 bool none': (number) => numberOf(number) === 1,
};

export function converted(input: Value, toType: string, format = 'none'): Value {
  const [from, to] = [typeOf(input), toType === 'int' ? 'int64' : toType];
  if (!['string', 'bool', 'int64', 'float64'].includes(from)) throw new Fatal(`invalid input type ${from}`);
  if (from === to) return input;
  const conversion = CONVERSIONS[`${from} ${to} ${format}`];
  if (!conversion) throw new Fatal(`conversion from ${from} to ${to} is not supported with format ${format}`);
  const output = conversion(input);
  if (output === undefined) throw new Fatal(`cannot read ${JSON.stringify(input)} as ${to}`);
  return output;
}
