import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, diff } from '../../lib/checks';
import { listFiles } from '../../lib/manifests/files';
import { loadFile, loadManifests } from '../../lib/manifests/load';
import { runCommand } from '../cli/run-command';
import { folderOf } from './folders';
import { api, doc, named, pkg, xr } from './manifests';

const bucket = { apiVersion: 's3.aws.m.upbound.io/v1beta1', kind: 'Bucket', spec: { forProvider: { region: 'eu' } } };
const platform = [
  ...api(doc('bucket', bucket)),
  ...['go-templating', 'auto-ready'].map((name) => pkg('Function', `function-${name}`)),
];
const K = 'kustomization.yaml';
const listing = (resources, more = {}) => [{ resources, ...more }];
const base = {
  [`base/${K}`]: listing(['platform.yaml', 'shop.yaml']),
  'base/platform.yaml': platform,
  'base/shop.yaml': [xr()],
};
const patch = (labels) => [named('example.org/v1', 'App', 'shop', {}, { labels })];
const patched = {
  ...base,
  [`prod/${K}`]: listing(['../base'], { patches: [{ path: 'patch.yaml' }] }),
  'prod/patch.yaml': patch({ a: 'b' }),
};

const names = (input) =>
  loadManifests(input).map(
    ({ manifest: { kind, metadata } }) => `${kind} ${metadata?.namespace ?? ''}/${metadata?.name}`,
  );

/** The ids that block a change from some files to the same with some replaced. */
async function blocking(files, changes) {
  const after = Object.fromEntries(Object.entries({ ...files, ...changes }).filter(([, content]) => content));
  const { changes: found, notChecked } = await diff(folderOf(files), folderOf(after));
  return [...found.filter(({ impact }) => impact !== 'safe'), ...notChecked.filter((one) => one.blocking)].map(
    ({ id }) => id,
  );
}

describe('reading', () => {
  test('an overlay gives its base in its namespace, also when the base is outside the folder', () => {
    const folder = folderOf({ ...base, [`prod/${K}`]: listing(['../base'], { namespace: 'prod' }) });
    expect(names(folder).slice(-2)).toEqual(['Function /function-auto-ready', 'App prod/shop']);
    expect(names(join(folder, 'prod'))).toEqual(names(folder));
  });

  test('a namespace renames the Namespace, and a binding follows its account', () => {
    const subjects = ['web', 'other'].map((name) => ({ kind: 'ServiceAccount', name, namespace: 'old' }));
    const objects = [
      named('v1', 'Namespace', 'old'),
      named('v1', 'ServiceAccount', 'web', {}, { namespace: 'old' }),
      named('rbac.authorization.k8s.io/v1', 'ClusterRoleBinding', 'web', { subjects }),
    ];
    const folder = folderOf({ [K]: listing(['a.yaml'], { namespace: 'new' }), 'a.yaml': objects });
    expect(names(folder)).toEqual(['Namespace /new', 'ServiceAccount new/web', 'ClusterRoleBinding /web']);
    expect(loadManifests(folder)[2].manifest.subjects).toMatchObject([{ namespace: 'new' }, { namespace: 'old' }]);
  });

  test('a patch is no manifest, and check says that it was left out', async () => {
    const { ok, findings } = await check(folderOf(patched));
    expect(findings).toMatchObject([{ id: 'kustomization-not-built', message: expect.stringContaining('patch.yaml') }]);
    expect(ok).toBe(true);
  });

  test('an entry that names nothing is an error, and a remote one is not', async () => {
    const levels = async (entry) =>
      (await check(folderOf({ ...base, [K]: listing(['base', entry]) }))).findings.map(({ level }) => level);
    expect([await levels('gone.yaml'), await levels('https://example.org/base')]).toEqual([['error'], ['unchecked']]);
  });

  test.each([
    [{ [`a/${K}`]: listing(['../b']), [`b/${K}`]: listing(['../a']) }, 'leads back to it'],
    [{ [K]: listing('a.yaml') }, 'resources must be a list of paths'],
    [{ [K]: listing([], { namespace: 7 }) }, 'namespace must be text'],
  ])('%j is refused', (files, reason) => {
    expect(() => loadManifests(folderOf(files))).toThrow(reason);
  });

  test('bases that multiply are refused', () => {
    const levels = [...Array(40).keys()].map((level) => [
      `${level}/${K}`,
      listing(Array(2).fill(level ? `../${level - 1}` : '../base')),
    ]);
    expect(() => loadManifests(folderOf({ ...base, ...Object.fromEntries(levels) }))).toThrow(
      'more than 100000 objects',
    );
  });

  test.each(['../../dist', '../upgrade/fixtures/0.1.0'])('the empty lists in %s hide nothing', (path) => {
    const folder = join(__dirname, path);
    const files = listFiles(folder).flatMap((file) => loadFile(file));
    const every = files.map(({ manifest }) => manifest).filter(({ metadata }) => metadata);
    expect(every.length).toBeGreaterThan(20);
    expect(loadManifests(folder).map(({ manifest }) => manifest)).toEqual(every);
  });
});

describe('diff', () => {
  const DELETED = ['deleted:App/team/shop', 'deleted:App/team/shop:bucket'];
  const apps = { 'platform.yaml': platform, [`apps/${K}`]: listing(['shop.yaml']), 'apps/shop.yaml': [xr()] };

  test.each([
    ['a file that is no longer listed', base, { [`base/${K}`]: listing(['platform.yaml']) }],
    ['the last file of a list', apps, { [`apps/${K}`]: listing([]) }],
    [
      'a folder that is no longer listed',
      { ...apps, [K]: listing(['platform.yaml', 'apps']) },
      { [K]: listing(['platform.yaml']) },
    ],
    ['another namespace', apps, { [`apps/${K}`]: listing(['shop.yaml'], { namespace: 'other' }) }],
  ])('%s deletes the XR', async (_, files, changes) => {
    expect(await blocking(files, changes)).toEqual(DELETED);
  });

  const overlay = (more) => ({ [`prod/${K}`]: listing(['../base'], more) });
  const component = {
    ...base,
    ...overlay({ components: ['../extra'] }),
    [`extra/${K}`]: [{ kind: 'Component', resources: ['a.yaml'] }],
    'extra/a.yaml': patch({}),
  };

  test.each([
    ['a patch', patched, { 'prod/patch.yaml': patch({ a: 'c' }) }],
    ['the end of a patch', patched, { ...overlay({}), 'prod/patch.yaml': undefined }],
    ['an image', { ...base, ...overlay({}) }, overlay({ images: [{ name: 'a', newTag: '2' }] })],
    ['a remote base', { ...base, ...overlay({}) }, { [`prod/${K}`]: listing(['../base', 'github.com/a/b?ref=v2']) }],
    [
      "a generator's file",
      { ...base, ...overlay({ configMapGenerator: [{ files: ['key=a.conf'] }] }), 'prod/a.conf': 'a' },
      { 'prod/a.conf': 'b' },
    ],
    ["a component's file", component, { 'extra/a.yaml': patch({ a: 'b' }) }],
  ])('a change of %s blocks', async (_, files, changes) => {
    expect(await blocking(files, changes)).toEqual(['not-checked:prod']);
  });

  test('a harmless change under a patch that stays passes', async () => {
    expect(
      await blocking(patched, { 'base/shop.yaml': [{ ...xr(), metadata: { ...xr().metadata, labels: { a: 'b' } } }] }),
    ).toEqual([]);
  });

  test('a git ref is read through its Kustomizations, with a base outside the folder', async () => {
    const folder = folderOf(patched);
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.org', ...args], { cwd: folder });
    git('init', '--quiet');
    git('add', '.');
    git('commit', '--quiet', '--message', 'Start');
    expect((await diff('HEAD', join(folder, 'prod'))).ok).toBe(true);
    const file = join(folder, 'base', K);
    writeFileSync(file, readFileSync(file, 'utf8').replace(/.*shop.yaml\n/, ''));
    expect((await diff('HEAD', join(folder, 'prod'))).changes.map(({ id }) => id)).toEqual(DELETED);
  });
});

describe('one object in two folders', () => {
  const twice = (a, b) => ({ 'platform.yaml': platform, [`${a}/shop.yaml`]: [xr()], [`${b}/shop.yaml`]: [xr()] });

  test.each([
    ['clusters/prod', 'clusters/test', []],
    ['prod', 'test', ['defined-twice']],
  ])('%s and %s are control planes of their own', async (a, b, findings) => {
    expect((await check(folderOf(twice(a, b)))).findings.map(({ id }) => id)).toEqual(findings);
    expect(await blocking(twice(a, b), { [`${a}/shop.yaml`]: undefined })).toContain(`deleted:${a}:App/team/shop`);
  });

  test.each([
    ['apps', 'error', false],
    ['examples', 'unchecked', true],
  ])('three copies under %s/ are one finding', async (folder, level, ok) => {
    const copies = ['a', 'b', 'c'].map((name) => [
      `${folder}/${name}.yaml`,
      [named('v1', 'ConfigMap', 'm', { data: { name } })],
    ]);
    expect(await check(folderOf(Object.fromEntries(copies)))).toMatchObject({
      ok,
      findings: [
        { id: 'defined-twice', level, message: expect.stringMatching(/a.yaml:\d+, \S+b.yaml:\d+, and differently/) },
      ],
    });
  });

  test('overlays of one base are too', async () => {
    const overlays = ['prod', 'test'].map((name) => [`${name}/${K}`, listing(['../base'])]);
    const files = { ...base, ...Object.fromEntries(overlays) };
    expect((await check(folderOf(files))).findings).toEqual([]);
    expect(await blocking(files, { [`test/${K}`]: listing(['../base'], { namespace: 'b' }) })).toEqual([
      'deleted:test:App/team/shop',
      'deleted:test:App/team/shop:bucket',
    ]);
  });

  test('a change to the copy that would lose blocks', async () => {
    const settings = (value) => [named('v1', 'ConfigMap', 'settings', { data: { value } })];
    const files = { 'a/settings.yaml': settings('1'), 'b/settings.yaml': settings('2') };
    expect(await blocking(files, { 'a/settings.yaml': settings('3') })).toEqual(['not-checked:ConfigMap/settings']);
  });

  test('render says which copy it took', async () => {
    const folder = folderOf({ 'shop.yaml': [xr()], 'a/platform.yaml': platform, 'b/platform.yaml': api('') });
    const { stderr } = await runCommand('render', join(folder, 'shop.yaml'), folder);
    expect(stderr).toMatch(/Composition app is defined at \S+a\/platform.yaml:\d+ and at \S+b\/platform.yaml:\d+/);
  });
});
