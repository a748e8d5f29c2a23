import { built, expr, toNode } from './facade';
import { narrow, asOptional } from './field';
import { absenceOf, describe, freeRefs } from './inspect';
import { call, invalid, type Node } from './node';
import { shapeOf } from './shape';
import type { Built, Expr, Resolved, Value } from './types';

export function fallback(value: Node, otherwise: Node): Node {
  const soft = asOptional(value);
  if (absenceOf(soft) === 'never') return soft;
  if (soft.kind === 'absent') return otherwise;
  return { ...call('orElse', soft, otherwise), absence: absenceOf(otherwise) };
}

/** The value, or a fallback where it is absent. `0`, `false` and `""` are not absent. */
export function orElse<T, const F>(value: Value<T>, otherwise: F): Expr<NonNullable<T> | Resolved<F>> {
  return expr(fallback(toNode(value), toNode(otherwise)));
}

/** Whether an optional value is there. */
export function isPresent(value: Value<unknown>): Expr<boolean> {
  return expr(call('isPresent', asOptional(toNode(value))));
}

/** Builds something from an optional value where it is there. Otherwise the result is absent, or `otherwise`. */
export function ifPresent<T, const A, const B = undefined>(
  value: Value<T>,
  then: (value: Expr<NonNullable<T>>) => A,
  otherwise?: B,
): NoInfer<Built<Resolved<A | B>>> {
  const soft = asOptional(toNode(value));
  const present = expr<NonNullable<T>>(narrow(soft));
  // The callback is free to ignore its parameter.
  toNode(present);
  return built({
    kind: 'when',
    test: call('isPresent', soft),
    then: toNode(then(present)),
    otherwise: toNode(otherwise),
  });
}

/** Reads an observed field that may never appear. It waits for the resource, but not for the field. */
export function optional<T>(value: Value<T>): Expr<T | undefined> {
  return expr(asOptional(toNode(value)));
}

/** Makes whatever uses an optional value wait until it is there. A resource that exists stays as it is meanwhile. */
export function waitFor<T>(value: Value<T>): Expr<NonNullable<T>> {
  const node = toNode(value);
  if (absenceOf(node) === 'never' || !readsGivenObject(node)) return expr(awaited(node));
  return expr(
    invalid(
      `waitFor() cannot take ${describe(node)}, since nothing can wait inside a readiness rule or a search's select. ` +
        "Use orElse(), or give waitFor() a part of the search's result.",
    ),
  );
}

/**
 * Lets you use an optional value as a required one, where it is known to be there: in a resource whose `when` has
 * `isPresent(value)`, or in a branch that this test leads to. Anywhere else it is an error at synth.
 */
export function present<T>(value: Value<T>): Expr<NonNullable<T>> {
  const given = toNode(value);
  if (absenceOf(given) === 'never') return expr(given);
  // It never has to wait. But what may wait is not worked out ahead of the condition, as a name otherwise is.
  const node = readsGivenObject(given) ? call('require', asOptional(given)) : awaited(given);
  return expr(node.kind === 'ref' || node.kind === 'call' ? { ...node, presumes: given } : node);
}

function awaited(node: Node): Node {
  if (absenceOf(node) === 'never') return node;
  if (node.kind === 'ref' && ['xr', 'input'].includes(node.root.kind)) return { ...node, absence: 'waits' };
  return { ...call('waitFor', asOptional(node)), shape: shapeOf(node) };
}

/** Whether a tree reads the parameter of a readiness rule or of a search's `select`. */
function readsGivenObject(node: Node): boolean {
  return freeRefs(node).some(
    ({ root }) => root.kind === 'item' && (typeof root.list === 'string' || readsGivenObject(root.list)),
  );
}
