import { absenceOf } from '../inspect';
import type { Node, ObjectNode } from '../node';
import { Printer, type Surroundings } from './printer';
import { quote } from './syntax';

// The function reads YAML 1.1, in which these are not strings.
const KEYWORD = /^(y|n|yes|no|on|off|true|false|null)$/i;
const PLAIN = /^[A-Za-z/]([\w./-]|:(?=[\w/]))*$/;
const BLOCK = /^[!-~][ -~]*(?<! )(\n([ -~]*[!-~])?)*\n[ -~]*[!-~]\n?$/;

/** Prints a tree as a YAML document. Every computed value goes through toJson, so it stays one value of its type. */
export function printDocument(around: Surroundings, document: ObjectNode): void {
  around.out.text('---');
  for (const [key, value] of document.fields) printField(around, key, value, 0);
}

export function printField(around: Surroundings, key: string, value: Node, indent: number): void {
  printEntry(around, { lead: `${' '.repeat(indent)}${scalar(key)}:`, hint: key, indent }, value);
}

/** A place for one value: after `key:` or after `-`. */
interface Slot {
  readonly lead: string;
  readonly hint: string;
  readonly indent: number;
}

function printEntry(around: Surroundings, slot: Slot, node: Node): void {
  const { out } = around;
  const printer = new Printer(around, slot.hint);
  out.at(slot.indent, () => {
    if (node.kind === 'literal') {
      printLiteral(around, slot, node.value);
      return;
    }
    if (node.kind === 'when') {
      const otherwise = node.otherwise.kind === 'absent' ? undefined : () => printEntry(around, slot, node.otherwise);
      out.chain([[() => printer.print(node.test), () => printEntry(around, slot, node.then)]], otherwise);
      return;
    }
    // A block with no lines would read as null, so one that can end up empty is built as a value instead.
    if (node.kind === 'object' && [...node.fields.values()].some(isSure)) {
      printObject(around, slot, node);
      return;
    }
    if (hasSureItem(node)) {
      out.text(slot.lead);
      printItems(around, { ...slot, lead: `${' '.repeat(slot.indent + 2)}-`, indent: slot.indent + 2 }, node);
      return;
    }
    printer.withPresent(node, (code) => {
      if (code === 'dict' || code === 'list') out.text(`${slot.lead} ${code === 'dict' ? '{}' : '[]'}`);
      else out.value(slot.lead, code);
    });
  });
}

function printObject(around: Surroundings, slot: Slot, node: ObjectNode): void {
  const { lines } = around.out;
  const start = lines.push(slot.lead);
  for (const [key, value] of node.fields) printField(around, key, value, slot.indent + 2);
  const next = lines[start]?.trimStart() ?? '';
  if (slot.lead.endsWith('-') && !next.startsWith('{{-')) lines.splice(start - 1, 2, `${slot.lead} ${next}`);
}

function printItems(around: Surroundings, slot: Slot, node: Node): void {
  const { out } = around;
  out.at(slot.indent, () => {
    const printer = new Printer(around, slot.hint);
    if (node.kind === 'list') {
      for (const item of node.items) printEntry(around, slot, item);
    } else if (node.kind === 'call' && node.fn === 'concat') {
      for (const part of node.args) printItems(around, slot, part);
    } else if (node.kind === 'when') {
      const otherwise = node.otherwise.kind === 'absent' ? undefined : () => printItems(around, slot, node.otherwise);
      out.chain([[() => printer.print(node.test), () => printItems(around, slot, node.then)]], otherwise);
    } else if (node.kind !== 'absent') {
      out.block([`range ${printer.print(node)}`, () => out.text(`${slot.lead} {{ toJson . }}`)]);
    }
  });
}

function printLiteral({ out }: Surroundings, slot: Slot, value: string | number | boolean): void {
  if (typeof value !== 'string') {
    out.text(`${slot.lead} ${String(value)}`);
    return;
  }
  if (!BLOCK.test(value) || value.includes('{{')) {
    out.text(`${slot.lead} ${scalar(value)}`);
    return;
  }
  out.text(`${slot.lead} ${value.endsWith('\n') ? '|' : '|-'}`);
  for (const line of value.trimEnd().split('\n')) out.text(line && ' '.repeat(slot.indent + 2) + line);
}

function scalar(text: string): string {
  if (text.includes('{{')) return `{{ ${quote(text)} | toJson }}`;
  return PLAIN.test(text) && !KEYWORD.test(text) ? text : quote(text);
}

function isSure(node: Node): boolean {
  return absenceOf(node) === 'never';
}

function hasSureItem(node: Node): boolean {
  if (node.kind === 'list') return node.items.some(isSure);
  return node.kind === 'call' && node.fn === 'concat' && node.args.some(hasSureItem);
}
