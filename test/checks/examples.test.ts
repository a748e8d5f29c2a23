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
  pkg,
  text,
  version,
  workload,
  wrap,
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

test.each(['<% name %>-a', '${{ values.name }}'])(
  "an XR named %s is passed over as a scaffolder's template",
  async (name) => {
    const side = (value) =>
      repository({ 'api.yaml': api(doc('a', configMap({ value }))), 'xr.yaml': [xr({ size: 'a' }, name)] });
    expect(await check(side('a'))).toMatchObject({ ok: true, passedOver: [{ reason: 'not-a-manifest' }] });
    expect(gates(await diff(side('a'), side('b')))).toEqual([]);
  },
);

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

test('the conditions that an XRD declares are not judged, since Crossplane writes its own', async () => {
  const levels = (field) =>
    levelsOf('xrd-invalid', { 'a.yaml': [xrd({}, { status: { [field]: { type: 'array', items: {} } } })] });
  expect([await levels('conditions'), await levels('phases')]).toEqual([[], ['error']]);
});

test('an unknown field with no value is an error only where server-side apply is known to be used', async () => {
  const files = { 'apps/a.yaml': [{ ...configMap({}, { name: 'a' }), stray: null }] };
  const levels = (more) => levelsOf('manifest-invalid', { ...files, ...more });
  expect([await levels({}), await levels({ 'flux.yaml': [flux('apps')] })]).toEqual([['unchecked'], ['error']]);
});

test.each([
  ['provider-kubernetes', 'warning'],
  ['provider-kubernetes-plus', 'unchecked'],
])('an unknown field of an Object under %s is %s', async (name, level) => {
  const files = { 'a.yaml': [pkg('Provider', name), wrap(configMap({}, { name: 'a' }), { fromObject: {} })] };
  expect(await levelsOf('manifest-invalid', files)).toEqual([level]);
});

test('a file that is not YAML until a script fills it in is a note', async () => {
  const files = { 'a.yaml': 'apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n$DATA\ntype: Opaque\n' };
  const levels = (more) => levelsOf('manifest-invalid', { 'api.yaml': api(''), ...files, ...more });
  expect([await levels({ 'lint.sh': 'yq . a.yaml' }), await levels({ 'up.sh': 'envsubst < a.yaml' })]).toEqual([
    ['warning'],
    ['unchecked'],
  ]);
});

test.each([
  ['a second field that happens to have its value', 'other', 'warning'],
  ['the same field', 'name', 'error'],
])('one object under two keys, named by a field and by %s, is %s', async (_, second, level) => {
  const one = { ...text, enum: ['web'] };
  const naming = (key, field) => doc(key, configMap({ key }, { name: `{{ $xr.spec.${field} }}` }));
  const spec = { name: one, [second]: one };
  const files = { 'api.yaml': api(naming('a', 'name') + naming('b', second), spec, { required: Object.keys(spec) }) };
  expect(await levelsOf('never-settles', files)).toEqual([level]);
});

test('a composed kind that no XRD defines may be of another repository, and is an error where folders are named', async () => {
  const files = { 'apis/api.yaml': [...api(doc('a', xr({}, 'a', 'Database'))), xr()], 'flux.yaml': [flux('apis')] };
  const folder = repository(files);
  const levels = async (path) =>
    (await check(path)).findings.filter(({ id }) => id === 'xr-refused').map(({ level }) => level);
  expect([await levels(folder), await levels(`${folder}/apis`)]).toEqual([['unchecked'], ['error']]);
});

test('two APIs that name an object alike are only in doubt where one is used through claims alone', async () => {
  const template = doc('a', configMap({}, { name: '{{ $xr.metadata.name }}', namespace: 'a' }));
  const legacy = (kind) => {
    const claimNames = { kind: `${kind}Claim`, plural: `${kind.toLowerCase()}claims` };
    const definition = xrd({}, { kind, more: { scope: 'LegacyCluster', claimNames } });
    return [
      { ...definition, apiVersion: 'apiextensions.crossplane.io/v1' },
      composition(template, { kind, name: kind.toLowerCase() }),
    ];
  };
  const levels = (...more) => levelsOf('name-collision', { 'a.yaml': [...legacy('App'), ...legacy('Db'), ...more] });
  expect([await levels(), await levels(xr({}, 'shop', 'AppClaim'))]).toEqual([['warning'], ['unchecked']]);
});

test("a project's file holds no data that a change could lose", async () => {
  const side = (name) => [...api(''), named('meta.dev.upbound.io/v2alpha1', 'Project', name, { spec: {} })];
  expect(gates(await diff(side('a'), side('b')))).toEqual([]);
});
