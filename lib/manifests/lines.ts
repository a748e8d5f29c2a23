import { load } from 'js-yaml';
import type { FieldPath } from '../kubernetes/field-path';
import { KUBECTL_DIALECT } from './dialect';
import { type DocumentSource, countLines } from './yaml';

interface SourceNode {
  start: number;
  end: number;
  value: unknown;
  children: SourceNode[];
}

const trees = new WeakMap<DocumentSource, SourceNode>();

/**
 * The line of a field in its file, or of the nearest parent that is written there.
 *
 * @param lineInValue - A line of the field's text, from 1. It counts where the text is a literal block (`|`), the only
 * style whose lines are the file's.
 */
export function lineOfField(source: DocumentSource, path: FieldPath, lineInValue?: number): number {
  const lineAt = (offset: number) => source.line + countLines(source.text, offset);
  let node = trees.get(source) ?? parseTree(source.text);
  trees.set(source, node);
  let offset = node.start;
  for (const step of path) {
    const found = Array.isArray(node.value) ? item(node, Number(step)) : entry(node, String(step), source.text);
    if (!found) return lineAt(offset);
    [offset, node] = found;
  }
  const isLiteralBlock = /^([&!]\S*\s+)*\|/.test(source.text.slice(node.start, node.end));
  return lineInValue !== undefined && isLiteralBlock ? lineAt(node.start) + lineInValue : lineAt(offset);
}

function item(list: SourceNode, index: number): [number, SourceNode] | undefined {
  // The parser reports no node for a bare dash, so null items are left out of the count on both sides.
  const values = list.value as unknown[];
  if ((values[index] ?? null) === null) return undefined;
  const position = values.slice(0, index).filter((value) => value !== null).length;
  const node = list.children.filter(({ value }) => value !== null)[position];
  return node && [node.start, node];
}

function entry(mapping: SourceNode, name: string, text: string): [number, SourceNode] | undefined {
  const colon = /\s*:/y;
  let found: [number, SourceNode] | undefined;
  for (let index = 0; index < mapping.children.length; index++) {
    const [key, value] = [mapping.children[index], mapping.children[index + 1]];
    if (!key || !value) break;
    colon.lastIndex = key.end;
    if (!colon.test(text)) continue;
    if (String(key.value) === name) found = [key.start, value];
    index++;
  }
  return found;
}

function parseTree(text: string): SourceNode {
  const blank = /(?:\s+|#[^\n]*)*/y;
  const root: SourceNode = { start: 0, end: 0, value: null, children: [] };
  const open = [root];
  load(text, {
    ...KUBECTL_DIALECT,
    listener(event, state) {
      if (event === 'open') {
        blank.lastIndex = state.position;
        blank.test(text);
        open.push({ start: blank.lastIndex, end: 0, value: null, children: [] });
        return;
      }
      const node = Object.assign(open.pop() ?? root, { end: state.position, value: state.result as unknown });
      // A node that might have been a mapping's first key is reported twice, one inside the other.
      const [only] = node.children;
      open.at(-1)?.children.push(node.children.length === 1 && only && only.value === node.value ? only : node);
    },
  });
  return root.children[0] ?? root;
}
