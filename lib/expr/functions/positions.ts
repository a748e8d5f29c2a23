import { apply, type Code, dict } from '../../go-template/tree';
import { argument, type Call, type Node, type PositionFn } from '../node';
import { checkedCollection, checkedCount, checkedInteger } from './arguments';
import { type FunctionDescription, templateOnly, type Lowering } from './description';

export const LONGEST_RANGE = 1000;

/** A position counted from the start, where a negative one counts from the end. It may be outside the list. */
function fromStart(lowering: Lowering, list: Code, position: Node): Code {
  const given = checkedInteger(lowering, position);
  const fromEnd = apply('add', apply('len', list), given);
  if (given.kind === 'constant') return Number(given.value) < 0 ? fromEnd : given;
  return apply('ternary', fromEnd, given, apply('lt', given, 0));
}

/** The part of a list that a call's second and third arguments bound. sprig's slice fails on a bound outside the list. */
export function sliced(lowering: Lowering, list: Code, { args }: Call): Code {
  const [start, end] = args.slice(1).map((bound) => {
    return lowering.declare(apply('min', apply('len', list), apply('max', 0, fromStart(lowering, list, bound))));
  });
  const bounds = start && end ? [start, apply('max', start, end)] : [start ?? 0];
  // The slice of an empty list is nil.
  return apply('default', apply('list'), apply('slice', list, ...bounds));
}

const listOf = (lowering: Lowering, call: Call) => checkedCollection(lowering, argument(call, 0), 'list');

export const POSITION_FUNCTIONS: Readonly<Record<PositionFn, FunctionDescription>> = {
  at: templateOnly('varies', (lowering, call) => {
    const list = listOf(lowering, call);
    const counted = fromStart(lowering, list, argument(call, 1));
    const position = counted.kind === 'constant' ? counted : lowering.declare(counted);
    const result = lowering.declare(null);
    const isInside = apply('and', apply('ge', position, 0), apply('lt', position, apply('len', list)));
    lowering.out.if(isInside, () => lowering.out.assign(result, apply('index', list, position)));
    return result;
  }),
  slice: templateOnly('array', (lowering, call) => sliced(lowering, listOf(lowering, call), call)),
  range: templateOnly('array', (lowering, call) =>
    apply('until', apply('int', checkedCount(lowering, argument(call, 0), 'range() takes a count', LONGEST_RANGE))),
  ),
  indexed: templateOnly('array', (lowering, call) => {
    const list = listOf(lowering, call);
    const result = lowering.declare(apply('list'));
    const [index, value] = [lowering.reserve('index'), lowering.reserve('item')];
    lowering.out.range([index, value], list, () =>
      lowering.out.assign(result, apply('append', result, dict({ index, value }))),
    );
    return result;
  }),
};
