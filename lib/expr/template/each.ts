import { apply, type Argument, type Code, dict, isNil, negated } from '../../go-template/tree';
import { field } from '../field';
import type { Lowering } from '../functions/description';
import type { Each } from '../node';

const START: Readonly<Record<Each['op'], Argument>> = {
  map: apply('list'),
  filter: apply('list'),
  toMap: dict(),
  some: false,
  every: true,
  find: null,
};

/** An operation over a list's items, as a loop that fills a variable. */
export function lowerEach(lowering: Lowering, { op, list, item, body }: Each): Code {
  const { out } = lowering;
  const result = lowering.declare(START[op]);
  const assignIf = (test: Code, value: Argument) => out.if(test, () => out.assign(result, value));
  const rounds: Readonly<Record<Each['op'], (current: Code) => void>> = {
    map: () => lowering.withPresent(body, (value) => out.assign(result, apply('append', result, value))),
    toMap: () =>
      lowering.withPresent(field(body, 'value'), (value) => out.set(result, lowering.lower(field(body, 'key')), value)),
    filter: (current) => assignIf(lowering.lower(body), apply('append', result, current)),
    find: (current) => assignIf(apply('and', isNil(result), lowering.lower(body)), current),
    some: () => assignIf(lowering.lower(body), true),
    every: () => assignIf(negated(lowering.lower(body)), false),
  };
  lowering.range(list, item, rounds[op]);
  return result;
}
