import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { asYaml, configMap, database, platform, xrd } from '../checks/diff/platform';
import { scratchFolder } from '../manifests/scratch-folder';
import { runCommand } from './run-command';

const folder = (resources) => scratchFolder({ 'platform.yaml': asYaml(...platform(resources)) });
const ID = 'deleted:Store/shop/orders:db';

test('exits 0 when nothing changes', async () => {
  expect(await runCommand('diff', folder({ db: database() }), folder({ db: database() }))).toEqual({
    ...{ code: 0, stderr: '' },
    stdout: 'No changes. Compared 1 XR and 0 samples.\n',
  });
});

test('exits 1 for a deletion, until the id that it prints is acknowledged', async () => {
  const sides = [folder({ db: database() }), folder({})];
  const { code, stdout } = await runCommand('diff', ...sides);
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /^Destructive\n {2}deleted Instance shop\/db, of Store shop\/orders\n.*\n {4}at .*platform\.yaml:\d+\n/,
  );
  const id = /id: (\S+)/.exec(stdout)?.[1] ?? '';
  expect(await runCommand('diff', '--acknowledge', id, ...sides, '--acknowledge', 'stale')).toEqual({
    code: 0,
    stdout: expect.stringContaining(`acknowledged: ${ID}`),
    stderr: 'warning: --acknowledge stale matches no change that needs it. Correct the id, or remove the flag.\n',
  });
});

test('prints JSON, and Markdown in which values stay text', async () => {
  const sides = [folder({ db: database(), a: configMap('a') }), folder({ a: configMap('a', { x: '<img> @all' }) })];
  const json = JSON.parse((await runCommand('diff', ...sides, '--format', 'json')).stdout);
  expect(json).toMatchObject({ ok: false, changes: [{ id: ID, impact: 'destructive' }, { type: 'changed' }] });
  const { stdout } = await runCommand('diff', ...sides, '--format', 'markdown');
  expect(stdout).toContain(`  - Id: \`${ID}\`\n`);
  expect(stdout).toContain('\\<img\\> \\@all');
});

test.each([
  ['an empty folder', () => [folder({}), scratchFolder()], /holds no manifests/],
  ['a missing folder', () => [folder({}), join(scratchFolder(), 'dist')], /Cannot read/],
  [
    'a broken XRD',
    () => [folder({}), scratchFolder({ 'a.yaml': asYaml(xrd({}, { versions: [] })) })],
    /a\.yaml:10: spec\.versions/,
  ],
  ['an unknown format', () => [folder({}), folder({}), '--format', 'xml'], /text, json, markdown/],
])('exits 2 for %s', async (_, args, message) => {
  expect(await runCommand('diff', ...args())).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});

describe('a git ref', () => {
  const repository = scratchFolder({
    'my dist/plätform [1].yaml': asYaml(...platform({ db: database() })),
    'my dist/notes.txt': 'kind: none',
    'planes/east/config.yaml': asYaml(configMap('east')),
    'elsewhere/config.yaml': asYaml(configMap('other')),
  });
  const dist = join(repository, 'my dist');
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.org', ...args], {
      cwd: repository,
    }).toString();

  beforeAll(() => {
    git('init', '--quiet', '--initial-branch=main');
    git('add', '.');
    git('commit', '--quiet', '--no-gpg-sign', '--no-verify', '--message', 'Start');
    writeFileSync(join(dist, 'plätform [1].yaml'), asYaml(...platform({})));
  });

  test.each(['main', 'HEAD~0', 'main:my dist/'])('%s is read without touching the work tree', async (ref) => {
    const status = git('status', '--porcelain');
    const { code, stdout } = await runCommand('diff', ref, dist, '--format', 'json');
    expect([code, JSON.parse(stdout).changes.map(({ id }) => id)]).toEqual([1, [ID]]);
    expect(git('status', '--porcelain')).toBe(status);
  });

  test.each(['mian', 'main; touch made', '$(touch made)', '--output=made', '--all'])('%s stays text', async (ref) => {
    const { code, stderr } = await runCommand('diff', '--', ref, dist);
    expect([code, stderr]).toEqual([2, expect.stringContaining(`${ref} is not a file or a folder, nor a git ref`)]);
    expect(readdirSync(dist)).not.toContain('made');
  });

  test("of one control plane's folder is compared with that control plane", async () => {
    expect((await runCommand('diff', 'main', join(repository, 'planes/east'))).stdout).toMatch(/^No changes/);
  });

  test('that lacks the folder is an error, not an empty platform', async () => {
    expect((await runCommand('diff', 'main:dist', dist)).stderr).toContain('main has no manifests under dist');
  });
});
