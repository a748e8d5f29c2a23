import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** The paths of the modules that a script has loaded by the time it ends, in a Node of its own at the repository's root. */
export function modulesLoadedBy(script: string): string[] {
  const prelude = `{
    const before = new Set(Object.keys(require.cache));
    const added = () => Object.keys(require.cache).filter((path) => !before.has(path));
    process.on('exit', () => require('node:fs').writeSync(3, JSON.stringify(added())));
  }`;
  const args = ['--require', join(__dirname, 'typescript.js'), '--eval', prelude + script];
  const { status, stderr, output } = spawnSync(process.execPath, args, {
    cwd: join(__dirname, '../..'),
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  if (status !== 0) throw new Error(`The script failed:\n${stderr}`);
  return JSON.parse(output[3]!);
}
