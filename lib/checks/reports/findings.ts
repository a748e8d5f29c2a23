import { listed } from '../../kubernetes/listed';
import { sortBy } from '../../kubernetes/values';
import { groupBy } from '../fields';
import { type Finding, type FindingLevel, type FindingOrigin, LEVELS } from '../finding';
import type { Rule } from '../rule';
import { markdownText, printable } from './text';

const LEVEL_NAMES: Readonly<Record<FindingLevel, readonly [one: string, many: string]>> = {
  error: ['error', 'errors'],
  warning: ['warning', 'warnings'],
  unchecked: ['could not be checked', 'could not be checked'],
};

/** `file:line`, else the construct path, else the kind and name. */
export function placeOf({ file, line, constructPath, resource }: FindingOrigin): string {
  if (file === undefined) return constructPath ?? resource;
  return line === undefined ? file : `${file}:${line}`;
}

/** By file and line, so that a report reads in the order of the files and is the same on every run. */
export function sortFindings<T extends Finding>(findings: readonly T[]): T[] {
  return sortBy(findings, ({ origin: { file, line = 0, constructPath, resource }, id, message }) =>
    [file ?? constructPath ?? resource, String(line).padStart(9), id, message].join('\0'),
  );
}

/** Makes one finding of those that have one cause. Most of them differ only in their place. */
export function foldFindings(findings: readonly Finding[], rules: readonly Rule[]): Finding[] {
  const onceEach = new Set(rules.filter(({ hasOneCause }) => hasOneCause).map(({ id }) => id));
  const causeOf = ({ id, level, message, fix, origin }: Finding) => {
    if (onceEach.has(id)) return JSON.stringify([id, level, origin.file, origin.resource]);
    // Files that cannot be read, and compositions that cannot be rendered, are each a gap of their own.
    const standsAlone = id === 'not-rendered' || origin.resource.startsWith('File ');
    // A message may start with the kind and the name of its manifest.
    const unnamed = message.replace(
      `${origin.resource.replace(/ .*\//, ' ')} `,
      `${origin.resource.split(' ')[0] ?? ''} `,
    );
    return JSON.stringify([id, level, unnamed, fix, standsAlone && origin]);
  };
  // A fault that is met both as it is written and as it is composed counts at the worse level.
  const distinct = [
    ...groupBy(findings, ({ id, message, origin }) => JSON.stringify([id, message, origin])).values(),
  ].flatMap((same) => sortBy(same, ({ level }) => LEVELS.indexOf(level)).slice(0, 1));
  return [...groupBy(distinct, causeOf).values()].flatMap(([first, ...others]) =>
    first && others.length > 0 ? { ...first, alsoAt: others.map(({ origin }) => origin) } : (first ?? []),
  );
}

/** The message, followed by the other places that it is about. */
function messageOf({ message, alsoAt = [] }: Finding): string {
  return alsoAt.length > 0 ? `${message}\nAlso at ${listed(alsoAt.map(placeOf), 10)}.` : message;
}

/** Such as `2 errors, 1 warning`. */
export function summaryOf(findings: readonly Finding[]): string {
  const counts = Object.entries(LEVEL_NAMES).flatMap(([level, [one, many]]) => {
    const count = findings.filter((finding) => finding.level === level).length;
    return count === 0 ? [] : [`${count} ${count === 1 ? one : many}`];
  });
  return counts.join(', ') || 'No findings';
}

/** Each finding as `file:line: level id: message` with its fix below, which editors and CI logs link. */
export function findingsAsText(findings: readonly Finding[]): string {
  const blocks = findings.map((finding) => {
    const { id, level, fix, origin } = finding;
    const about = origin.file === undefined ? '' : ` (${origin.resource})`;
    const body = `${messageOf(finding)}\nFix: ${fix}`.replace(/^/gm, '  ');
    return printable(`${placeOf(origin)}: ${level} ${id}${about}\n${body}\n\n`);
  });
  return blocks.join('');
}

/** A table of findings, or nothing if there are none. */
export function findingsAsMarkdown(findings: readonly Finding[]): string {
  if (findings.length === 0) return '';
  const rows = findings.map((finding) => {
    const { id, level, fix, origin } = finding;
    const cells = [placeOf(origin), messageOf(finding), fix].map(markdownText);
    return `| ${level} | \`${id}\` | ${cells.join(' | ')} |\n`;
  });
  return `| level | rule | where | finding | fix |\n| --- | --- | --- | --- | --- |\n${rows.join('')}\n`;
}
