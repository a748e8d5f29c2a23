import { expr, toNode } from './facade';
import { typed } from './field';
import { call, type Fn, invalid, literalNumber, type Node } from './node';
import type { Expr, Operand } from './types';

type Int = Operand<number>;

/** A whole number that has limits. One that is not fixed is checked when Crossplane runs. */
export function wholeNumber(value: Int, role: string, least = -Infinity, most = Infinity): Node {
  const node = typed(toNode(value), role, 'integer');
  const fixed = literalNumber(node);
  if (fixed === undefined || (fixed >= least && fixed <= most)) return node;
  return invalid(`${role} is ${fixed}. Give a whole number from ${least} to ${most}.`);
}

function arithmetic(fn: Fn, operands: readonly Int[]): Expr<number> {
  if ((fn === 'divide' || fn === 'modulo') && operands[1] === 0) {
    return expr(invalid(`${fn}() got the divisor 0. Give another number.`));
  }
  const role = `given to ${fn}(), which works on whole numbers such as z.int()`;
  return expr(call(fn, ...operands.map((operand) => typed(toNode(operand), role, 'integer'))));
}

/** The sum of whole numbers. */
export function add(first: Int, second: Int, ...more: Int[]): Expr<number> {
  return arithmetic('add', [first, second, ...more]);
}

/** The difference of two whole numbers. */
export function subtract(from: Int, amount: Int): Expr<number> {
  return arithmetic('subtract', [from, amount]);
}

/** The product of whole numbers. */
export function multiply(first: Int, second: Int, ...more: Int[]): Expr<number> {
  return arithmetic('multiply', [first, second, ...more]);
}

/** The quotient of two whole numbers, rounded towards zero. */
export function divide(dividend: Int, divisor: Int): Expr<number> {
  return arithmetic('divide', [dividend, divisor]);
}

/** The remainder of `divide`. */
export function modulo(dividend: Int, divisor: Int): Expr<number> {
  return arithmetic('modulo', [dividend, divisor]);
}

/** The least of whole numbers. */
export function min(first: Int, second: Int, ...more: Int[]): Expr<number> {
  return arithmetic('min', [first, second, ...more]);
}

/** The greatest of whole numbers. */
export function max(first: Int, second: Int, ...more: Int[]): Expr<number> {
  return arithmetic('max', [first, second, ...more]);
}

function compare(fn: Fn, ...operands: Operand<number>[]): Expr<boolean> {
  return expr(call(fn, ...operands.map((operand) => typed(toNode(operand), 'compared', 'integer', 'number'))));
}

/** `left < right` */
export function lt(left: Operand<number>, right: Operand<number>): Expr<boolean> {
  return compare('lt', left, right);
}

/** `left <= right` */
export function lte(left: Operand<number>, right: Operand<number>): Expr<boolean> {
  return compare('lte', left, right);
}

/** `left > right` */
export function gt(left: Operand<number>, right: Operand<number>): Expr<boolean> {
  return compare('gt', left, right);
}

/** `left >= right` */
export function gte(left: Operand<number>, right: Operand<number>): Expr<boolean> {
  return compare('gte', left, right);
}
