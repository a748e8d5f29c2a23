// Format 1 of the digest of what an author wrote. A Job's key is made from it, so any change runs every Job again.
import { createHash } from 'node:crypto';
import type { Node, Root } from '../../expr/node';
import { FUNCTION_NAMES, OPERATION_NAMES, rootName } from './value-names';

const ROOT_KINDS: Readonly<Record<Root['kind'], string>> = {
  xr: 'xr',
  input: 'input',
  state: 'state',
  item: 'item',
  generated: 'generated',
};

export function digest(trees: readonly Node[]): string {
  return createHash('sha256').update(encodeAll(trees, [])).digest('hex').slice(0, 8);
}

/** The text that is hashed. It leaves out types, and all that concerns how the tree is printed. */
export const encode = (node: Node) => encodeWithin(node, []);

/** @param items - The parameters of the list operations around the node, outermost first. */
function encodeWithin(node: Node, items: readonly Root[]): string {
  const encode = (child: Node) => encodeWithin(child, items);
  switch (node.kind) {
    case 'literal':
      return `{"kind":"literal","value":${JSON.stringify(node.value)}}`;
    case 'absent':
      return '{"kind":"absent"}';
    case 'list':
      return `{"kind":"list","items":${encodeAll(node.items, items)}}`;
    case 'object':
      return `{"kind":"object","fields":${encodeEntries(node.fields, items)}}`;
    case 'ref':
      return `{"kind":"ref","root":${encodeRoot(node.root)},"path":${JSON.stringify(node.path)}${distance(node.root, items)}}`;
    case 'call':
      return `{"kind":"call","fn":"${FUNCTION_NAMES[node.fn]}","args":${encodeAll(node.args, items)}}`;
    case 'when':
      return `{"kind":"when","test":${encode(node.test)},"then":${encode(node.then)},"otherwise":${encode(node.otherwise)}}`;
    case 'match':
      return `{"kind":"match","on":${encode(node.on)},"arms":${encodeEntries(node.arms, items)}}`;
    case 'each':
      return (
        `{"kind":"each","op":"${OPERATION_NAMES[node.op]}","list":${encode(node.list)},` +
        `"item":${encodeRoot(node.item)},"body":${encodeWithin(node.body, [...items, node.item])}}`
      );
    case 'invalid':
      throw new Error(node.message);
  }
}

/** Tells a parameter from nearer ones of its name, as in a range inside a range. Older kinds of list go without. */
function distance(root: Root, items: readonly Root[]): string {
  if (!items.includes(root) || !/^(range|indexed|slice)\(/.test(rootName(root))) return '';
  const nearer = items.slice(items.indexOf(root) + 1).filter((other) => rootName(other) === rootName(root));
  return nearer.length === 0 ? '' : `,"outer":${nearer.length}`;
}

function encodeAll(nodes: readonly Node[], items: readonly Root[]): string {
  return `[${nodes.map((node) => encodeWithin(node, items)).join(',')}]`;
}

function encodeEntries(entries: ReadonlyMap<string, Node>, items: readonly Root[]): string {
  const present = [...entries].filter(([, node]) => node.kind !== 'absent').sort(([a], [b]) => (a < b ? -1 : 1));
  return `[${present.map(([key, node]) => `[${JSON.stringify(key)},${encodeWithin(node, items)}]`).join(',')}]`;
}

function encodeRoot(root: Root): string {
  return `{"kind":"${ROOT_KINDS[root.kind]}","label":${JSON.stringify(rootName(root))}}`;
}
