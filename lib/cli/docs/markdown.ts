/** Text as one line of Markdown. Its own `code` spans are kept, and nothing else in it is read as markup. */
export function prose(text: string): string {
  const escape = (plain: string) => plain.replace(/[\\`*[\]<>&~$]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&');
  return text
    .trim()
    .split(/\s*\n\s*\n\s*|\s*\n\s*(?=[-*] )/)
    .map((paragraph) => paragraph.replace(/\s+/g, ' ').split(/(`[^`]+`)/))
    .map((parts) => parts.map((part, index) => (index % 2 === 1 ? part : escape(part))).join(''))
    .join('<br>')
    .replace(/^[#+=-]/, '\\$&')
    .replace(/^(\d+)([.)] )/, '$1\\$2');
}

function fenceFor(text: string, shortest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

/** Any text as a code span. */
export function code(text: string): string {
  const fence = fenceFor(text, 1);
  const padding = fence.length > 1 || text === '' ? ' ' : '';
  return fence + padding + text.replace(/\s*[\r\n]\s*/g, ' ') + padding + fence;
}

/** Any text, ending in a line break, as a block of code. */
export function codeBlock(language: string, text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text}${fence}`;
}

/** A table whose cells are Markdown already. */
export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  return [headings, headings.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}
