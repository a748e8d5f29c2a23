// A repository also holds what no cluster gets: examples, pages of snippets, and mocks for Crossplane's CLI.
import { check, diff } from '../../lib/checks';
import { printYaml } from '../../lib/manifests/print';
import { gates } from './diff/platform';
import { folderOf } from './folders';
import {
  api,
  composition,
  configMap,
  core,
  doc,
  flux,
  named,
  object,
  text,
  version,
  workload,
  xr,
  xrd,
} from './manifests';

const repository = (files) => folderOf({ 'README.md': '', ...files });
const levelsOf = async (id, files) =>
  (await check(repository(files))).findings.filter((one) => one.id === id).map(({ level }) => level);

const old = [named('apiextensions.crossplane.io/v1alpha1', 'EnvironmentConfig', 'a', { data: {} })];

test.each([
  ['examples/a.yaml', {}, 'unchecked'],
  ['render/extra-resources/a.yaml', {}, 'unchecked'],
  ['render/observed.yaml', {}, 'unchecked'],
  ['config/a.yaml', {}, 'error'],
  ['mocks/a.yaml', { 'flux.yaml': [flux('mocks')] }, 'error'],
])('a manifest that is refused at %s, beside %j, is %s', async (path, more, level) => {
  expect(await levelsOf('manifest-invalid', { [path]: old, ...more })).toEqual([level]);
});

test('a change that breaks an example still blocks', async () => {
  const side = (name) => repository({ 'examples/a.yaml': [configMap({}, { name })] });
  expect(gates(await diff(side('a'), side('Not A Name')))).toContainEqual(expect.stringContaining('check-failed'));
});

test.each([
  [['# Example 1: small', '# Example 2: large'], 'unchecked'],
  [['# An example for example.org', '# See example.org'], 'warning'],
])('one object twice in a file with the comments %j is %s', async (comments, level) => {
  const file = comments.map((line, n) => `${line}\n${printYaml([configMap({ n: `${n}` }, { name: 'a' })])}`);
  expect(await levelsOf('defined-twice', { 'a.yaml': file.join('---\n') })).toEqual([level]);
});

test.each([
  ['apis/api.yaml', 'warning'],
  ['examples/api.yaml', 'unchecked'],
])('an example XR that names no composition of the XRD at %s is %s', async (path, level) => {
  const files = { [path]: api(''), 'examples/xr.yaml': [xr({ crossplane: { compositionRef: { name: 'b' } } })] };
  expect(await levelsOf('reference-unresolved', files)).toEqual([level]);
});

test.each([
  ['with a composition beside it', [composition('', { name: 'b' })], 'unchecked'],
  ['alone', [], 'error'],
])("an XR that another example's XRD refuses, %s, is %s", async (_, beside, level) => {
  const files = { 'examples/a/api.yaml': api(''), 'examples/b/xr.yaml': [xr({ size: 'a' }), ...beside] };
  expect(await levelsOf('xr-refused', files)).toEqual([level]);
});

test('what is composed is not judged for certain by a CRD among the examples', async () => {
  const schema = { openAPIV3Schema: object({ spec: object({ size: text }, { required: ['size'] }) }) };
  const crd = named('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'disks.other.org', {
    spec: {
      ...{ group: 'other.org', scope: 'Namespaced', names: { kind: 'Disk', plural: 'disks' } },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  });
  const platform = api(doc('a', { apiVersion: 'other.org/v1', kind: 'Disk', spec: {} }));
  const levels = (path) => levelsOf('composed-resource-invalid', { 'apis/api.yaml': platform, [path]: [crd] });
  expect([await levels('crds/crd.yaml'), await levels('examples/crd.yaml')]).toEqual([['warning'], ['unchecked']]);
});

test('a sample has nothing of use for a free-form field, so a refusal of that is a note', async () => {
  const free = { type: 'array', items: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const made: any = workload('Deployment');
  made.spec.template.spec.tolerations = '<<{{ $xr.spec.tolerations | default list | toJson }}>>';
  const files = { 'api.yaml': api(doc('a', made), { tolerations: free }, { required: ['tolerations'] }) };
  expect(new Set(await levelsOf('composed-resource-invalid', files))).toEqual(new Set(['unchecked']));
});

test('fields of another version are only in doubt where some other tool converts that XRD', async () => {
  const versions = [version({}), version({ size: text }, { name: 'v2', referenceable: false })];
  const levels = (name) =>
    levelsOf('version-fields-lost', {
      'api.yaml': [xrd({}, { more: { versions } }), named('other.org/v1', 'ConversionConfig', 'a', { spec: { name } })],
    });
  expect([await levels('apps.example.org'), await levels('dbs.example.org')]).toEqual([['unchecked'], ['warning']]);
});

describe('an XRD with several compositions and no default', () => {
  const both = [composition(''), composition('', { name: 'other' })];

  test('is not reported where every XR must choose', async () => {
    const choosing = xrd({ compositionSelector: object({}) }, { required: ['compositionSelector'] });
    expect(await levelsOf('no-default-composition', { 'api.yaml': [choosing, ...both] })).toEqual([]);
  });

  test('is a note where they lie beside another copy of it', async () => {
    const files = { 'xrd.yaml': [xrd()], 'lesson/api.yaml': [xrd({ size: text }), ...both] };
    expect(new Set(await levelsOf('no-default-composition', files))).toEqual(new Set(['unchecked']));
  });
});

test("a scaffolder's template of an XR is only a note, whatever is wrong with it", async () => {
  const levels = (name) => levelsOf('xr-refused', { 'api.yaml': api(''), 'xr.yaml': [xr({ size: 'a' }, name)] });
  expect([await levels('<% name %>-a'), await levels('${{ values.name }}'), await levels('a')]).toEqual([
    ['unchecked'],
    ['unchecked'],
    ['error'],
  ]);
});

test.each([
  ['apps', {}, 'error'],
  ['docs/archive', {}, 'unchecked'],
  ['apps', { 'apps/Chart.yaml': 'name: a' }, 'unchecked'],
])('a Kustomization in %s that lists no file, beside %j, is %s', async (folder, more, level) => {
  const files = { 'api.yaml': api(''), [`${folder}/kustomization.yaml`]: 'resources: [all.yaml]', ...more };
  expect(await levelsOf('kustomization-not-built', files)).toEqual([level]);
});

test.each([
  ['other.org/v1', 'Disk', 'unchecked'],
  ['example.org/v1', 'Disk', 'warning'],
  ['other.org/v1', 'App', 'warning'],
])('a loose composition for %s %s, which no XRD defines, is %s', async (apiVersion, kind, level) => {
  const stray = composition('', { name: 'b', more: { compositeTypeRef: { apiVersion, kind } } });
  expect(await levelsOf('reference-unresolved', { 'api.yaml': api(''), 'b.yaml': [stray] })).toEqual([level]);
});

describe('the provider config of a managed resource', () => {
  const record = named('dns.cloudflare.crossplane.io/v1', 'Record', 'a', { spec: { forProvider: {} } });
  const config = (name) => named('cloudflare.cloudflare.crossplane.io/v1', 'ProviderConfig', name);

  test.each([
    ['is found in a group beside its own', [config('default')], []],
    ['is missed where that group has another', [config('prod')], ['warning']],
    ['is only a note where the repository has none for that provider', [], ['unchecked']],
  ])('%s', async (_, configs, expected) => {
    expect(await levelsOf('reference-unresolved', { 'a.yaml': [core(), record, ...configs] })).toEqual(expected);
  });
});

test('an annotation that is no text is a fault, unless Kustomize rewrites it', async () => {
  const files = { 'apps/a.yaml': [configMap({}, { name: 'a', annotations: { debug: false } })] };
  expect(await levelsOf('text-changes-type', files)).toEqual(['error']);
  const { findings } = await check(repository({ ...files, 'apps/kustomization.yaml': 'resources: [a.yaml]' }));
  expect(findings).toEqual([]);
});

test('a file that a Kustomization lists twice is not called a copy of itself', async () => {
  const files = { 'a.yaml': [configMap({}, { name: 'a' })], 'kustomization.yaml': 'resources: [./a.yaml, a.yaml]' };
  expect((await check(repository(files))).findings).toMatchObject([
    { id: 'defined-twice', message: expect.stringMatching(/kustomization.yaml reaches this file twice/) },
  ]);
});
