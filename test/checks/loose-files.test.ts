// At a repository's root, a file that nothing applies may be a blank to fill in, a draft, or one step of several.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { check, diff } from '../../lib/checks';
import { gates } from './diff/platform';
import { folderOf } from './folders';
import {
  api,
  composition,
  configMap,
  doc,
  flux,
  named,
  pkg,
  secret,
  text,
  version,
  workload,
  wrap,
  xr,
  xrd,
} from './manifests';

const TEMPLATE = doc('a', configMap({ size: '{{ .observed.composite.resource.spec.size }}' }));
const platform = api(TEMPLATE, { size: { ...text, enum: ['small'] } });
const repository = (content, more = {}) =>
  folderOf({ 'README.md': '', 'api.yaml': platform, 'apps/a.yaml': content, ...more });
const levelsOf = async (id, folder) =>
  (await check(folder)).findings
    .filter((one) => one.id === id && !one.message.includes('sample'))
    .map(({ level }) => level);

const DEPEND_ON_USE: [string, string, unknown][] = [
  ['a name that is refused', 'manifest-invalid', [configMap({}, { name: 'Some Name' })]],
  ["another tool's kind", 'manifest-invalid', [named('v1', 'Template', 'a', { objects: [] })]],
  ['a file that is not YAML', 'manifest-invalid', 'apiVersion: v1\nkind: Secret\n bad: [\n'],
  ['a value that the XRD refuses', 'xr-refused', [xr({ size: 'pick one' })]],
  ['a misspelt kind of XR', 'xr-refused', [xr({}, 'a', 'Appp')]],
  [
    'an object that is defined twice',
    'defined-twice',
    [configMap({ a: 'a' }, { name: 'a' }), configMap({}, { name: 'a' })],
  ],
  ['a composition that is not there', 'reference-unresolved', [xr({ crossplane: { compositionRef: { name: 'b' } } })]],
  ['an XR that lacks what its template prints', 'missing-value-printed', [xr()]],
];

describe.each(DEPEND_ON_USE)('%s', (_, id, content) => {
  test('is a warning that says why, and still fails the check', async () => {
    const { ok, findings } = await check(repository(content));
    expect(findings.filter(({ level }) => level === 'error')).toEqual([]);
    expect([ok, findings.find((one) => one.id === id && one.message.includes('No Kustomization or sync'))]).toEqual([
      false,
      expect.objectContaining({ level: 'warning' }),
    ]);
  });

  test.each([
    ['a Kustomization lists it', { 'apps/kustomization.yaml': 'resources: [a.yaml]' }],
    ['Flux applies its folder', { 'flux.yaml': [flux('apps')] }],
  ])('is an error where %s', async (_, more) => {
    expect(await levelsOf(id, repository(content, more))).toEqual(['error']);
  });

  test('is an error where the folders are named', async () => {
    const root = repository(content);
    expect(await levelsOf(id, [join(root, 'api.yaml'), join(root, 'apps')])).toEqual(['error']);
  });
});

test.each([
  ['a field that does not exist', 'manifest-invalid', [{ ...configMap({}, { name: 'a' }), dta: {} }]],
  ['a version that is gone', 'manifest-invalid', [named('extensions/v1beta1', 'Ingress', 'a')]],
  ['a field that the XRD lacks', 'xr-refused', [xr({ sise: 'small' })]],
  [
    'a package with no registry',
    'package-unqualified',
    [pkg('Provider', 'provider-sql', 'crossplane/provider-sql:v1')],
  ],
])('%s stays an error, however its file is used', async (_, id, content) => {
  expect(await levelsOf(id, repository(content))).toEqual(['error']);
});

test('diff blocks a change that brings such a warning', async () => {
  const side = (name) => repository([configMap({}, { name })]);
  expect(gates(await diff(side('a'), side('not a name')))).toContainEqual(expect.stringContaining('manifest-invalid'));
});

test("an example's Kustomization does not show that its files are applied", async () => {
  const samples = { 'samples/kustomization.yaml': 'resources: [a.yaml]', 'samples/a.yaml': [xr({ size: 'pick one' })] };
  expect(await levelsOf('xr-refused', repository([], samples))).toEqual(['warning']);
});

test.each([
  [{}, 'error'],
  [{ exclude: '{*.json,a.*}' }, 'warning'],
  [{ exclude: '*claim*.yaml' }, 'error'],
  [{ include: 'b.yaml' }, 'warning'],
])('an Argo CD Application with the directory %j makes it the level %s', async (directory, level) => {
  const application = named('argoproj.io/v1alpha1', 'Application', 'a', {
    spec: { source: { path: 'apps', directory } },
  });
  expect(await levelsOf('xr-refused', repository([xr({ size: 'pick one' })], { 'argo.yaml': [application] }))).toEqual([
    level,
  ]);
});

test.each(['.git/HEAD', 'Readme.md', '.github/CODEOWNERS'])('%s marks the root of a repository', async (sign) => {
  const files = { [sign]: '', 'api.yaml': platform, 'a.yaml': [xr({ size: 'pick one' })] };
  expect(await levelsOf('xr-refused', folderOf(files))).toEqual(['warning']);
});

describe('a finding is only a note', () => {
  const badName = [configMap({}, { name: 'Some Name' })];

  test.each([
    ['manifest-invalid', badName, 'sed "s/Some Name/$1/" apps/a.yaml | kubectl apply -f -', 'unchecked'],
    ['manifest-invalid', badName, 'sed "s/Some Name/$1/" apps/data.yaml | kubectl apply -f -', 'warning'],
    ['manifest-invalid', badName, 'kubectl apply -f apps/a.yaml', 'warning'],
    ['xr-refused', [xr({ size: 'pick one' })], 'yq .spec.size <apps/a.yaml', 'unchecked'],
    ['xr-refused', [xr({ size: 'pick one' })], 'crossplane render apps/a.yaml api.yaml', 'warning'],
  ])('where a script changes or only reads its file: %s after %#', async (id, content, script, level) => {
    expect(await levelsOf(id, repository(content, { 'up.sh': script }))).toEqual([level]);
  });

  test('where it quotes a blank, whichever rule found it', async () => {
    const vpc = (value) => [xrd({ vpc: { ...text, pattern: '^vpc-', default: value } }), xr()];
    const found = async (manifests) => (await check(manifests)).findings.map(({ id, level }) => `${level} ${id}`);
    expect(await found(vpc('<vpc_id>'))).toEqual(['unchecked xr-refused', 'unchecked xrd-invalid']);
    expect(await found(vpc('subnet-1'))).toContain('error xrd-invalid');
    const twice = ['a', 'b'].map((name) => pkg('Provider', name, 'PLACEHOLDER'));
    expect(await found(twice)).toEqual(['unchecked package-installed-twice']);
  });

  test.each([
    ['a name is left blank', 'manifest-invalid', 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: # choose one\n'],
    ['a Function may be a local image', 'package-unqualified', [pkg('Function', 'mine', 'mine:local')]],
    ['a kind may be of some other tool', 'xr-refused', [xr({}, 'a', 'Pattern')]],
  ])('where %s, unless a Kustomization lists it', async (_, id, content) => {
    expect(await levelsOf(id, repository(content))).toEqual(['unchecked']);
    const listed = repository(content, { 'apps/kustomization.yaml': 'resources: [a.yaml]' });
    expect(await levelsOf(id, listed)).toEqual([expect.stringMatching(/error|warning/)]);
  });

  test('where a large object may be applied in any way, unless Argo CD applies it', async () => {
    const large = [configMap({ a: 'a'.repeat(250_000) }, { name: 'a' })];
    const argo = [named('argoproj.io/v1alpha1', 'Application', 'a', { spec: { source: { path: 'apps' } } })];
    const levels = (more) => levelsOf('near-annotation-limit', repository(large, more));
    expect([await levels({}), await levels({ 'argo.yaml': argo })]).toEqual([['unchecked'], ['warning']]);
  });

  test.each([
    ['manifest-invalid', 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {REPO_NAME}-a\n'],
    ['xr-refused', 'apiVersion: example.org/v1\nkind: App\nmetadata: { name: a }\nspec:\n  size: {REPO_NAME}\n'],
  ])('where a listed file has a name in braces to fill in: %s', async (id, content) => {
    const listed = repository(content, { 'apps/kustomization.yaml': 'resources: [a.yaml]' });
    expect(await levelsOf(id, listed)).toEqual(['unchecked']);
  });

  test('where a link leads to a file that is yet to be made', async () => {
    const root = repository([]);
    symlinkSync('nowhere', join(root, 'kubeconfig.yaml'));
    expect(await levelsOf('manifest-invalid', root)).toEqual(['unchecked']);
  });

  test("where an Object sends one of v1's kinds to another cluster", async () => {
    const sent = wrap(named('pkg.crossplane.io/v1alpha1', 'ControllerConfig', 'a'));
    expect(await levelsOf('manifest-invalid', [sent])).toEqual(['unchecked']);
  });

  test("where a listed file is a scaffolder's template", async () => {
    const content = 'apiVersion: v1\nkind: ConfigMap\n{% if a %}\nmetadata: { name: a }\n';
    const listed = repository(content, { 'apps/kustomization.yaml': 'resources: [a.yaml]' });
    expect(await levelsOf('manifest-invalid', listed)).toEqual(['unchecked']);
  });

  test('where a CRD in another folder refuses a loose file', async () => {
    const spec = { group: 'example.net', scope: 'Cluster', names: { kind: 'Db', plural: 'dbs' } };
    const { referenceable, ...served } = version({ size: text });
    const crd = named('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'dbs.example.net', {
      spec: { ...spec, versions: [{ ...served, storage: true }] },
    });
    const db = [named('example.net/v1', 'Db', 'a', { spec: { tier: 'a' } })];
    expect(await levelsOf('manifest-invalid', repository(db, { 'demo/crd.yaml': [crd] }))).toEqual(['unchecked']);
    expect(await levelsOf('manifest-invalid', repository(db, { 'apps/crd.yaml': [crd] }))).toEqual(['error']);
  });

  test('where a script applies an XRD before the first sync', async () => {
    const files = { 'flux.yaml': [flux('apps')], 'apps/xrd.yaml': [xrd({}, { kind: 'Db' })] };
    const levels = (more) => levelsOf('first-sync-fails', repository([xr({}, 'a', 'Db')], { ...files, ...more }));
    expect(await levels({})).toEqual(['warning']);
    expect(await levels({ 'up.sh': 'kubectl apply -f apps/xrd.yaml' })).toEqual(['unchecked']);
  });

  test("where an operator's Makefile generates what a Kustomization lists", async () => {
    const files = { 'config/webhook/kustomization.yaml': 'resources: [manifests.yaml]' };
    const levels = (more) => levelsOf('kustomization-not-built', repository([], { ...files, ...more }));
    expect(await levels({})).toEqual(['error']);
    expect(await levels({ Makefile: 'controller-gen webhook' })).toEqual(['unchecked']);
  });

  test('where one file of examples shows an object in two ways', async () => {
    const both = [configMap({ a: 'a' }, { name: 'a' }), configMap({}, { name: 'a' })];
    expect(await levelsOf('defined-twice', repository([], { 'examples/a.yaml': both }))).toEqual(['unchecked']);
  });

  test("where another copy of the XRD has the composition's version", async () => {
    const next = xrd({}, { more: { versions: [version({}, { name: 'v2' })] } });
    expect(await levelsOf('composition-version', repository([], { 'api2.yaml': [next] }))).toEqual(['unchecked']);
  });

  test('where two compositions lie beside copies of their XRD', async () => {
    const other = [composition('', { name: 'other' })];
    expect(await levelsOf('no-default-composition', repository(other))).toEqual(['warning']);
    expect(await levelsOf('no-default-composition', repository([...other, platform[0]]))).toEqual(['unchecked']);
  });
});

test("a project's dependency installs a function, and an outdated CRD defines a kind", async () => {
  const dependsOn = ['go-templating', 'auto-ready'].map((name) => ({ function: `example.org/function-${name}` }));
  const project = named('meta.dev.upbound.io/v1alpha1', 'Project', 'a', { spec: { dependsOn } });
  const crd = named('apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition', 'dbs.example.org', {
    spec: { group: 'example.org', names: { kind: 'Db' } },
  });
  const { findings } = await check([...api(''), project, pkg('Function', 'function-kcl'), crd, xr({}, 'a', 'Db')]);
  expect(findings.map(({ origin }) => origin.resource)).toEqual(['CustomResourceDefinition dbs.example.org']);
});

test.each([
  [workload('Deployment', { env: [{ name: 'A' }, { name: 'A' }] }), 'That is so with server-side apply'],
  [{ ...configMap({}, { name: 'a' }), stray: null }, 'That is so with server-side apply'],
  [wrap({ ...configMap({}, { name: 'a' }), dta: {} }), 'the provider drops the field instead'],
])('a refusal that only server-side apply makes says so', async (manifest, words) => {
  const { findings } = await check([manifest]);
  expect(findings).toContainEqual(expect.objectContaining({ message: expect.stringContaining(words) }));
});

test.each([
  [undefined, []],
  [{ path: 'apps' }, ['error']],
  [{ path: 'apps', plugin: { name: 'jinja' } }, []],
])('unquoted braces under an Application with the source %j give %j', async (source, levels) => {
  const content = 'apiVersion: example.org/v1\nkind: App\nmetadata: { name: a }\nspec:\n  size: {{ size }}\n';
  const argo = source && { 'argo.yaml': [named('argoproj.io/v1alpha1', 'Application', 'a', { spec: { source } })] };
  expect(await levelsOf('manifest-invalid', repository(content, argo))).toEqual(levels);
});

test('an XR that a blank keeps from being rendered is named, and one with a variable is not', async () => {
  expect(await levelsOf('xr-refused', [...platform, xr({ size: 'REPLACE_ME' })])).toEqual(['unchecked']);
  expect(await levelsOf('xr-refused', [...platform, xr({ size: '${SIZE}' })])).toEqual([]);
});

test('diff blocks a new XR whose group is misspelt', async () => {
  const result = await diff(platform, [...platform, { ...xr({ size: 'small' }), apiVersion: 'exmaple.org/v1' }]);
  expect(gates(result)).toEqual([expect.stringContaining('xr-refused')]);
});

test('a Secret that SOPS has encrypted is judged by all but its values', async () => {
  const sealed = (more) => [{ ...secret({ a: 'ENC[AES256_GCM,data:x,type:str]' }), sops: { mac: 'ENC[x]' }, ...more }];
  expect(await levelsOf('manifest-invalid', repository(sealed({})))).toEqual([]);
  expect(await levelsOf('manifest-invalid', repository(sealed({ tpye: 'Opaque' })))).toEqual(['error']);
});

test.each([
  ['a sync of its own applies it', [flux('apps'), { ...flux('apps/apis'), metadata: { name: 'apis' } }], ['unchecked']],
  ['only the sync of that Kustomization is above it', [flux('apps')], ['error']],
])('a composition that a Kustomization leaves out, where %s', async (_, syncs, expected) => {
  const more = {
    'flux.yaml': syncs,
    'apps/kustomization.yaml': 'resources: [a.yaml]',
    'apps/apis/b.yaml': [composition('', { name: 'b' })],
  };
  const folder = repository([xr({ crossplane: { compositionRef: { name: 'b' } } })], more);
  expect(await levelsOf('reference-unresolved', folder)).toEqual(expected);
});

test('a name that reads like a blank does not excuse a fault in another field', async () => {
  const folder = repository([{ ...configMap({}, { name: 'your-app' }), dta: {} }]);
  expect(await levelsOf('manifest-invalid', folder)).toEqual(['error']);
});
