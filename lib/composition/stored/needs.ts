// Format 1 of which inputs a resource remembers: those on the way that its evaluation takes. Its revision hashes them.
import { canBeLate, children, reads } from '../../expr/inspect';
import { argument, call, isCallOf, literal, negate, type Node, type Ref, type Root } from '../../expr/node';

/** A value that something cannot be rendered without, provided that the conditions on the way to it hold. */
export type Need = FieldNeed | ComputedNeed;

export interface FieldNeed {
  readonly ref: Ref;
  readonly guards: readonly Node[];
}

/** What `waitFor()` asks of a value that has to be worked out. It is never remembered, since the XR may go into it. */
export interface ComputedNeed {
  readonly value: Node;
  readonly isMet: Node;
  readonly guards: readonly Node[];
}

/** Follows the order of evaluation, so that nothing waits for a value in a branch that is not taken. */
export function needsOf(node: Node, guards: readonly Node[] = [], items: readonly Root[] = []): Need[] {
  if (node.kind === 'ref') return canBeLate(node) ? [{ ref: node, guards }] : [];
  if (node.kind === 'each') {
    const ofBody = needsOf(node.body, guards, [...items, node.item]);
    const forEveryItem = (body: Node): Node => ({ ...node, op: 'every', body });
    return [...needsOf(node.list, guards, items), ...ofBody.map((need) => onItems(need, [node.item], forEveryItem))];
  }
  // A condition on a list's item cannot be tested before the loop. What it guards is always needed, unless that is
  // worked out from an item too.
  const needs = branchesOf(node).flatMap(([child, tests]) => {
    const excuses = tests.filter((test) => reads(test, ...items)).map(negate);
    const unlessExcused = (isMet: Node) => call('or', ...excuses, isMet);
    const outside = [...guards, ...tests.filter((test) => !reads(test, ...items))];
    return needsOf(child, outside, items).map((need) => onItems(need, items, unlessExcused));
  });
  if (!isCallOf(node, 'waitFor')) return needs;
  const value = argument(node, 0);
  return [...needs, { value, isMet: call('isPresent', value), guards }];
}

/** Changes the test of a need that reads one of some items. */
function onItems(need: Need, items: readonly Root[], change: (isMet: Node) => Node): Need {
  return 'isMet' in need && reads(need.isMet, ...items) ? { ...need, isMet: change(need.isMet) } : need;
}

/** A node's children, each with the tests that must hold for it to be evaluated. */
export function branchesOf(node: Node): (readonly [child: Node, tests: readonly Node[]])[] {
  if (node.kind === 'when') {
    return [
      [node.test, []],
      [node.then, [node.test]],
      [node.otherwise, [negate(node.test)]],
    ];
  }
  if (node.kind === 'match') {
    const name = call('format', node.on);
    return [[node.on, []], ...[...node.arms].map(([key, arm]) => [arm, [call('eq', name, literal(key))]] as const)];
  }
  if (node.kind === 'call' && node.fn === 'orElse') {
    const value = argument(node, 0);
    return [
      [value, []],
      [argument(node, 1), [negate(call('isPresent', value))]],
    ];
  }
  if (node.kind === 'call' && (node.fn === 'and' || node.fn === 'or')) {
    const passed = node.fn === 'and' ? node.args : node.args.map(negate);
    return node.args.map((arg, index) => [arg, passed.slice(0, index)]);
  }
  return children(node).map((child) => [child, []]);
}
