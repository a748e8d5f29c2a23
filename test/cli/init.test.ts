import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { packageJson } from '../../lib/cli/init/package-json';
import { peerDependencies, version } from '../../package.json';
import { scratchFolder } from '../manifests/scratch-folder';
import { runCommand } from './run-command';

// test/package/ installs the repository that is written here, and runs its workflow.

const packageIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

describe('a new repository', () => {
  const folder = join(scratchFolder({ 'My Platform (2)/LICENSE': 'mine' }), 'My Platform (2)');
  let result;
  beforeAll(async () => (result = await runCommand('init', `${folder}/.`)));

  test('is named in full, so that a dot does not run into the full stop', () => {
    expect(result).toEqual({ code: 0, stderr: '', stdout: expect.stringContaining(` files to ${folder}. In that`) });
  });

  test('depends on this version, on each peer and on its tools', () => {
    const { name, dependencies, devDependencies } = packageIn(folder);
    expect(name).toBe('my-platform-2');
    expect(dependencies['cdk8s-crossplane']).toBe(`^${version}`);
    expect(Object.keys(dependencies)).toEqual(['cdk8s-crossplane', ...Object.keys(peerDependencies)]);
    expect(Object.keys(devDependencies)).toEqual(expect.arrayContaining(['jest', 'eslint', 'typescript-eslint']));
    expect(readFileSync(join(folder, '__snapshots__/platform.test.ts.snap'), 'utf8')).toContain('kind: Deployment');
  });

  test('has every file of the template as it is, beside what the folder had', () => {
    const template = join(__dirname, '../../lib/cli/init/template');
    for (const entry of readdirSync(template, { recursive: true, withFileTypes: true }).filter((one) => one.isFile())) {
      const source = join(entry.parentPath, entry.name);
      expect(readFileSync(source.replace(template, folder), 'utf8')).toBe(readFileSync(source, 'utf8'));
    }
    expect(readFileSync(join(folder, 'LICENSE'), 'utf8')).toBe('mine');
  });
});

test('nothing is written when a file is in the way, even a broken link', async () => {
  const folder = scratchFolder({ 'README.md': 'mine' });
  symlinkSync('nowhere', join(folder, 'main.ts'));
  const { code, stderr } = await runCommand('init', folder);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('already has README.md, main.ts, so') });
  expect(readdirSync(folder).sort()).toEqual(['README.md', 'main.ts']);
  expect(readFileSync(join(folder, 'README.md'), 'utf8')).toBe('mine');
});

test('a file in place of the folder is refused', async () => {
  const file = join(scratchFolder({ platform: 'mine' }), 'platform');
  const { code, stderr } = await runCommand('init', file);
  expect({ code, stderr }).toEqual({ code: 2, stderr: `error: Cannot write to ${file}: not a directory.\n` });
});

describe('--library', () => {
  test.each(['git+file:///src/library#v1', 'git@example.org:team/library.git', 'https://example.org/library.tgz'])(
    'keeps %s',
    (spec) => expect(packageJson('platform', spec)).toMatchObject({ dependencies: { 'cdk8s-crossplane': spec } }),
  );

  test('gives a tarball by its path from the new repository', async () => {
    const root = scratchFolder({ 'packs/library.tgz': '' });
    await runCommand('init', join(root, 'new/platform'), '--library', join(root, 'packs/library.tgz'));
    expect(packageIn(join(root, 'new/platform')).dependencies['cdk8s-crossplane']).toBe('file:../../packs/library.tgz');
  });

  test.each([
    ['missing.tgz', 'there is no file "missing.tgz"'],
    [__dirname, 'is a folder. npm would link it'],
  ])('refuses %s', async (spec, message) => {
    const folder = join(scratchFolder(), 'platform');
    const { code, stderr } = await runCommand('init', folder, '--library', spec);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(message) });
    expect(existsSync(folder)).toBe(false);
  });
});
