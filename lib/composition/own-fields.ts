// Fields of a resource that depend on the resource itself, as it was last seen.
import { fallback, isPresent, orElse } from '../expr/absence';
import { first } from '../expr/collections';
import { json } from '../expr/documents';
import { expr, isPlainObject, toNode } from '../expr/facade';
import { field } from '../expr/field';
import { and, condition, eq, ne, not, or, when } from '../expr/logic';
import type { Node, ObjectNode } from '../expr/node';
import { at } from '../expr/positions';
import { startsWith } from '../expr/strings';
import type { Expr, Operand } from '../expr/types';
import type { FieldPath } from '../kubernetes/field-path';
import { own } from './model';
import { withField } from './patch';
import { OWN_STATE } from './stored/headings';

/** A field of the resource that is being printed, as it was last seen. It is absent before the resource exists. */
const lastSeen = (path: readonly string[]): Expr<unknown> =>
  expr({ ...own(OWN_STATE), path: [OWN_STATE, ...path], absence: 'optional', shape: undefined });

const fieldAt = (node: Node, path: readonly string[]): Node => path.reduce(field, node);

function choose(test: Operand<boolean>, then: Node, otherwise: Node): Node {
  return { kind: 'when', test: condition(test), then, otherwise };
}

function leavesOf(value: unknown, path: readonly string[]): [readonly string[], unknown][] {
  if (!isPlainObject(value)) return value === undefined ? [] : [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
}

/** Gives fields other values until the provider first reports on the resource. They never come back. */
export function withFirstValues(body: ObjectNode, values: unknown): ObjectNode {
  const leaves = leavesOf(values, ['spec', 'forProvider']);
  const isUnreported = and(
    not(isPresent(lastSeen(['status', 'atProvider', 'id']))),
    ...leaves.map(([path, value]) => eq(lastSeen(path), value)),
  );
  const isFirst = or(not(isPresent(lastSeen(['metadata']))), isUnreported);
  return leaves.reduce(
    (tree, [path, value]) => withField(tree, path, choose(isFirst, toNode(value), fieldAt(tree, path))),
    body,
  );
}

/** A value of the same type that late initialisation never writes. */
function otherThan(pinned: Expr<unknown>): Expr<unknown> {
  const text = json(orElse(pinned, ''));
  const opens = (...starts: string[]) => or(...starts.map((start) => startsWith(text, start)));
  return when(opens('"'), '', when(opens('['), [], when(opens('t', 'f'), false, -1)));
}

/**
 * Removes fields that the provider has written into `spec.forProvider`. An apply removes only what it owns, and it takes a
 * field from another owner only by changing it. So one pass writes another value, on which the provider may not act,
 * and the next leaves the field out.
 */
export function withoutPinned(body: ObjectNode, paths: readonly string[]): ObjectNode {
  const fields = paths
    .map((path) => ['spec', 'forProvider', ...path.split('.')])
    .filter((path) => !isWritten(fieldAt(body, path)))
    .map((path) => {
      const [pinned, other] = [lastSeen(path), otherThan(lastSeen(path))];
      return { path, other: toNode(other), isPinned: and(isPresent(pinned), ne(pinned, other)) };
    });
  if (fields.length === 0) return body;

  let tree = body;
  for (const { path, other, isPinned } of fields) {
    const [top, rest] = [path.slice(0, 3), path.slice(3)];
    const usual = fieldAt(tree, top);
    tree = withField(tree, top, choose(isPinned, withField(usual, rest, other), usual));
  }
  const policies = ['spec', 'managementPolicies'];
  const isTaking = or(...fields.map(({ isPinned }) => isPinned));
  return withField(tree, policies, choose(isTaking, toNode(['Observe']), fieldAt(tree, policies)));
}

function isWritten(node: Node): boolean {
  return node.kind === 'when' ? isWritten(node.then) || isWritten(node.otherwise) : node.kind !== 'absent';
}

/** Gives a field the value that it was last written with, where the manifest spells out the way to it. */
export function withCreatedValue<T extends Node>(tree: T, path: FieldPath, writtenAt: readonly string[]): T {
  const visit = (node: Node, [key, ...rest]: FieldPath, seen: Node): Node => {
    if (key === undefined) return fallback(seen, node);
    if (node.kind === 'object' && typeof key === 'string') {
      const child = node.fields.get(key);
      const next = child && visit(child, rest, field(seen, key));
      return next && next !== child ? withField(node, [key], next) : node;
    }
    if (node.kind !== 'list' || typeof key !== 'number') return node;
    const item = node.items[key];
    const list = expr<unknown[]>(seen.kind === 'ref' ? { ...seen, shape: { type: 'array' } } : seen);
    const next = item && visit(item, rest, toNode(key === 0 ? first(list) : at(list, key)));
    return next && next !== item ? { ...node, items: node.items.with(key, next) } : node;
  };
  return visit(tree, path, toNode(lastSeen(writtenAt))) as T;
}
