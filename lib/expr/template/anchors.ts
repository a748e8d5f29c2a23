import { identity } from '../../go-template/tree';
import { absenceOf, children } from '../inspect';
import type { Node, ObjectNode, Root } from '../node';
import type { ExpressionLowering } from './lowering';

/** Below this many values, a block is as easy to read again as its alias. */
const FEWEST_VALUES = 3;

/** The blocks that one document repeats, such as labels. The first gets a YAML anchor, and the others are aliases. */
export class Anchors {
  private readonly texts = new Map<Node, string>();
  private readonly items = new Map<Root, number>();
  private readonly names = new Map<string, string>();
  private readonly written = new Set<string>();

  /** @param unique - Blocks that are like no other, whatever they hold. */
  constructor(
    private readonly lowering: ExpressionLowering,
    document: ObjectNode,
    unique: Iterable<Node>,
  ) {
    for (const node of unique) this.texts.set(node, `unique ${this.texts.size}`);
    this.find(document, new Map());
  }

  /** What follows the key of a field that is always written: an anchor, an alias, or nothing. */
  mark(value: Node): { readonly text: string; readonly isAlias: boolean } {
    const name = isBlock(value) ? this.names.get(this.textOf(value)) : undefined;
    if (name === undefined) return { text: '', isAlias: false };
    const isAlias = this.written.has(name);
    this.written.add(name);
    return { text: ` ${isAlias ? '*' : '&'}${name}`, isAlias };
  }

  private find(node: Node, firstKeys: Map<string, string>): void {
    if (node.kind === 'list') for (const item of node.items) this.find(item, firstKeys);
    if (node.kind !== 'object') return;
    for (const [key, value] of node.fields) {
      if (!isBlock(value)) continue;
      const text = this.textOf(value);
      const first = firstKeys.get(text);
      if (first === undefined) {
        firstKeys.set(text, key);
        this.find(value, firstKeys);
      } else if (!this.names.has(text) && valuesIn(value) >= FEWEST_VALUES) this.names.set(text, this.nameFor(first));
    }
  }

  private nameFor(key: string): string {
    const base = /^[A-Za-z]\w{0,40}$/.test(key) ? key : 'value';
    const taken = new Set(this.names.values());
    let name = base;
    for (let suffix = 2; taken.has(name); suffix++) name = `${base}${suffix}`;
    return name;
  }

  /** A text that only trees with the same output have. */
  private textOf(node: Node): string {
    const text =
      this.texts.get(node) ??
      `${this.headOf(node)}(${children(node)
        .map((one) => this.textOf(one))
        .join()})`;
    this.texts.set(node, text);
    return text;
  }

  private headOf(node: Node): string {
    switch (node.kind) {
      case 'literal':
        return JSON.stringify(node.value);
      case 'ref':
        return node.root.kind === 'item'
          ? `${this.numberOf(node.root)}${JSON.stringify(node.path)}${absenceOf(node)}`
          : `${identity(this.lowering.lower(node))}${absenceOf(node)}`;
      case 'object':
        return `object${JSON.stringify([...node.fields.keys()])}`;
      case 'match':
        return `match${JSON.stringify([...node.arms.keys()])}`;
      case 'call':
        return node.fn;
      case 'each':
        return `${node.op} ${this.numberOf(node.item)}`;
      case 'absent':
      case 'list':
      case 'when':
      case 'invalid':
        return node.kind;
    }
  }

  private numberOf(item: Root): number {
    const number = this.items.get(item) ?? this.items.size;
    this.items.set(item, number);
    return number;
  }
}

const isBlock = (node: Node) => node.kind === 'object' || node.kind === 'list';

function valuesIn(node: Node): number {
  if (!isBlock(node)) return node.kind === 'absent' ? 0 : 1;
  return children(node).reduce((count, child) => count + valuesIn(child), 0);
}
