// The checksum in a generated file's first line. What a formatter or a checkout changes is not an edit, and all else is.
import { createHash } from 'node:crypto';

const hash = (path: string, text: string) => createHash('sha256').update(path).update(text).digest('hex');

export function checksum(path: string, text: string): string {
  return hash(path, JSON.stringify(path.endsWith('.md') ? markdownLines(text) : typeScriptTokens(text))).slice(0, 16);
}

/** What 0.1.0 wrote. It overlooks an edit that changes only these characters, such as a minus sign. */
export function looseChecksum(path: string, text: string): string {
  return hash(path, text.replace(/[\s'"\\,;()|-]+/g, '')).slice(0, 12);
}

/** A comment, a string, a regular expression, a word, or any other character. Generated code divides nothing. */
const TOKEN =
  /\/\/.*|\/\*[^]*?\*\/|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\/\w*|[\w$]+|\S/g;

function typeScriptTokens(text: string): string[] {
  const tokens = text.match(TOKEN) ?? [];
  return tokens.flatMap((token, index) => {
    const [before = '', after = ''] = [tokens[index - 1], tokens[index + 1]];
    const isOptional =
      token === ';' || (token === ',' && /^[)\]}]$/.test(after)) || (token === '|' && /^[:=(<]$/.test(before));
    if (isOptional) return [];
    if (/^\/[/*]/.test(token)) return token.replace(/\s+/g, ' ').trim();
    if (!/^['"]./.test(token)) return token;
    const content = token.slice(1, -1).replace(/\\(.)/g, (escape, next: string) => (/['"]/.test(next) ? next : escape));
    // A key may be written with or without quotes.
    return /^[?:]$/.test(after) ? content : `'${content}'`;
  });
}

function markdownLines(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trimEnd().replaceAll('"', "'"))
    .map((line) => (/^\|[ :|-]+$/.test(line) ? line.replace(/-+/g, '-') : line))
    .map((line) => (line.startsWith('|') ? line.replace(/ *\| */g, '|') : line))
    .filter((line) => line !== '');
}
