import { type Absence, argument, isCallOf, literalText, type Node, type Ref, type Root } from './node';

export function children(node: Node): readonly Node[] {
  switch (node.kind) {
    case 'list':
      return node.items;
    case 'object':
      return [...node.fields.values()];
    case 'call':
      return node.args;
    case 'when':
      return [node.test, node.then, node.otherwise];
    case 'match':
      return [node.on, ...node.arms.values()];
    case 'each':
      return [node.list, node.body];
    case 'literal':
    case 'absent':
    case 'ref':
    case 'invalid':
      return [];
  }
}

/** The first node, from the top down, that passes a test. */
export function findNode(node: Node, test: (node: Node) => boolean): Node | undefined {
  if (test(node)) return node;
  for (const child of children(node)) {
    const found = findNode(child, test);
    if (found) return found;
  }
  return undefined;
}

/** Everything that a tree reads from outside itself, in reading order. */
export function freeRefs(node: Node, bound: readonly Root[] = [], found: Ref[] = []): Ref[] {
  if (node.kind === 'ref' && !bound.includes(node.root)) found.push(node);
  const inner = node.kind === 'each' ? [...bound, node.item] : bound;
  for (const child of children(node)) freeRefs(child, inner, found);
  return found;
}

export const canBeLate = (ref: Ref) => ref.root.kind === 'input' || ref.absence === 'waits';

/** Whether any of the trees reads something that may not have arrived. */
export function mayWait(...trees: Node[]): boolean {
  const isLate = (node: Node) => (node.kind === 'ref' ? canBeLate(node) : isCallOf(node, 'waitFor'));
  return trees.some((tree) => findNode(tree, isLate) !== undefined);
}

/** Whether a tree reads any of some roots. */
export function reads(node: Node, ...roots: readonly Root[]): boolean {
  return freeRefs(node).some(({ root }) => roots.includes(root));
}

export const isParsed = (node: Node) => isCallOf(node, 'parseJson', 'parseYaml');

export function isSecretRef(node: Ref): boolean {
  return node.root.isSecret?.(node.path) ?? false;
}

/** The secret that a value is made from, if any. Whether a secret exists is not itself secret. */
export function secretIn(node: Node): Ref | undefined {
  if (node.kind === 'ref') return isSecretRef(node) ? node : undefined;
  if (node.kind === 'call' && node.fn === 'isPresent' && argument(node, 0).kind === 'ref') return undefined;
  for (const child of children(node)) {
    const found = secretIn(child);
    if (found) return found;
  }
  return undefined;
}

/** Whether the value can be missing once whatever waits for it has stopped waiting. */
export function absenceOf(node: Node): Exclude<Absence, 'waits'> {
  switch (node.kind) {
    case 'absent':
      return 'optional';
    case 'ref':
    case 'call':
      return node.absence === 'optional' || node.absence === 'unchecked' ? node.absence : 'never';
    case 'each':
      return node.op === 'find' ? 'optional' : 'never';
    case 'when':
    case 'match': {
      const arms = children(node).slice(1).map(absenceOf);
      return arms.includes('optional') ? 'optional' : arms.includes('unchecked') ? 'unchecked' : 'never';
    }
    case 'literal':
    case 'list':
    case 'object':
    case 'invalid':
      return 'never';
  }
}

/** A short name for a value, for messages. */
export function describe(node: Node): string {
  switch (node.kind) {
    case 'ref':
      return [node.root.label, ...node.path].filter((part) => part !== '').join('.');
    case 'literal':
      return JSON.stringify(node.value);
    case 'absent':
      return 'undefined';
    case 'list':
      return '[...]';
    case 'object':
      return '{...}';
    case 'call':
    case 'each':
    case 'when':
    case 'match':
    case 'invalid': {
      const key = isCallOf(node, 'get') ? literalText(node.args[1]) : undefined;
      if (node.kind === 'call' && key !== undefined) return `${describe(argument(node, 0))}.${key}`;
      const name = node.kind === 'call' ? node.fn : node.kind === 'each' ? node.op : node.kind;
      const [first] = freeRefs(node);
      return `${name === 'format' ? 'str' : name}(${first ? `${describe(first)}, ...` : '...'})`;
    }
  }
}

/** Throws the first mistake that a tree carries. */
export function assertValid(node: Node, where: string): void {
  const mistake = findNode(node, ({ kind }) => kind === 'invalid');
  if (mistake?.kind === 'invalid') throw new Error(`${where}: ${mistake.message}`);
}
