import { toNode } from '../expr/facade';
import { describe, findNode } from '../expr/inspect';
import type { Node } from '../expr/node';

/** cdk8s would write an expression out as if it were a value. `why` ends the sentence "… is an expression, which". */
export function refuseExpressions(value: unknown, where: string, why: string): void {
  const computed = findNode(
    toNode(value),
    ({ kind }) => !['literal', 'absent', 'list', 'object', 'invalid'].includes(kind),
  );
  if (computed) throw new Error(`${where}: ${describe(computed)} is an expression, which ${why}`);
}

/** The value of a tree that has no expression in it. */
export function plainValue(node: Node): unknown {
  if (node.kind === 'literal') return node.value;
  if (node.kind === 'list') return node.items.map(plainValue);
  if (node.kind === 'object')
    return Object.fromEntries([...node.fields].map(([key, value]) => [key, plainValue(value)]));
  if (node.kind === 'absent') return undefined;
  throw new Error(`${describe(node)} has no value at synth`);
}
