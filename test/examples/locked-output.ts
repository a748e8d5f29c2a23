import { createHash } from 'node:crypto';
import type { App } from 'cdk8s';
import { synthesisedFiles } from './synthesised-files';

const LONG_TEMPLATE = /^( +)template: \|\n((?:(?:\1 .*)?\n){100,})/gm;

/**
 * Every file that an app's synth writes, as one text. A long compiled template stands as its digest, which locks it
 * as well; what it composes is for a simulator's snapshot to show. A warning at synth fails the test.
 */
export function lockedOutput(build: (app: App) => App): string {
  const warn = jest.spyOn(console, 'warn');
  try {
    const files = synthesisedFiles(build);
    expect(warn.mock.calls).toEqual([]);
    return Object.entries(files)
      .map(([path, text]) => `### ${path}\n${text}`)
      .join('')
      .replace(LONG_TEMPLATE, (_, indent, text) => {
        return `${indent}template: <sha256 ${createHash('sha256').update(text).digest('hex').slice(0, 16)}>\n`;
      });
  } finally {
    warn.mockRestore();
  }
}
