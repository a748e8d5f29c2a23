import { join } from 'node:path';
import { Simulator } from 'cdk8s-crossplane/testing';
import { check } from '../../lib/checks';
import { diff } from '../../lib/checks/diff';
import { runCommand } from '../cli/run-command';
import { scratchFolder } from '../manifests/scratch-folder';
import { asYaml, composition, configMap, document, kclStep, store, xrd } from './diff/platform';

function platform(input, name = 'function-go-templating') {
  const one: any = composition({});
  one.spec.pipeline[0] = { step: 'make', functionRef: { name }, input };
  return [xrd(), one, store()];
}

const unrendered = async (input, options = {}) =>
  (await check(input, options)).findings
    .filter(({ id }) => id === 'not-rendered')
    .map(({ message, fix }) => `${message} ${fix}`);

describe('a folder of templates', () => {
  const manifests = platform({
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'FileSystem',
    fileSystem: { dirPath: '/templates' },
  });
  const templates = (folder, name = 'a') => ({
    [`${folder}/00/name.tmpl`]: `{{- $name := "${name}" }}`,
    [`${folder}/00.tmpl`]: document('{{ $name }}', configMap('{{ $name }}')),
    [`${folder}/.hidden`]: '{{ fail "read" }}',
  });
  const repository = (more) => scratchFolder({ 'apis/store.yaml': asYaml(...manifests), ...more });

  async function keysOf(input, options = {}) {
    const sim = new Simulator(input, options);
    const xr = sim.applyXr(store());
    await sim.step();
    return xr.keys;
  }

  test('is read from the repository, in the order in which Go walks it', async () => {
    const folder = repository({ '.git/HEAD': '', ...templates('image/templates') });
    expect(await keysOf(join(folder, 'apis'))).toEqual(['a']);
    expect(await unrendered(folder)).toEqual([]);
  });

  test('is read from a ConfigMap that the function mounts', async () => {
    const pod = {
      containers: [{ name: 'package-runtime', volumeMounts: [{ name: 'v', mountPath: '/templates' }] }],
      volumes: [{ name: 'v', configMap: { name: 'templates' } }],
    };
    const side = (key) => [
      ...manifests,
      configMap('templates', { 'a.yaml': document(key, configMap(key)) }),
      {
        apiVersion: 'pkg.crossplane.io/v1beta1',
        kind: 'DeploymentRuntimeConfig',
        metadata: { name: 'default' },
        spec: { deploymentTemplate: { spec: { selector: {}, template: { spec: pod } } } },
      },
      {
        apiVersion: 'pkg.crossplane.io/v1',
        kind: 'Function',
        metadata: { name: 'function-go-templating' },
        spec: { package: 'example.org/a/function-go-templating:v0.12.2' },
      },
    ];
    expect(await keysOf(side('a'))).toEqual(['a']);
    expect((await diff(side('a'), side('b'))).changes).toContainEqual(
      expect.objectContaining({ impact: 'destructive', id: expect.stringContaining('Store/shop/orders:a') }),
    );
  });

  test('is read for each side of a diff', async () => {
    const side = (name) => repository(templates('templates', name));
    expect(await diff(side('a'), side('a'))).toMatchObject({ ok: true, changes: [], notChecked: [] });
    expect((await diff(side('a'), side('b'))).changes).toContainEqual(
      expect.objectContaining({ impact: 'destructive', id: expect.stringContaining('Store/shop/orders:a') }),
    );
  });

  test('is not guessed among equals, or taken from a Helm chart, and --folder says where it is', async () => {
    const chart = repository({ 'chart/Chart.yaml': 'name: chart', ...templates('chart/templates') });
    expect(await unrendered(chart)).toEqual([
      expect.stringMatching(/cannot read templates.*--folder \/templates=PATH/),
    ]);
    const folder = repository({ ...templates('a/templates'), ...templates('b/templates') });
    expect(await unrendered(folder)).toEqual([expect.stringContaining('may be a/templates or b/templates')]);
    const { stdout } = await runCommand('check', folder, '--folder', `/templates=${join(folder, 'b/templates')}`);
    expect(stdout).not.toContain('not-rendered');
    const wrong = { folders: { '/templates': join(folder, 'c') } };
    await expect(check(folder, wrong)).rejects.toThrow('no such file or directory');
  });

  test('is given to render and to a simulator in the same way', async () => {
    const path = scratchFolder(templates('.', 'b'));
    const folder = repository({ 'xr.yaml': asYaml(store()) });
    const { stdout } = await runCommand('render', join(folder, 'xr.yaml'), folder, '--folder', `/templates=${path}`);
    expect(stdout).toContain('composition-resource-name: b');
    expect(await keysOf(folder, { folders: { '/templates': path } })).toEqual(['b']);
    await expect(keysOf(folder)).rejects.toThrow('the option folders');
  });
});

// This tier has no compiler. test/cluster/kcl.test.ts runs the programs.
test.each([
  [{ source: 'items = []' }, /needs the KCL compiler.*pip install kcl-lib/],
  [{ source: 'items = []', dependencies: 'k8s = "1.31"' }, /needs the KCL compiler/],
  [{ source: 'oci://example.org/team/store:1.0.0' }, /needs the KCL compiler/],
  [
    { source: 'oci://example.org/team/store:2.0.0' },
    /declares store 2\.0\.0.*--folder oci:\/\/example\.org\/team\/store=PATH/,
  ],
  [{ source: 'github.com/team/store' }, /Nothing is downloaded/],
  [{ source: '$CODE' }, /the placeholder \$CODE.*--folder CODE=PATH/],
  [{ source: './missing.k' }, /comes from \.\/missing\.k/],
  [{ source: 'import k8s.api', dependencies: 'k8s = "1.31"' }, /imports k8s 1\.31.*--folder k8s=PATH/],
  [{ source: 'import file\na = file.read_env("HOME")' }, /imports file/],
])('check says why the KCL step %j was not rendered', async (spec, cause) => {
  const folder = scratchFolder({
    'store.yaml': asYaml(...platform({ ...kclStep().input, spec }, 'function-kcl')),
    'kcl/kcl.mod': '[package]\nname = "store"\nversion = "1.0.0"\n',
    'kcl/main.k': 'items = []',
  });
  expect(await unrendered(folder)).toEqual([expect.stringMatching(cause)]);
});

describe("a function that is built from its project's folder", () => {
  const project = (spec = {}) =>
    asYaml({
      apiVersion: 'dev.crossplane.io/v1alpha1',
      kind: 'Project',
      metadata: { name: 'db' },
      spec: { repository: 'example.org/acme/db', ...spec },
    });
  const repository = (more, name = 'acme-dbcompose') =>
    scratchFolder({
      '.git/HEAD': '',
      'db/crossplane-project.yaml': project(),
      'db/apis/store.yaml': asYaml(...platform(undefined, name)),
      ...more,
    });
  const templates = (key, folder = 'db/functions/compose') => ({
    [`${folder}/00-name.yaml.gotmpl`]: `{{- $name := "${key}" }}`,
    [`${folder}/10-map.yaml.gotmpl`]: document('{{ $name }}', configMap('{{ $name }}')),
  });

  test('is rendered from its templates by check, the simulator and diff', async () => {
    const folder = repository(templates('a'));
    const { findings, checked } = await check(folder);
    expect([findings.filter(({ message }) => message.includes('acme-dbcompose')), checked.xrs > 0]).toEqual([[], true]);
    const sim = new Simulator(join(folder, 'db/apis'));
    await sim.step();
    expect(sim.xrs.map(({ keys }) => keys)).toEqual([['a']]);
    expect((await diff(folder, repository(templates('b')))).changes).toContainEqual(
      expect.objectContaining({ impact: 'destructive', id: expect.stringContaining('Store/shop/orders:a') }),
    );
  });

  const needingModels = (code) => ({
    'db/functions/compose/kcl.mod': '[package]\nname = "compose"\n[dependencies]\nmodels = { path = "./model" }\n',
    'db/functions/compose/main.k': `import models.v1\n${code}\n`,
  });

  const withShared = (code) => ({
    ...needingModels('import shared'),
    'db/functions/compose/kcl.mod':
      '[dependencies]\nmodels = { path = "./model" }\nshared = { path = "../../shared" }\n',
    'db/shared/main.k': code,
  });

  test.each([
    ['KCL that lacks a package is edited', needingModels('items = [1]'), needingModels('items = []')],
    ['a module beside such KCL is edited', withShared('a = 1'), withShared('a = 2')],
    ['Python is edited', { 'db/functions/compose/main.py': 'a' }, { 'db/functions/compose/main.py': 'b' }],
    ['a stray file joins its templates', templates('a'), { ...templates('a'), 'db/functions/compose/README.md': '' }],
    ['its folder is renamed', templates('a'), templates('a', 'db/functions/make')],
  ])('cannot be run, and blocks the change in which %s', async (_, old, now) => {
    expect((await diff(repository(old), repository(old))).ok).toBe(true);
    const { ok, notChecked } = await diff(repository(old), repository(now));
    expect([ok, notChecked]).toMatchObject([false, [{ subject: 'Composition store', blocking: true }]]);
  });

  test("is not blamed for a project's file that cannot be read", async () => {
    const folder = repository({ ...templates('a'), 'db/crossplane-project.yaml': `${project()}\tbroken` });
    await expect(new Simulator(join(folder, 'db/apis')).step()).rejects.toThrow(/crossplane-project.yaml:\d+: .*YAML/);
    expect((await check(folder)).findings.map(({ id }) => id)).toContain('manifest-invalid');
  });

  test('is found where the project says that its functions are', async () => {
    const moved = { 'db/crossplane-project.yaml': project({ paths: { functions: 'code' } }) };
    expect(await unrendered(repository({ ...moved, ...templates('a', 'db/code/compose') }))).toEqual([]);
  });

  test('gives way to a function that the user runs', async () => {
    const mine = jest.fn(({ desired }) => ({ desired }));
    await new Simulator(join(repository(templates('a')), 'db/apis'), { functions: { 'acme-dbcompose': mine } }).step();
    expect(mine.mock.calls.map(([{ input }]) => input)).toEqual([undefined]);
  });

  test('says how to give the generated package that its KCL imports', async () => {
    const folder = repository(needingModels('items = []'));
    expect(await unrendered(folder)).toEqual([expect.stringMatching(/imports models .* --folder models=PATH/)]);
  });

  test.each([
    ['has code in another language', { ...templates('a'), 'db/functions/compose/main.py': '' }, 'acme-dbcompose'],
    ["is another project's", templates('a'), 'acme-cachecompose'],
  ])('is not rendered if it %s', async (_, files, name) => {
    expect(await unrendered(repository(files, name))).toEqual([expect.stringContaining('is not built into')]);
  });
});
