import { WIDTH } from '../../go-template/print-code';
import { pieces, quote } from '../../go-template/quote';
import { apply, type Code } from '../../go-template/tree';
import type { Writer } from '../../go-template/writer';

// The function reads YAML 1.1, in which these are not strings.
const KEYWORD = /^(y|n|yes|no|on|off|true|false|null)$/i;
const PLAIN = /^[A-Za-z/]([\w./-]|:(?=[\w/]))*$/;
const BLOCK = /^[!-~][ -~]*(?<! )(\n([ -~]*[!-~])?)*\n[ -~]*[!-~]\n?$/;

/** How far a script's line may run past the width before it is broken, which makes the script harder to read. */
const OVERHANG = 40;

/** Text as a key, or as a value that fits on its line. */
export function scalar(text: string): string | Code {
  if (text.includes('{{') || text.length > WIDTH) return apply('toJson', text);
  return PLAIN.test(text) && !KEYWORD.test(text) ? text : quote(text);
}

/** Writes fixed text after `key:` or `-`, on as many lines as it takes. */
export function writeText(out: Writer, indent: number, lead: readonly (string | Code)[], text: string): void {
  const inner = indent + 2;
  const room = Math.max(WIDTH - inner, WIDTH / 2);
  const lines = text.trimEnd().split('\n');
  const start = lead.reduce((length, part) => length + (typeof part === 'string' ? part.length : 0), 0);
  if (text.includes('{{')) out.line(indent, ...lead, ' ', scalar(text));
  else if (lines.every((line) => line.length <= room + OVERHANG) && BLOCK.test(text)) {
    out.line(indent, ...lead, text.endsWith('\n') ? ' |' : ' |-');
    for (const line of lines) out.line(inner, ...(line === '' ? [] : [line]));
  } else if (start + quote(text).length <= room + OVERHANG / 2) out.line(indent, ...lead, ' ', scalar(text));
  else {
    out.line(indent, ...lead);
    for (const line of foldedLines(text, room)) out.line(inner, line);
  }
}

/** Inside double quotes, a line break reads as one space, and as nothing after a backslash. */
function foldedLines(text: string, width: number): string[] {
  const parts = pieces(text, width);
  const takesSpace = (index: number) => /[^ ]$/.test(parts[index - 1] ?? '') && /^ [^ ]/.test(parts[index] ?? '');
  return parts.map((part, index) => {
    const body = quote(takesSpace(index) ? part.slice(1) : part).slice(1, -1);
    const end = index === parts.length - 1 ? '"' : takesSpace(index + 1) ? '' : '\\';
    return `${index === 0 ? '"' : ''}${body.replace(/^ /, '\\ ')}${end}`;
  });
}
