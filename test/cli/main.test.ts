import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { version } from '../../package.json';
import { modulesLoadedBy } from '../runner/modules-loaded';
import { runCommand } from './run-command';

test('--version and --help print to standard output, and succeed', async () => {
  expect(await runCommand('--version')).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
  expect(await runCommand('--help')).toMatchObject({ code: 0, stdout: expect.stringContaining('import [options]') });
});

test.each([
  [[], 'Usage: cdk8s-crossplane'],
  [['imprt'], "error: unknown command 'imprt'\n(Did you mean import?)"],
  [['import', 'crds'], "error: required option '-o, --output <dir>' not specified"],
  [['import', 'no-such-folder', '-o', 'out'], 'error: Cannot read no-such-folder: no such file or directory.\n'],
  [['import', 'ftp://provider', '-o', 'out'], 'give a file, a folder, a package, or an http or https URL'],
])('%j exits with 2 and one message', async (args, message) => {
  expect(await runCommand(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('the start loads no library but commander', () => {
  const loaded = modulesLoadedBy(`require('./test/cli/run-command').runCommand('--help')`);
  const libraries = loaded.flatMap((path) => /node_modules\/([^/]+)/.exec(path)?.[1] ?? []);
  expect([...new Set(libraries)]).toEqual(['commander']);
});

test('the program is quiet when its reader has gone', async () => {
  const child = spawn(process.execPath, ['--import', 'tsx', join(__dirname, '../../lib/cli/main.ts'), '--help']);
  child.stdout.destroy();
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const [code] = await once(child, 'close');
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
});
