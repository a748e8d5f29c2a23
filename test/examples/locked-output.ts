import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type App, Testing } from 'cdk8s';

const LONG_TEMPLATE = /^( +)template: \|\n((?:(?:\1 .*)?\n){100,})/gm;

/**
 * Every file that an app's synth writes, as one text. A long compiled template stands as its digest, which locks it
 * as well; what it composes is for a simulator's snapshot to show. A warning at synth fails the test.
 */
export function lockedOutput(build: (app: App) => App): string {
  const app = build(Testing.app());
  const warn = jest.spyOn(console, 'warn');
  try {
    app.synth();
    expect(warn.mock.calls).toEqual([]);
    return readdirSync(app.outdir, { recursive: true, encoding: 'utf8' })
      .filter((path) => statSync(join(app.outdir, path)).isFile())
      .sort()
      .map((path) => `### ${path}\n${readFileSync(join(app.outdir, path), 'utf8')}`)
      .join('')
      .replace(LONG_TEMPLATE, (_, indent, text) => {
        return `${indent}template: <sha256 ${createHash('sha256').update(text).digest('hex').slice(0, 16)}>\n`;
      });
  } finally {
    warn.mockRestore();
    rmSync(app.outdir, { recursive: true, force: true });
  }
}
