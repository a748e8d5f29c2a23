import { built, expr, toNode } from './facade';
import { typed } from './field';
import { describe } from './inspect';
import { shapeOf } from './shape';
import { call, invalid, negate, type Node } from './node';
import type { Built, Expr, Input, Operand, Resolved, Value } from './types';

type Bool = Operand<boolean>;

/** A value that decides something. */
export function condition(value: unknown): Node {
  if (value === undefined) return invalid('a condition is undefined. Give true, false or a boolean expression.');
  return typed(toNode(value), 'a condition', 'boolean');
}

/** Whether two values are the same, at any depth. An absent value equals no present one. */
export function eq<T>(left: Value<T>, right: NoInfer<Input<T | undefined>>): Expr<boolean> {
  return expr(call('eq', toNode(left), toNode(right)));
}

/** The opposite of `eq`. */
export function ne<T>(left: Value<T>, right: NoInfer<Input<T | undefined>>): Expr<boolean> {
  return not(eq(left, right));
}

/** Whether all of the conditions are true. Those after a false one are not read, so nothing waits for them. */
export function and(...conditions: Bool[]): Expr<boolean> {
  return expr(call('and', ...conditions.map(condition)));
}

/** Whether any of the conditions is true. Those after a true one are not read, so nothing waits for them. */
export function or(...conditions: Bool[]): Expr<boolean> {
  return expr(call('or', ...conditions.map(condition)));
}

/** Whether the condition is false. */
export function not(value: Bool): Expr<boolean> {
  return expr(negate(condition(value)));
}

/**
 * Gives `then` if the test is true, and `otherwise` if not. Without `otherwise` the result is optional, so a false test
 * leaves the field or list item out.
 */
export function when<const A, const B = undefined>(
  test: Bool,
  then: A,
  otherwise?: B,
): NoInfer<Built<Resolved<A | B>>> {
  return built({ kind: 'when', test: condition(test), then: toNode(then), otherwise: toNode(otherwise) });
}

/** Picks the entry of `arms` that an enum's value names. Every value of the enum needs an entry. */
export function match<K extends string | number, const Arms extends Readonly<Record<K, unknown>>>(
  value: Value<K>,
  arms: Arms & { readonly [Key in keyof Arms]: Key extends K | `${K}` ? unknown : never },
): NoInfer<Built<Resolved<Arms[keyof Arms]>>> {
  const on = typed(toNode(value), 'matched', 'string', 'integer');
  const nodes = new Map(Object.entries(arms).map(([name, arm]) => [name, toNode(arm)]));
  const missing = (shapeOf(on)?.enum ?? []).map(String).filter((name) => !nodes.has(name));
  if (missing.length > 0 || nodes.size === 0) {
    return built(
      invalid(
        `match() on ${describe(on)} has no arm for ${missing.join(', ') || 'any value'}. ` +
          'Give it an entry for each value.',
      ),
    );
  }
  return built({ kind: 'match', on, arms: nodes });
}
