import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Simulator } from 'cdk8s-crossplane/testing';
import { kcl } from '../../examples/kcl/main';
import { kclScenarios } from '../../examples/kcl/run-scenarios';
import { check } from '../../lib/checks';
import { diff } from '../../lib/checks/diff';
import { asYaml, composition, kclStep, store, xrd } from '../checks/diff/platform';
import { committed, scratchFolder } from '../manifests/scratch-folder';
import { run } from './servers';

const python = process.env.KCL_PYTHON;
if (!python) throw new Error('Set KCL_PYTHON to a Python that has kcl-lib. See docs/reference/pipeline-steps.md.');

const helpers = join(__dirname, '../../examples/kcl/helpers');
const gates = ({ changes }) => changes.map(({ impact, id }) => `${impact} ${id}`);

describe('the example', () => {
  test("the module's own tests pass, on the compiler that its kcl.mod pins", async () => {
    const folder = scratchFolder();
    cpSync(helpers, folder, { recursive: true });
    const answer = await run([python, join(__dirname, 'kcl-compiler.py'), folder], { env: { HOME: folder } });
    const { version, errors } = JSON.parse(answer);
    expect(readFileSync(join(helpers, 'kcl.mod'), 'utf8')).toContain(`edition = "v${version}"`);
    expect(errors).toEqual({
      test_key_is_readable: '',
      test_items_that_clean_up_alike_differ: '',
      test_long_items_are_cut_and_differ: '',
    });
  });

  test('the scenarios pass, and reordering changes nothing', async () => {
    const results: Record<string, string> = {};
    for (const scenario of kclScenarios()) results[scenario.name] = await scenario.run();
    expect(results['first pass']).toContain('created: 0');
    expect(results.settled).toContain('created: 2');
    expect(results.reordered).toBe(results.settled);
    expect(results.settled).toMatchSnapshot();
  });

  test("diff sees a change to the module's ConfigMap alone", async () => {
    const before = kcl().charts[0].toJson();
    const after = JSON.parse(JSON.stringify(before).replace('[:8]', '[:9]'));
    const xr = { ...store({ topics: ['a'] }), apiVersion: 'platform.example.org/v1alpha1', kind: 'TopicSet' };
    const { changes } = await diff([...before, xr], [...after, xr]);
    expect(changes.map(({ id }) => id)).toContainEqual(expect.stringContaining('TopicSet/shop/orders:topic-a-'));
  });
});

const anything = { 'x-kubernetes-preserve-unknown-fields': true };
const fields = ['own', 'keys', 'seen', 'wanted', 'type', 'list', 'found', 'count', 'path'];
const api = xrd(anything, {}, { properties: Object.fromEntries(fields.map((field) => [field, anything])) });

/** Each step is its source, or its input's spec. */
function pipeline(...steps) {
  const one: any = composition({});
  one.spec.pipeline = steps.map((spec, index) => {
    const step = { ...kclStep(spec), step: `kcl-${index}` };
    return typeof spec === 'string' ? step : { ...step, input: { ...step.input, spec } };
  });
  return one;
}

const map = (name, data = '{}', annotations = '{}') =>
  `{apiVersion = "v1", kind = "ConfigMap", metadata = {name = "${name}", annotations = ${annotations}}, data = ${data}}`;
const meta = (kind, body) => `{apiVersion = "meta.krm.kcl.dev/v1alpha1", kind = "${kind}", ${body}}`;
const status = (body) => `{apiVersion = "example.org/v1", kind = "Store", status = ${body}}`;
const items = (...all) => `_p = option("params")\nitems = [${all.join(', ')}]`;

async function composed(steps, spec = {}, more = []) {
  const sim = new Simulator([api, pipeline(...steps), ...more]);
  const xr = sim.applyXr(store(spec));
  await sim.step();
  await sim.step();
  const data = (name) => (sim.get({ apiVersion: 'v1', kind: 'ConfigMap' }, name, 'shop').manifest as any).data;
  return { xr, data, status: xr._object.status as any };
}

describe('function-kcl', () => {
  test("a program is given its params, the XR, what exists and what earlier steps want, in Go's order", async () => {
    const source = items(
      status('{own = _p.own, keys = [k for k in _p.oxr.spec.tags], seen = _p.ocds?.a?.Resource?.data?.x}'),
      status('{wanted = _p.dcds.a.Ready, type = _p.dxr.kind}'),
    );
    const steps = [items(map('a', '{x = "1"}')), { source, params: { own: 2 } }];
    expect((await composed(steps, { tags: { z: 1, b: 2 } })).status).toMatchObject({
      own: 2,
      keys: ['b', 'z'],
      seen: '1',
      wanted: 'Unspecified',
      type: 'Store',
    });
  });

  test('annotations give the key and the readiness', async () => {
    const notes = (ready) => `{"krm.kcl.dev/composition-resource-name" = "key", "krm.kcl.dev/ready" = "${ready}"}`;
    const { xr } = await composed([items(map('a', '{}', notes('True')))]);
    expect([xr.keys, xr.ready]).toEqual([['key'], true]);
    expect((await composed([items(map('a', '{}', notes('False')))])).xr.ready).toBe(false);
  });

  test.each([
    ['Default', { y: '2' }],
    ['Resources', { y: '2' }],
    ['PatchDesired', { x: '1', y: '2' }],
  ])("the target %s, on an earlier step's resource", async (target, expected) => {
    const { data } = await composed([items(map('a', '{x = "1"}')), { target, source: map('a', '{y = "2"}') }]);
    expect(data('a')).toEqual(expected);
  });

  test('PatchResources patches its bases, and XR the XR', async () => {
    const base = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: { x: '1' } };
    const { data, status } = await composed([
      { target: 'PatchResources', resources: [{ name: 'a', base }], source: map('a', '{y = "2"}') },
      { target: 'XR', source: '{status.list = [1, 2]}' },
    ]);
    expect([data('a'), status.list]).toEqual([{ x: '1', y: '2' }, [1, 2]]);
  });

  test('meta items set conditions and the context, and ask for resources', async () => {
    const wanted = 'apiVersion = "v1", kind = "ConfigMap"';
    const condition = (reason) => `{condition = {type = "Own", status = "True", reason = "${reason}"}}`;
    const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 's', namespace: 'b' }, data: { x: '7' } };
    const first = items(
      meta('Conditions', `conditions = [${condition('First')}, ${condition('Second')}]`),
      meta('RequiredResources', `requirements.one = {${wanted}, name = "s", namespace = "b"}`),
      meta('ExtraResources', `requirements.two = {${wanted}, matchName = "s", matchNamespace = "b"}`),
      meta(
        'Context',
        'data.found = [r.Resource.data.x for r in (_p.requiredResources.one or []) + (_p.extraResources.two or [])]',
      ),
    );
    expect((await composed([first, items(status('{found = _p.ctx.found}'))], {}, [settings])).status).toMatchObject({
      found: ['7', '7'],
      conditions: expect.arrayContaining([expect.objectContaining({ type: 'Own', reason: 'First' })]),
    });
  });

  test.each([
    ['assert False, "no"', /function pipelines: EvaluationError\s+-+> (File )?prog\.k:1/],
    ['a = = 1', /InvalidSyntax/],
    ['items = 1', /items must be a list of maps/],
    [items(map('a'), map('a')), /multiple composed resources with name "a"/],
    [items(map('a', '{}', '{"krm.kcl.dev/ready" = "yes"}')), /must be True, False, or Unspecified/],
    [items(meta('Conditions', 'conditions = [{condition.type = "Ready"}]')), /reserved Crossplane Condition/],
    [items(meta('Other', 'data = {}')), /invalid kind "Other"/],
    [{ target: 'PatchDesired', source: map('a') }, /found 0 \/ 1 patches/],
    [{ source: '' }, /kcl source cannot be empty/],
  ])('%j is fatal', async (step, message) => {
    expect((await composed([step])).xr.error).toMatch(message);
  });

  test("a program sees none of the user's variables", async () => {
    const { status: seen } = await composed([
      items(status('{count = len(option("env")), path = option("PATH") or ""}')),
    ]);
    expect(seen).toMatchObject({ count: 0, path: '' });
  });

  test('a package that no step declares is no failure of the composition', async () => {
    await expect(composed(['import k8s.api\nitems = []'])).rejects.toThrow(/imports k8s\.api, which was not found/);
  });
});

test.each([
  ['_p.ocds.a.Resource.status.atProvider.id', 'unchecked'],
  ['_p.oxr.spec.absent.id', 'error'],
])('a failure to read %s is reported as %s', async (read, level) => {
  const { findings } = await check([api, pipeline(items(map('a', `{id = ${read} if _p.ocds else ""}`))), store()]);
  expect(findings.filter(({ id }) => id === 'render-fails')[0]).toMatchObject({ level });
});

test("check makes up what a program reads of a provider's status", async () => {
  const db =
    '{apiVersion = "rds.aws.m.upbound.io/v1beta1", kind = "Instance", metadata.name = "db", spec.forProvider = {}}';
  const host = '{host = _p.ocds["db"].Resource.status.atProvider.endpoints[0].address if _p.ocds else ""}';
  const one = pipeline(items(db, map('a', host, '{"krm.kcl.dev/ready" = "True"}')));
  one.spec.pipeline.push({ step: 'ready', functionRef: { name: 'function-auto-ready' } });
  const { findings } = await check([api, one, store()]);
  expect(findings.filter(({ id }) => id !== 'function-not-installed')).toEqual([]);
});

test('a source that is only a variable stands for the one .k file beside the composition', async () => {
  const folder = scratchFolder({ 'api.yaml': asYaml(api, pipeline('$CODE\n'), store()), 'step.k': items(map('a')) });
  const sim = new Simulator(folder);
  await sim.step();
  expect(sim.xrs[0]?.keys).toEqual(['a']);
});

describe('a module in the repository', () => {
  const files = (name) => ({
    'apis/store.yaml': asYaml(api, pipeline('oci://example.org/team/store?tag=1.0.0'), store()),
    'kcl/store/kcl.mod':
      '[package]\nname = "store"\nversion = "1.0.0"\n[dependencies]\nnames = { path = "../names" }\n',
    'kcl/store/main.k': `import names\nimport .parts\n${items('parts.make(names.own)')}`,
    'kcl/store/parts/make.k': `make = lambda name { ${map('${name}', '{}', '{"krm.kcl.dev/ready" = "True"}')} }`,
    'kcl/names/kcl.mod': '[package]\nname = "names"\n',
    'kcl/names/names.k': `own = "${name}"`,
  });

  test('check renders it, and judges what it composes', async () => {
    expect((await check(scratchFolder(files('good')))).findings.map(({ id }) => id)).not.toContain('not-rendered');
    const { findings } = await check(scratchFolder(files('Not_A_Name')));
    expect(findings.map(({ id }) => id)).toContain('composed-resource-invalid');
  });

  test("diff runs each side's own, from a commit too", async () => {
    const folder = committed(scratchFolder(files('a')));
    expect(await diff('HEAD', folder)).toMatchObject({ ok: true, changes: [], notChecked: [] });

    writeFileSync(join(folder, 'kcl/names/names.k'), 'own = "b"');
    const result = await diff('HEAD', folder);
    expect(gates(result)).toContainEqual(expect.stringMatching(/^destructive \w+:Store\/shop\/orders:a$/));
    expect(result.notChecked).toMatchObject([{ blocking: false, message: expect.stringContaining('Its KCL changes') }]);
    expect(gates(await diff(scratchFolder(files('a')), folder))).toEqual(gates(result));
  });
});

test('a program that does not parse is one error, whichever XRs there are', async () => {
  const folder = scratchFolder({ 'README.md': '', 'api.yaml': asYaml(api, pipeline('items = (\n'), store()) });
  const all = (await check(folder)).findings.filter(({ id }) => id === 'render-fails');
  expect(all).toMatchObject([{ level: 'error', fix: 'Correct the program.' }]);
  expect(all[0]?.message.match(/InvalidSyntax/g)).toHaveLength(1);
});

test("a project's own function is run from its folder, with the models that the user gives", async () => {
  const one = pipeline();
  one.spec.pipeline = [{ step: 'compose', functionRef: { name: 'acme-dbcompose' } }];
  const project = { apiVersion: 'dev.crossplane.io/v1alpha1', kind: 'Project', metadata: { name: 'db' } };
  const folder = scratchFolder({
    'crossplane-project.yaml': asYaml({ ...project, spec: { repository: 'example.org/acme/db' } }),
    'api.yaml': asYaml(api, one, store()),
    'functions/compose/kcl.mod': '[package]\nname = "compose"\n[dependencies]\nmodels = { path = "./model" }\n',
    'functions/compose/main.k': `import models.v1\n${items(map('${v1.name}'))}`,
    '.up/kcl/models/v1/name.k': 'name = "a"',
  });
  const sim = new Simulator(folder, { folders: { models: join(folder, '.up/kcl/models') } });
  await sim.step();
  expect(sim.xrs[0]?.keys).toEqual(['a']);
});
