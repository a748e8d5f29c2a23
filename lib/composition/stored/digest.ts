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
  return createHash('sha256').update(encodeAll(trees)).digest('hex').slice(0, 8);
}

/** The text that is hashed. It leaves out types, and all that concerns how the tree is printed. */
export function encode(node: Node): string {
  switch (node.kind) {
    case 'literal':
      return `{"kind":"literal","value":${JSON.stringify(node.value)}}`;
    case 'absent':
      return '{"kind":"absent"}';
    case 'list':
      return `{"kind":"list","items":${encodeAll(node.items)}}`;
    case 'object':
      return `{"kind":"object","fields":${encodeEntries(node.fields)}}`;
    case 'ref':
      return `{"kind":"ref","root":${encodeRoot(node.root)},"path":${JSON.stringify(node.path)}}`;
    case 'call':
      return `{"kind":"call","fn":"${FUNCTION_NAMES[node.fn]}","args":${encodeAll(node.args)}}`;
    case 'when':
      return `{"kind":"when","test":${encode(node.test)},"then":${encode(node.then)},"otherwise":${encode(node.otherwise)}}`;
    case 'match':
      return `{"kind":"match","on":${encode(node.on)},"arms":${encodeEntries(node.arms)}}`;
    case 'each':
      return (
        `{"kind":"each","op":"${OPERATION_NAMES[node.op]}","list":${encode(node.list)},` +
        `"item":${encodeRoot(node.item)},"body":${encode(node.body)}}`
      );
    case 'invalid':
      throw new Error(node.message);
  }
}

function encodeAll(nodes: readonly Node[]): string {
  return `[${nodes.map(encode).join(',')}]`;
}

function encodeEntries(entries: ReadonlyMap<string, Node>): string {
  const present = [...entries].filter(([, node]) => node.kind !== 'absent').sort(([a], [b]) => (a < b ? -1 : 1));
  return `[${present.map(([key, node]) => `[${JSON.stringify(key)},${encode(node)}]`).join(',')}]`;
}

function encodeRoot(root: Root): string {
  return `{"kind":"${ROOT_KINDS[root.kind]}","label":${JSON.stringify(rootName(root))}}`;
}
