import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const checkout = resolve(__dirname, '..');
export const tsc = require.resolve('typescript/bin/tsc');

// It gets a copy of package.json, so whatever lies in it finds this build by the package's name.
const home = join(checkout, '.cache/bench');

export const command = join(home, 'build/lib/cli/main.js');
export const program = (name: string) => join(home, `build/bench/programs/${name}.js`);

/** Compiles the package as it is published, and the programs that use it. */
export function build(): void {
  rmSync(home, { recursive: true, force: true });
  mkdirSync(home, { recursive: true });
  copyFileSync(join(checkout, 'package.json'), join(home, 'package.json'));
  execFileSync(process.execPath, [tsc, '--project', join(__dirname, 'tsconfig.build.json')], { stdio: 'inherit' });
}

export async function inScratchFolder<T>(work: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(home, 'scratch-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
