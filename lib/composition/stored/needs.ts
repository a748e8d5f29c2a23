// Format 1 of which inputs a resource remembers: those on the way that its evaluation takes. Its revision hashes them.
import { canBeLate, children, freeRefs } from '../../expr/inspect';
import { argument, call, literal, negate, type Node, type Ref, type Root } from '../../expr/node';

/** A value that something cannot be rendered without, provided that the conditions on the way to it hold. */
export interface Need {
  readonly ref: Ref;
  readonly guards: readonly Node[];
}

/** Follows the order of evaluation, so that nothing waits for a value in a branch that is not taken. */
export function needsOf(node: Node, guards: readonly Node[] = [], items: readonly Root[] = []): Need[] {
  if (node.kind === 'ref') return canBeLate(node) ? [{ ref: node, guards }] : [];
  if (node.kind === 'each') {
    return [...needsOf(node.list, guards, items), ...needsOf(node.body, guards, [...items, node.item])];
  }
  // A condition on a list's item cannot be tested before the loop, so what it guards is always needed.
  const isTestable = (test: Node) => !freeRefs(test).some(({ root }) => items.includes(root));
  return branchesOf(node).flatMap(([child, tests]) => needsOf(child, [...guards, ...tests.filter(isTestable)], items));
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
