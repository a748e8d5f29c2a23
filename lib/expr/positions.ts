import { INDEX, type ItemOf, type List } from './collections';
import { expr, toNode } from './facade';
import { LONGEST_RANGE } from './functions/positions';
import { call, type Node } from './node';
import { wholeNumber } from './numbers';
import { shapeOf } from './shape';
import type { Expr, Operand } from './types';

/** The item at a position, if there is one. The first is at 0, and the last at -1. */
export function at<const L extends List>(list: L, position: Operand<number>): Expr<ItemOf<L> | undefined> {
  const source = toNode(list);
  const node = call('at', source, wholeNumber(position, 'the position of at()'));
  return expr({ ...node, absence: 'optional', shape: shapeOf(source)?.items });
}

/**
 * The items from `start` up to, but without, `end`. As in JavaScript, a negative position counts from the end, and one
 * outside the list stands for its nearer end.
 */
export function slice<const L extends List>(list: L, start: Operand<number>, end?: Operand<number>): Expr<ItemOf<L>[]> {
  const source = toNode(list);
  const shape = { type: 'array', items: shapeOf(source)?.items };
  return expr({ ...call('slice', source, ...bounds('slice', start, end)), shape });
}

export function bounds(fn: string, start: Operand<number>, end: Operand<number> | undefined): Node[] {
  return (end === undefined ? [start] : [start, end]).map((bound) => wholeNumber(bound, `a position of ${fn}()`));
}

/** The whole numbers from 0 up to, but without, `count`. A count below 0 or above 1,000 fails the pass. */
export function range(count: Operand<number>): Expr<number[]> {
  const node = call('range', wholeNumber(count, 'the count of range()', 0, LONGEST_RANGE));
  return expr({ ...node, shape: { type: 'array', items: INDEX } });
}
