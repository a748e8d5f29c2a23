import { expr, toNode } from './facade';
import { typed } from './field';
import { IPV4_RANGE, NO_IPV6, NO_RANGE } from './functions/networks';
import { call, invalid, literalNumber, literalText, type NetworkFn, type Node } from './node';
import { wholeNumber } from './numbers';
import type { Expr, Operand } from './types';

/** A range, and the most bits that it can leave for subnets and hosts. */
function rangeOf(fn: NetworkFn, cidr: Operand<string>): { range: Node; freeBits: number } {
  const range = typed(toNode(cidr), `the range of ${fn}()`, 'string');
  const fixed = literalText(range);
  if (fixed === undefined) return { range, freeBits: 32 };
  if (new RegExp(IPV4_RANGE).test(fixed)) return { range, freeBits: 32 - Number(fixed.split('/')[1]) };
  const problem = fixed.includes(':') ? NO_IPV6 : NO_RANGE;
  return { range: invalid(`${fn}() ${problem}. It got ${JSON.stringify(fixed)}.`), freeBits: 32 };
}

/**
 * One of the equal parts of an IPv4 range, as Terraform's `cidrsubnet` gives it: `cidrSubnet('10.0.0.0/16', 8, 2)` is
 * `10.0.2.0/24`. A part that does not exist fails the pass.
 *
 * @param newBits - How much longer the part's prefix is. There are 2 to the power of `newBits` parts.
 * @param number - Which part, from 0.
 */
export function cidrSubnet(cidr: Operand<string>, newBits: Operand<number>, number: Operand<number>): Expr<string> {
  const { range, freeBits } = rangeOf('cidrSubnet', cidr);
  const bits = wholeNumber(newBits, 'newBits of cidrSubnet()', 0, freeBits);
  const last = 2 ** (literalNumber(bits) ?? freeBits) - 1;
  return expr(call('cidrSubnet', range, bits, wholeNumber(number, 'the number of cidrSubnet()', 0, last)));
}

/**
 * One address of an IPv4 range, as Terraform's `cidrhost` gives it: `cidrHost('10.0.0.0/24', 5)` is `10.0.0.5`, and -1
 * is the last. An address outside the range fails the pass.
 */
export function cidrHost(cidr: Operand<string>, number: Operand<number>): Expr<string> {
  const { range, freeBits } = rangeOf('cidrHost', cidr);
  const count = 2 ** freeBits;
  return expr(call('cidrHost', range, wholeNumber(number, 'the number of cidrHost()', -count, count - 1)));
}
