// Writes trees as YAML. Every computed value goes through toJson, so it stays one value of its type.
import {
  apply,
  type Code,
  code,
  type Statement,
  type TemplateCall,
  variable,
  type Variable,
} from '../../go-template/tree';
import { absenceOf, children } from '../inspect';
import type { Node, ObjectNode } from '../node';
import { Anchors } from './anchors';
import { flowOf } from './flow';
import type { ExpressionLowering } from './lowering';
import { scalar, writeText } from './scalars';

/** A place for one value: after `key:` or after `-`. */
interface Slot {
  readonly lead: readonly (string | Code)[];
  readonly indent: number;
  readonly extra?: ExtraLines;
  /** Only where the slot is always written, since an alias needs its anchor. */
  readonly anchors?: Anchors;
}

/** For some maps of a document, a named template that writes more of their lines. */
export type ExtraLines = ReadonlyMap<Node, TemplateCall>;

export function writeDocument(lowering: ExpressionLowering, document: ObjectNode, extra: ExtraLines): void {
  const anchors = new Anchors(lowering, document, extra.keys());
  lowering.out.line(0, '---');
  for (const [key, value] of document.fields) writeField(lowering, key, value, { indent: 0, extra, anchors });
}

export function writeField(outer: ExpressionLowering, key: string, value: Node, place: Omit<Slot, 'lead'>): void {
  const lowering = outer.within(key);
  const { text, isAlias } = place.anchors?.mark(value) ?? { text: '', isAlias: false };
  const lead = [scalar(key), `:${text}`];
  const isBlock = value.kind === 'object' || value.kind === 'list';
  const flow =
    isBlock && !isAlias && place.indent > 0 && !place.extra?.has(value) ? flowOf(lowering, value) : undefined;
  if (isAlias) lowering.out.line(place.indent, ...lead);
  else if (flow) lowering.out.line(place.indent, ...lead, ' ', ...flow);
  else writeValue(lowering, { ...place, lead, anchors: isBlock ? place.anchors : undefined }, value);
}

function writeValue(lowering: ExpressionLowering, slot: Slot, node: Node): void {
  const { out } = lowering;
  if (node.kind === 'literal') {
    if (typeof node.value === 'string') writeText(out, slot.indent, slot.lead, node.value);
    else out.line(slot.indent, ...slot.lead, ` ${String(node.value)}`);
  } else if (node.kind === 'object') writeMap(lowering, slot, node);
  else if (isListOfParts(node)) {
    // As kubectl prints them, the items of a field are not indented.
    const item = { ...slot, lead: ['-'], indent: slot.indent + (slot.lead[0] === '-' ? 2 : 0) };
    writeBlock(lowering, slot, '[]', () => writeItems(lowering, item, node));
  } else if (!writeBranches(lowering, node, (arm) => writeValue(lowering, slot, arm))) {
    lowering.withPresent(node, (value) => out.line(slot.indent, ...slot.lead, ' ', apply('toJson', value)));
  }
}

/** Writes a choice as branches, unless it is between plain values, which read better on one line. */
function writeBranches(lowering: ExpressionLowering, node: Node, write: (arm: Node) => void): boolean {
  if (node.kind !== 'when' && node.kind !== 'match') return false;
  const isPlain = (arm: Node) =>
    lowering.isTotal(arm) &&
    absenceOf(arm) === 'never' &&
    !['object', 'list'].includes(arm.kind) &&
    !(arm.kind === 'literal' && String(arm.value).length > 60);
  if (children(node).slice(1).every(isPlain)) return false;
  if (node.kind === 'when') {
    lowering.out.if(
      lowering.lower(node.test),
      () => write(node.then),
      () => write(node.otherwise),
    );
  } else {
    const name = lowering.matched(node);
    lowering.out.chain([...node.arms].map(([key, arm]) => [() => apply('eq', name, key), () => write(arm)]));
  }
  return true;
}

function isListOfParts(node: Node): boolean {
  if (node.kind === 'each') return node.op === 'map';
  return node.kind === 'list' || (node.kind === 'call' && node.fn === 'concat');
}

function writeMap(lowering: ExpressionLowering, slot: Slot, node: ObjectNode): void {
  const more = slot.extra?.get(node);
  const writeFields = () => {
    for (const [key, value] of node.fields) writeField(lowering, key, value, { ...slot, indent: slot.indent + 2 });
  };
  if (more) {
    lowering.out.line(slot.indent, ...slot.lead);
    writeFields();
    lowering.out.add({ ...more, indent: slot.indent + 2 });
  } else writeBlock(lowering, slot, '{}', writeFields);
}

function writeItems(lowering: ExpressionLowering, slot: Slot, node: Node): void {
  const { out } = lowering;
  const each = (list: Code, body: () => void) => out.range([], list, body);
  const writeItem = (item: Node) => {
    const isCertain = node.kind === 'list' && (item.kind === 'object' || item.kind === 'list');
    const flow = item.kind === 'object' && item.fields.size > 1 ? flowOf(lowering, item) : undefined;
    if (flow) out.line(slot.indent, '- ', ...flow);
    else writeValue(lowering.within(lowering.hint), isCertain ? slot : { ...slot, anchors: undefined }, item);
  };
  const writeCurrent = () => out.line(slot.indent, '- ', apply('toJson', variable('.')));
  if (node.kind === 'list') for (const item of node.items) writeItem(item);
  else if (node.kind === 'each' && node.op === 'map') {
    lowering.range(node.list, node.item, () => writeItem(node.body));
  } else if (node.kind === 'call' && node.fn === 'concat') {
    for (const part of node.args) writeItems(lowering, slot, part);
  } else if (node.kind === 'call' && node.fn === 'flatten' && node.args[0]?.kind === 'ref') {
    each(lowering.collection(node.args[0]), () => each(variable('.'), writeCurrent));
  } else if (node.kind !== 'absent' && !writeBranches(lowering, node, (arm) => writeItems(lowering, slot, arm))) {
    each(lowering.collection(node), writeCurrent);
  }
}

/** A block with no lines would read as null, so one that can end up empty says `empty` then. */
function writeBlock(lowering: ExpressionLowering, { lead, indent }: Slot, empty: string, write: () => void): void {
  const { out } = lowering;
  const ifEmpty = lowering.reserve(`no-${lowering.hint}`);
  const body = out.capture(write);
  const [first, ...rest] = body;
  if (!first) out.line(indent, ...lead, ` ${empty}`);
  else if (first.kind === 'line' && lead[0] === '-') {
    out.add({ kind: 'line', indent, parts: ['- ', ...first.parts] }, ...rest);
  } else if (alwaysWrites(body)) {
    out.line(indent, ...lead);
    out.add(...body);
  } else {
    out.line(indent, ...lead);
    out.declare(ifEmpty, ` ${empty}`);
    out.add(...clearing(body, ifEmpty));
    out.print(ifEmpty);
  }
}

function alwaysWrites(statements: readonly Statement[]): boolean {
  return statements.some(
    (one) => one.kind === 'line' || (one.kind === 'if' && alwaysWrites(one.then) && alwaysWrites(one.otherwise)),
  );
}

/** Clears a variable wherever a line is written. */
function clearing(statements: readonly Statement[], flag: Variable): Statement[] {
  if (alwaysWrites(statements)) return [{ kind: 'assign', variable: flag, value: code('') }, ...statements];
  return statements.map((one) => {
    if (one.kind === 'if') return { ...one, then: clearing(one.then, flag), otherwise: clearing(one.otherwise, flag) };
    return one.kind === 'range' ? { ...one, body: clearing(one.body, flag) } : one;
  });
}
