import { join } from 'node:path';
import type { App } from 'cdk8s';
import { DIFF_DELETE, DIFF_EQUAL, diffLinesRaw } from 'jest-diff';
import { filesIn, synthesisedFiles } from './synthesised-files';

/** A document of fewer lines is easier to read whole. */
const LONG = 100;

const reference = Object.entries(filesIn(join(__dirname, '../../dist')))
  .map(([path, text]) => ({ path, lines: text.trimEnd().split('\n') }))
  .filter(({ lines }) => lines.length >= LONG);

/** The lines that differ, each run of them after the line that leads to it. */
function difference(before: string[], after: string[]): string[] {
  return diffLinesRaw(before, after).flatMap((line, index, all) => {
    if (line[0] !== DIFF_EQUAL) return `${line[0] === DIFF_DELETE ? '-' : '+'} ${line[1]}`;
    return all[index + 1]?.[0] === DIFF_EQUAL || index + 1 === all.length ? [] : ['...', `  ${line[1]}`];
  });
}

/** A document whole, or as its difference from a file in dist/ where that is shorter. */
function shortestForm(document: string): string {
  const lines = document.trimEnd().split('\n');
  if (lines.length < LONG) return document;
  const kind = lines.find((line) => line.startsWith('kind: '))!;
  const forms = reference
    .filter((file) => file.lines.includes(kind))
    .map((file) => [`# As dist/${file.path}, but for:`, ...difference(file.lines, lines)]);
  return `${[lines, ...forms].toSorted((a, b) => a.length - b.length)[0].join('\n')}\n`;
}

/**
 * Files as one text, for a snapshot. Many examples repeat most of an XRD or a Composition of the reference platform,
 * which has its own snapshots, so those show only what the example changes.
 */
export function lockedText(files: Record<string, string>): string {
  return Object.entries(files)
    .map(
      ([path, text]) =>
        `### ${path}\n${text
          .split(/^---\n/m)
          .map(shortestForm)
          .join('---\n')}`,
    )
    .join('');
}

/** Every file that an app's synth writes, for a snapshot. A warning at synth fails the test. */
export function lockedOutput(build: (app: App) => App): string {
  const warn = jest.spyOn(console, 'warn');
  try {
    const files = synthesisedFiles(build);
    expect(warn.mock.calls).toEqual([]);
    return lockedText(files);
  } finally {
    warn.mockRestore();
  }
}
