import { built, expr, toNode } from './facade';
import { narrow, asOptional } from './field';
import { absenceOf, describe } from './inspect';
import { call, invalid, type Node } from './node';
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

/** Makes whatever uses an optional field wait until it is there. */
export function waitFor<T>(value: Value<T>): Expr<NonNullable<T>> {
  const node = toNode(value);
  if (node.kind === 'invalid' || absenceOf(node) === 'never') return expr(node);
  if (node.kind === 'ref' && ['xr', 'input'].includes(node.root.kind)) return expr({ ...node, absence: 'waits' });
  return expr(
    invalid(`waitFor() takes a field of the XR, a resource or a look-up, but got ${describe(node)}. Use orElse().`),
  );
}
