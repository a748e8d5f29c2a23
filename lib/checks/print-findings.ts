import type { Finding, FindingLevel, FindingOrigin } from './finding';

const LEVEL_NAMES: Readonly<Record<FindingLevel, readonly [one: string, many: string]>> = {
  error: ['error', 'errors'],
  warning: ['warning', 'warnings'],
  unchecked: ['could not be checked', 'could not be checked'],
  note: ['note', 'notes'],
};

/** `file:line`, else the construct path, else the kind and name. */
export function placeOf({ file, line, constructPath, resource }: FindingOrigin): string {
  if (file === undefined) return constructPath ?? resource;
  return line === undefined ? file : `${file}:${line}`;
}

/** By file and line, so that a report reads in the order of the files and is the same on every run. */
export function sortFindings<T extends Finding>(findings: readonly T[]): T[] {
  const key = ({ origin: { file, line = 0, constructPath, resource }, id, message }: T) =>
    [file ?? constructPath ?? resource, String(line).padStart(9), id, message].join('\0');
  const keyed = findings.map((finding) => [key(finding), finding] as const);
  return keyed.sort(([a], [b]) => (a < b ? -1 : Number(a > b))).map(([, finding]) => finding);
}

/** Such as `2 errors, 1 warning`. */
export function summaryOf(findings: readonly Finding[]): string {
  const counts = Object.entries(LEVEL_NAMES).flatMap(([level, [one, many]]) => {
    const count = findings.filter((finding) => finding.level === level).length;
    return count === 0 ? [] : [`${count} ${count === 1 ? one : many}`];
  });
  return counts.join(', ') || 'No findings';
}

/** Text from a manifest, with the control characters that would drive a terminal spelt out. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Text from a manifest, made safe for one line or table cell of Markdown. */
export function markdownText(text: string): string {
  return printable(text)
    .replace(/[\\`*_[\]|<>&~@#]/g, '\\$&')
    .replaceAll('\n', '<br>');
}

/** Each finding as `file:line: level id: message` with its fix below, which editors and CI logs link. */
export function findingsAsText(findings: readonly Finding[]): string {
  const blocks = findings.map(({ id, level, message, fix, origin }) => {
    const about = origin.file === undefined ? '' : ` (${origin.resource})`;
    const body = `${message}\nFix: ${fix}`.replace(/^/gm, '  ');
    return printable(`${placeOf(origin)}: ${level} ${id}${about}\n${body}\n\n`);
  });
  return blocks.join('');
}

/** A table of findings, or nothing if there are none. */
export function findingsAsMarkdown(findings: readonly Finding[]): string {
  if (findings.length === 0) return '';
  const rows = findings.map(({ id, level, message, fix, origin }) => {
    const cells = [placeOf(origin), message, fix].map(markdownText);
    return `| ${level} | \`${id}\` | ${cells.join(' | ')} |\n`;
  });
  return `| level | rule | where | finding | fix |\n| --- | --- | --- | --- | --- |\n${rows.join('')}\n`;
}

/** Any report, as the commands print JSON. */
export function asJson(report: object): string {
  return `${JSON.stringify(report, null, 2)}\n`;
}
