import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { audit, check, diff } from '../../lib/checks';
import { loadManifests } from '../../lib/manifests/load';
import { runCommand } from '../cli/run-command';
import { scratchFolder } from '../manifests/scratch-folder';
import { asYaml, composition, configMap, gates, platform, store, xrd } from './diff/platform';

const map = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\n`;
const fragment =
  'apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nmetadata: { name: a }\n(a > `1`): true\n';
const chainsaw = 'apiVersion: chainsaw.kyverno.io/v1alpha1\nkind: Test\nmetadata: { name: a }\n';
const names = (files) => loadManifests(scratchFolder(files)).map(({ manifest }) => manifest.metadata?.name);
const repository = (more = {}) =>
  scratchFolder({ 'platform.yaml': asYaml(...platform({ config: configMap('a') })), ...more });

test.each([
  ['a Chainsaw test', { 'test/a/chainsaw-test.yaml': chainsaw, 'test/a/xr.yaml': map('b') }],
  [
    'one saved on Windows',
    { 'test/a/a.yaml': `\uFEFF${chainsaw.replaceAll('\n', '\r\n')}`, 'test/a/b.yaml': map('b') },
  ],
  ['a kuttl test', { 'test/a/00-assert.yaml': fragment, 'test/a/00-install.yaml': map('b') }],
  ['expected output', { 'apis/expected.yaml': map('b'), 'apis/a.golden.yaml': map('c') }],
  ['a folder of tests', { 'tests/a/b.yaml': 'apiVersion: [', 'tests/kustomization.yaml': 'resources: 1' }],
  ['a template', { 'templates/a.yaml': `{{- if .on }}\n${map('b')}{{- end }}\n`, 'b.yaml': map('{{ name }}') }],
  ['a template whose braces look like mappings', { 'a.yaml': `${map('a')}data:\n  b: {{ c }}\n` }],
  [
    'a template with delimiters of its own',
    { 'a.yaml': `${map('a')}data:\n  a: b\n<< if .on >>\n  c: d\n`, 'b.yaml': `[[ range .all ]]\n${map('b')}` },
  ],
  [
    'a ytt template',
    { 'a.yaml': `#@ load("@ytt:data", "data")\n---\n${map('a')}`, 'b.yaml': `${map('b')}data: #@ data.values.all\n` },
  ],
  [
    'a Composition with delimiters other than braces',
    { 'a.yaml': `${fragment}spec:\n  a: b\n  << if .a ->>\n  - c: [\n` },
  ],
  [
    'a large file of unclosed delimiters, or of blank lines',
    { 'a.yaml': `{${'<<a[[a'.repeat(200_000)}`, 'b.yaml': `#@x${'\n'.repeat(1_000_000)}` },
  ],
  ["a Composition with Helm's values", { 'a.yaml': `${fragment}spec:\n  a: {{ .Values.a }}\n` }],
  ['a file with a line to fill in', { 'a.yaml': `${map('a')}data:\n  a: b\n  <more settings here>\nc: d\n` }],
  ['a file with a kind and a version', { 'role.yaml': 'kind: role\nversion: v7\nmetadata: { name: a }\n' }],
  ["another tool's file", { 'a.json': '{\n // A comment.\n "apiVersion": 1,\n}', 'b.yaml': Buffer.from([0xff, 0xfe]) }],
])('%s is passed over', (_, files) => {
  expect(names({ 'real.yaml': map('real'), ...files })).toEqual(['real']);
});

test.each([
  ['a cluster named e2e', { 'clusters/e2e/a.yaml': map('a') }],
  ["ytt's code in a text", { 'a.yaml': `${map('a')}data:\n  b.yaml: |\n    #@ load("a")\n` }],
  ['a golden path', { 'golden-path.yaml': map('a') }],
  ['what a Kustomization lists', { 'kustomization.yaml': 'resources: [tests/a.yaml]', 'tests/a.yaml': map('a') }],
  ['an API beside its test', { 'api/chainsaw-test.yaml': chainsaw, 'api/composition.yaml': fragment }],
])('%s is read', (_, files) => {
  expect(names(files)).toEqual(['a']);
});

test('a manifest that is not YAML stops the run, though it holds a template, and so does a named file', () => {
  expect(() => names({ 'a.yaml': `${fragment} {{ if .a }}: [\n` })).toThrow('not valid YAML');
  expect(() => names({ 'a.yaml': `${map('a')}data:\n  alert: |\n    {{ .a }}\nbad: [\n` })).toThrow('not valid YAML');
  const folder = scratchFolder({ 'tests/expected.yaml': map('{{ name }}') });
  expect(() => loadManifests(join(folder, 'tests/expected.yaml'))).toThrow('expected.yaml:');
});

test.each(['drafts', 'drafts/', './apis/drafts', '**/drafts/*.yaml', 'bro*.yaml'])('exclude takes %s', async (glob) => {
  const folder = scratchFolder({ 'a.yaml': map('a'), 'apis/drafts/broken.yaml': `${map('b')} bad: [` });
  const { passedOver } = await check(folder, { exclude: [glob] });
  expect(passedOver).toEqual([{ file: join(folder, 'apis/drafts/broken.yaml'), reason: 'excluded' }]);
});

test('each command says what it passed over', async () => {
  const xr = JSON.stringify(platform({ config: configMap('a') }).at(-1));
  const folder = repository({ 'tests/assert.yaml': fragment, 'draft.yaml': `${map('b')} bad: [`, 'xr.txt': xr });
  for (const args of [['check'], ['audit'], ['diff', folder], ['render', join(folder, 'xr.txt')]]) {
    const { code, stdout, stderr } = await runCommand(...args, folder, '--exclude', 'draft.yaml');
    expect(stdout + stderr).toMatch(/Passed over as excluded: \S+draft.yaml.[^]*as parts of tests: \S+assert.yaml/);
    expect(code).toBeLessThan(2);
  }
  expect((await audit(folder, { exclude: ['draft.yaml'] })).passedOver).toHaveLength(2);
});

test('diff blocks on what was passed over and has changed', async () => {
  const side = (name) => repository({ 'tests/a.yaml': map(name), 'drafts/a.yaml': map(name) });
  const compare = (name, acknowledge: string[] = []) =>
    diff(side('a'), side(name), { exclude: ['drafts'], acknowledge });
  expect(await compare('a')).toMatchObject({ ok: true, notChecked: [] });
  expect(gates(await compare('b'))).toEqual(['not-checked:drafts/a.yaml', 'not-checked:tests/a.yaml']);
  expect((await compare('b', ['not-checked:tests/*', 'not-checked:drafts/*'])).ok).toBe(true);
});

test('diff names a broken file that has not changed, blocks on one that is mended, and stops at a new one', async () => {
  const [broken, mended] = [`${map('b')} bad: [`, map('b')];
  const compare = (before, after) => diff(repository({ 'b.yaml': before }), repository({ 'b.yaml': after }));
  expect(await compare(broken, broken)).toMatchObject({
    ok: true,
    notChecked: [{ id: 'not-checked:b.yaml', message: expect.stringContaining('not valid YAML') }],
  });
  expect(gates(await compare(broken, mended))).toEqual(['not-checked:b.yaml']);
  await expect(compare(mended, broken)).rejects.toThrow('not valid YAML');
  await expect(compare(broken, `${broken} 1`)).rejects.toThrow('not valid YAML');
});

describe('a manifest that a cluster would refuse', () => {
  const compare = (before, after) => diff(repository({ 'b.yaml': before }), repository({ 'b.yaml': after }));

  test.each([
    [
      'has no name',
      { apiVersion: 'example.org/v1', kind: 'Other', metadata: {}, spec: {} },
      'metadata.name: Required value',
    ],
    [
      'is an XRD of an old version',
      { ...xrd(), apiVersion: 'apiextensions.crossplane.io/v1beta1', metadata: { name: 'a' } },
      'Crossplane has no CompositeResourceDefinition',
    ],
    [
      'is a Composition with no steps',
      { ...composition({}, 'a'), spec: { ...composition({}).spec, pipeline: [] } },
      'pipeline',
    ],
  ])('and %s is named by diff while it is unchanged, and stops it otherwise', async (_, manifest, cause) => {
    const text = asYaml(manifest);
    expect(await compare(text, text)).toMatchObject({
      ok: true,
      notChecked: [{ message: expect.stringContaining(cause) }],
    });
    await expect(compare(map('b'), text)).rejects.toThrow(cause);
    await expect(compare(text, `${text}status: {}\n`)).rejects.toThrow(cause);
  });

  test('does not let a change to what rests on it pass', async () => {
    const side = (name) =>
      scratchFolder({
        'a.yaml': asYaml(
          { ...xrd(), apiVersion: 'apiextensions.crossplane.io/v1beta1' },
          composition({ config: configMap(name) }),
          store(),
        ),
      });
    expect(gates(await diff(side('a'), side('b')))).toEqual(['not-checked:store']);
  });
});

test('a link that leads nowhere stops no check, and is a finding if it is named as a manifest', async () => {
  const lonely =
    'apiVersion: pkg.crossplane.io/v1\nkind: Function\nmetadata: { name: a }\nspec: { package: a.org/a:v1 }\n';
  const folder = repository({ 'function.yaml': lonely });
  for (const name of ['notes.md', 'gone.yaml']) symlinkSync('nowhere', join(folder, name));
  const { findings } = await check(folder);
  expect(findings.map(({ id }) => id)).toContain('function-not-installed');
  expect(findings.filter(({ origin }) => origin.resource.startsWith('File'))).toMatchObject([
    { level: 'error', message: expect.stringMatching(/gone.yaml: no such file/) },
  ]);
  expect(() => loadManifests(folder)).toThrow('gone.yaml: no such file');
});
