// No schema describes observed state, and sprig takes any value for a number, so these check what a function is given.
import { apply, type Code, negated } from '../../go-template/tree';
import { absenceOf, describe } from '../inspect';
import type { Node } from '../node';
import type { Lowering } from './description';

/** A list or map that counts as empty where it is absent. */
export function orEmpty(lowering: Lowering, node: Node, empty: 'list' | 'dict'): Code {
  return absenceOf(node) === 'never' ? lowering.lower(node) : apply('default', apply(empty), lowering.lower(node));
}

/** The same, as code that can be read more than once. Anything else in its place fails the pass. */
export function checkedCollection(lowering: Lowering, node: Node, empty: 'list' | 'dict'): Code {
  const [type, kind, name] = empty === 'list' ? ['array', 'slice', 'list'] : ['object', 'map', 'map'];
  const value = lowering.once(node);
  if (lowering.shapeOf(node)?.type !== type) {
    const isOther = negated(apply('has', apply('kindOf', value), apply('list', kind, 'invalid')));
    lowering.failIf(isOther, `%s is not a ${name}.`, describe(node));
  }
  return absenceOf(node) === 'never' ? value : apply('default', apply(empty), value);
}

/** A whole number, as code that can be read more than once. Anything else in its place fails the pass. */
export function checkedInteger(lowering: Lowering, node: Node): Code {
  const value = lowering.once(node);
  if (lowering.shapeOf(node)?.type === 'integer') return value;
  const isWhole = apply('regexMatch', '^-?[0-9]+$', apply('toJson', value));
  lowering.failIf(negated(isWhole), '%s is not a whole number.', describe(node));
  return apply('int64', value);
}

/** A whole number from 0 to `most`. `taker` starts the sentence that gives the limits. */
export function checkedCount(lowering: Lowering, node: Node, taker: string, most: number): Code {
  const count = checkedInteger(lowering, node);
  if (count.kind === 'constant') return count;
  const isOutside = apply('or', apply('lt', count, 0), apply('gt', count, most));
  const shown = lowering.isSecret(node) ? 'out of range' : count;
  lowering.failIf(isOutside, `%s is %v, but ${taker} from 0 to ${most}.`, describe(node), shown);
  return count;
}
