// What a repository that was not written for this library has in it.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Simulator } from 'cdk8s-crossplane/testing';
import { audit, check } from '../../lib/checks';
import { disk } from '../../lib/manifests/file-tree';
import { readInput } from '../../lib/manifests/load';
import { runCommand } from '../cli/run-command';
import { scratchFolder } from '../manifests/scratch-folder';
import {
  asYaml,
  composition,
  configMap,
  database,
  document,
  kclStep,
  manifest,
  object,
  platform,
  store,
  xrd,
} from './diff/platform';

const found = async (input, id) => (await check(input)).findings.filter((one) => one.id === id);
const messages = async (input, id) => (await found(input, id)).map(({ message }) => message);
const text = { type: 'string' };
const provider = (name) =>
  manifest(
    'pkg.crossplane.io/v1',
    'Provider',
    { spec: { package: 'example.org/provider-kubernetes:v1.0.0' } },
    { name },
  );

function patching(...resources) {
  const one: any = composition({});
  const input = { apiVersion: 'pt.fn.crossplane.io/v1beta1', kind: 'Resources', resources };
  one.spec.pipeline = [{ step: 'patch', functionRef: { name: 'function-patch-and-transform' }, input }];
  return one;
}

describe('a manifest that is refused', () => {
  const broken = { ...composition({}, 'Not_A_Name'), spec: { ...composition({}).spec } };
  broken.spec.compositeTypeRef = { apiVersion: 'example.org/v1', kind: 'Other' };
  const folder = () =>
    scratchFolder({
      'api.yaml': asYaml(xrd(), composition({ config: configMap('a') })),
      'xr.yaml': asYaml(store()),
      'drafts/more.yaml': asYaml(provider('${name}'), broken),
    });

  test('does not keep check or render from the other compositions', async () => {
    const root = folder();
    expect(await messages(root, 'not-rendered')).toEqual([expect.stringContaining('no usable XRD')]);
    const { code, stdout, stderr } = await runCommand('render', join(root, 'xr.yaml'), root);
    expect([code, stdout]).toEqual([0, expect.stringContaining('kind: ConfigMap')]);
    expect(stderr).toMatch(/left out: .*Not_A_Name/);
  });

  test("stops render where it is the XR's own composition", async () => {
    const root = scratchFolder({
      'api.yaml': asYaml(xrd(), composition({}, 'Not_A_Name')),
      'xr.yaml': asYaml(store()),
    });
    const { code, stderr } = await runCommand('render', join(root, 'xr.yaml'), root);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: .*Not_A_Name/)]);
  });

  test('stops a simulator, unless it is excluded', () => {
    expect(() => new Simulator(folder())).toThrow('is refused');
    expect(new Simulator(folder(), { exclude: ['drafts'] }).xrs).toHaveLength(1);
  });
});

describe('a file that is not YAML', () => {
  const files = {
    'api.yaml': asYaml(xrd(), composition({ config: configMap('a') })),
    'xr.yaml': asYaml(store()),
    'rbac.yaml': `${asYaml(configMap('b'))} bad: [`,
  };

  test('is an error of check, which goes on to the rest', async () => {
    const { ok, findings, checked } = await check(scratchFolder(files));
    expect([ok, checked.xrs > 0]).toEqual([false, true]);
    expect(findings.filter(({ level }) => level === 'error')).toMatchObject([
      {
        id: 'manifest-invalid',
        message: expect.stringMatching(/^It was not read: this is not valid YAML/),
        origin: { resource: 'File rbac.yaml', line: 7 },
      },
    ]);
  });

  test('keeps an audit from being sound, and is a warning of render', async () => {
    const root = scratchFolder(files);
    expect((await audit(root)).verdict).toBe('incomplete');
    expect((await audit(root, { exclude: ['rbac.yaml'] })).verdict).toBe('sound');
    const { code, stderr } = await runCommand('render', join(root, 'xr.yaml'), root);
    expect([code, stderr]).toEqual([0, expect.stringMatching(/left out: .*rbac\.yaml:7/)]);
  });

  test('stops a command that names it, and render where it may hold the API', async () => {
    const root = scratchFolder({ ...files, 'api.yaml': `${files['api.yaml']} bad: [` });
    expect((await runCommand('check', root, join(root, 'rbac.yaml'))).code).toBe(2);
    const { code, stderr } = await runCommand('render', join(root, 'xr.yaml'), root);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/api\.yaml:\d+: this is not valid YAML/)]);
  });

  test('is passed over where it is the template of a Kustomization', async () => {
    const root = scratchFolder({
      'a.yaml': asYaml(configMap('a')),
      'new/kustomization.yaml': '{%- if a %}\nresources: []',
    });
    expect(await check(root)).toMatchObject({ ok: true, passedOver: [{ reason: 'not-a-manifest' }] });
  });
});

test("a composition among a chart's templates is rendered where it leaves nothing to Helm", async () => {
  const root = scratchFolder({
    'Chart.yaml': 'apiVersion: v2\nname: a\nversion: 1.0.0',
    'templates/api.yaml': asYaml(xrd(), patching({ name: 'db', base: database() })),
  });
  expect((await check(root)).checked.xrs).toBeGreaterThan(0);
});

test('an id that is made up as text is not held against a status that takes a number', async () => {
  const patches = [{ type: 'ToCompositeFieldPath', fromFieldPath: 'status.atProvider.id', toFieldPath: 'status.id' }];
  const api = xrd({}, {}, { properties: { id: { type: 'integer' } } });
  const input = [api, patching({ name: 'db', base: database(), patches }), store()];
  expect(await found(input, 'status-undeclared')).toMatchObject([{ level: 'unchecked' }]);
});

describe('two copies of an API in different folders', () => {
  const other = { ...xrd(), metadata: { name: 'queues.example.org' } };
  other.spec = { ...other.spec, names: { kind: 'Queue', plural: 'queues' } };
  const files = (first, second) => ({
    [`${first}/api.yaml`]: asYaml(xrd({ properties: { size: text } }), composition({}), other),
    [`${second}/api.yaml`]: asYaml(xrd({ properties: { tier: text } }), composition({})),
    'examples/xrs.yaml': asYaml(store({ size: 'small' }), { ...store(), kind: 'Queue' }),
  });

  test('do not have an XR judged by the copy that it may not be for', async () => {
    expect(await messages(scratchFolder(files('aws', 'gcp')), 'xr-refused')).toEqual([]);
  });

  test('each judge it, where the folders are clusters', async () => {
    expect(await messages(scratchFolder(files('clusters/a', 'clusters/b')), 'xr-refused')).toEqual([
      expect.stringContaining('spec.size: not declared'),
      expect.stringContaining('No XRD among the inputs defines Queue'),
    ]);
  });
});

describe('one cause is shown once', () => {
  test('in a file that two Kustomizations list', async () => {
    const folder = scratchFolder({
      'base/kustomization.yaml': 'resources: [a.yaml]',
      'base/a.yaml': asYaml(configMap('Not_A_Name')),
      'overlays/a/kustomization.yaml': 'resources: [../../base]',
      'overlays/b/kustomization.yaml': 'resources: [../../base]',
    });
    expect((await check(folder)).findings.map(({ id }) => id)).toEqual(['manifest-invalid']);
  });

  test('for a file that repeats another', async () => {
    const maps = asYaml(configMap('a'), configMap('b'));
    expect(await messages(scratchFolder({ 'a.yaml': maps, 'b.yaml': maps }), 'defined-twice')).toEqual([
      expect.stringContaining('Both places also define ConfigMap shop/b.'),
    ]);
    const setUp = asYaml(provider('a'));
    const folders = scratchFolder({ 'aws/a.yaml': setUp, 'gcp/a.yaml': setUp });
    expect(await found(folders, 'defined-twice')).toMatchObject([{ level: 'unchecked' }]);
  });

  test('for an absent field that several resources print', async () => {
    const printing = (name) => configMap(name, { size: '{{ $xr.spec.size }}' });
    expect(await messages(platform({ a: printing('a'), b: printing('b') }), 'missing-value-printed')).toEqual([
      expect.stringContaining('It is also printed in ConfigMap "b".'),
    ]);
  });

  test('for the items of a list that the status lacks', async () => {
    const patches = [0, 1].map((n) => ({
      type: 'ToCompositeFieldPath',
      fromFieldPath: 'a',
      toFieldPath: `status.ids[${n}]`,
    }));
    expect(await found([xrd(), patching({ name: 'db', base: database(), patches })], 'status-undeclared')).toHaveLength(
      1,
    );
  });

  test('for a ControllerConfig and what refers to it', async () => {
    const user = provider('a');
    Object.assign((user as any).spec, { controllerConfigRef: { name: 'it' } });
    expect(await found(user, 'manifest-invalid')).toHaveLength(1);
    const config = manifest('pkg.crossplane.io/v1alpha1', 'ControllerConfig');
    expect(await messages([user, config], 'manifest-invalid')).toEqual([expect.stringMatching(/^ControllerConfig/)]);
  });

  test('for a field that the status lacks, or that a wrapped base has wrong', async () => {
    const errors = async (resource) =>
      (await check([xrd(), patching(resource), store()])).findings
        .filter(({ level }) => level === 'error')
        .map(({ id }) => id);
    const patches = [{ type: 'ToCompositeFieldPath', fromFieldPath: 'metadata.name', toFieldPath: 'status.name' }];
    expect(await errors({ name: 'db', base: database(), patches })).toEqual(['status-undeclared']);
    expect(await errors({ name: 'map', base: object({ ...configMap('a'), wrong: 1 }) })).toEqual(['manifest-invalid']);
  });

  test('for a folder that repeats another, and for an edit that several compositions cannot take', async () => {
    const db = database({ region: '{{ $xr.spec.region }}' });
    const api = xrd({ required: ['region'], properties: { region: text } });
    const [a, b] = ['a', 'b'].map((name) => asYaml(composition({ db }, name)));
    const folder = scratchFolder({
      'api.yaml': asYaml(api),
      'new/a.yaml': a!,
      'new/b.yaml': b!,
      'old/a.yaml': a!,
      'old/b.yaml': b!,
    });
    expect(await messages(folder, 'defined-twice')).toEqual([expect.stringContaining('also define Composition b.')]);
    expect(await found(join(folder, 'new'), 'defined-twice')).toEqual([]);
    expect(await found([join(folder, 'api.yaml'), join(folder, 'new')], 'edit-cannot-apply')).toHaveLength(1);
  });

  test('for a label that is not quoted', async () => {
    const { findings } = await check(manifest('v1', 'Namespace', {}, { labels: { mesh: true } }));
    expect(findings.map(({ id }) => id)).toEqual(['text-changes-type']);
  });

  test('for a kind that no XRD defines, and for a missing provider config', async () => {
    const queues = ['a', 'b'].map((name) => ({ ...store({}, name), kind: 'Queue' }));
    expect(await found([...platform({}), ...queues], 'xr-refused')).toHaveLength(1);
    const config = manifest('aws.m.upbound.io/v1beta1', 'ClusterProviderConfig');
    const databases = ['a', 'b'].map((name) => database({}, {}, { name }));
    expect(await found([config, ...databases], 'reference-unresolved')).toHaveLength(1);
  });

  test('for a mistake that each patch repeats', async () => {
    const patch = { fromFieldPath: 'spec.a', policy: { mergeOptions: {} } };
    const input = [xrd(), patching({ name: 'db', base: database(), patches: [patch, patch] })];
    expect(await messages(input, 'function-input-invalid')).toEqual([
      expect.stringMatching(/patches\[0\].*The same holds for resources\[0\]\.patches\[1\]/),
    ]);
    expect(await found([...input, store()], 'render-fails')).toEqual([]);
  });

  test('for a base that is also composed', async () => {
    const base = manifest('pkg.crossplane.io/v1alpha1', 'ControllerConfig');
    const input = [xrd({}, { scope: 'Cluster' }), patching({ name: 'config', base })];
    expect(await found(input, 'manifest-invalid')).toHaveLength(1);
  });
});

test.each(['REPLACE_ME', '<your name>', '$NAME', '$name', 'XXXXX==', '__NAME__'])(
  '%s is taken for a placeholder',
  async (name) => {
    expect(await found(configMap(name), 'manifest-invalid')).toEqual([]);
    const api = [xrd({ properties: { public: { type: 'boolean' } } }), composition({})];
    const { findings } = await check([...api, store({ public: name })]);
    expect(findings.filter(({ id, level }) => id === 'xr-refused' && level !== 'unchecked')).toEqual([]);
    expect(await found([...api, store({ public: 'yes' })], 'xr-refused')).toHaveLength(1);
  },
);

test('an XR with a placeholder is not blamed for what it composes', async () => {
  const api = [xrd({ properties: { name: text } }), composition({ config: configMap('{{ $xr.spec.name }}') })];
  const levels = async (name) =>
    (await found([...api, store({ name })], 'composed-resource-invalid')).map(({ level }) => level);
  expect([await levels('${data.name}'), await levels('Not_A_Name')]).toEqual([['unchecked'], ['error']]);
});

test.each([
  ['xr-large.yaml', 'unchecked'],
  ['other.yaml', 'error'],
])('a copy of xr.yaml in %s is %s', async (name, level) => {
  const folder = scratchFolder({ 'xr.yaml': asYaml(store()), [name]: asYaml(store({ size: 'large' })) });
  expect(await found(folder, 'defined-twice')).toMatchObject([{ level }]);
});

test("a finding in v1's resources mode has the line of its resource", async () => {
  const resources = [{ name: 'db', base: database({}, { managementPolicies: ['Wrong'] }) }];
  const { spec, ...rest } = composition({});
  const file = asYaml(xrd(), { ...rest, spec: { compositeTypeRef: spec.compositeTypeRef, resources } });
  const line = file.split('\n').findIndex((one) => one.includes('managementPolicies')) + 1;
  expect(await found(scratchFolder({ 'a.yaml': file }), 'management-policies-unsupported')).toMatchObject([
    { origin: { line } },
  ]);
});

describe('a sample', () => {
  const sized = (size) => {
    const transforms = [{ type: 'map', map: { small: 't3.small' } }];
    const patches = [{ fromFieldPath: 'spec.size', toFieldPath: 'spec.forProvider.class', transforms }];
    return [xrd({ required: ['size'], properties: { size } }), patching({ name: 'db', base: database(), patches })];
  };

  test("has a value that a patch's map knows, unless the XRD names the values", async () => {
    expect(await messages(sized(text), 'render-fails')).toEqual([]);
    expect(await messages(sized({ ...text, enum: ['large'] }), 'render-fails')).toEqual([
      expect.stringContaining('key large is not found'),
    ]);
  });

  test('selects its composition by labels, if that reads them', async () => {
    const name = '{{ lower $xr.spec.crossplane.compositionSelector.matchLabels.cloud }}';
    const one = composition({ config: configMap(name) });
    const labelled = { ...one, metadata: { name: 'store', labels: { cloud: 'aws' } } };
    expect(await messages([xrd(), labelled], 'render-fails')).toEqual([]);
    expect(await messages([xrd(), one], 'render-fails')).toHaveLength(1);
  });

  test('is not blamed for management policies of its own choice', async () => {
    const policies = { type: 'array', minItems: 1, items: { ...text, enum: ['Create'] } };
    const api = xrd({ required: ['policies'], properties: { policies } });
    const db = document('db', database({}, { managementPolicies: 'ANY' })).replace(
      'ANY',
      '{{ toJson $xr.spec.policies }}',
    );
    const input = [api, composition({ db })];
    expect(await found(input, 'management-policies-unsupported')).toEqual([]);
    expect(await found([...input, store({ policies: ['Create'] })], 'management-policies-unsupported')).toHaveLength(1);
  });
});

test('a provider is taken to report what a readiness check waits for', async () => {
  const readinessChecks = [{ type: 'MatchString', fieldPath: 'status.atProvider.state', matchString: 'ACTIVE' }];
  const { findings } = await check([xrd(), patching({ name: 'db', base: database(), readinessChecks }), store()]);
  expect(findings.map(({ id }) => id)).toEqual(['function-not-installed']);
});

test.each([
  [
    'a field that an operator fills in',
    { base: configMap('a'), readinessChecks: [{ type: 'NonEmpty', fieldPath: 'data.a' }] },
  ],
  [
    'an object that is not among the inputs',
    {
      base: object(configMap('a'), {
        references: [
          { patchesFrom: { apiVersion: 'v1', kind: 'ConfigMap', name: 'b', namespace: 'shop', fieldPath: 'data' } },
        ],
      }),
    },
  ],
])('a wait for %s could not be checked', async (_, resource) => {
  const input = [xrd(), patching({ name: 'a', ...resource }), store()];
  expect(await found(input, 'xr-not-working')).toMatchObject([{ level: 'unchecked' }]);
});

test("the account can be read out of a role's made-up ARN", async () => {
  const transforms = [
    { type: 'string', string: { type: 'Regexp', regexp: { match: 'arn:aws:iam::(\\d+):.*', group: 1 } } },
  ];
  const patches = [
    { type: 'ToCompositeFieldPath', fromFieldPath: 'status.atProvider.arn', toFieldPath: 'status.account', transforms },
  ];
  const base = manifest('iam.aws.m.upbound.io/v1beta1', 'Role', { spec: { forProvider: {} } });
  const sim = new Simulator([
    xrd({}, {}, { properties: { account: text } }),
    patching({ name: 'role', base, patches }),
  ]);
  const xr = sim.applyXr(store());
  await sim.settle({ healthy: true });
  expect(xr._object.status).toMatchObject({ account: '123456789012' });
});

test("a KCL step's params may be of any type", async () => {
  const step = kclStep();
  const input = { ...step.input, spec: { ...step.input.spec, params: { name: 'a', sizes: [1] } } };
  expect(await found([xrd(), composition({}, 'store', [{ ...step, input } as any])], 'function-input-invalid')).toEqual(
    [],
  );
});

test.each([
  [['Observe', 'Create', 'Update'], 'unchecked'],
  [['*'], 'error'],
])('a part of an object, in an Object with the policies %j, is %s', async (managementPolicies, level) => {
  const part = object(manifest('storage.k8s.io/v1', 'StorageClass'), { managementPolicies });
  expect(await found(platform({ part }), 'composed-resource-invalid')).toMatchObject([{ level }]);
});

test.each([
  [['./a', './b'], 'unchecked'],
  [['./all'], 'warning'],
])('copies in two folders under the syncs of %j are %s', async (paths, level) => {
  const syncs = paths.map((path, n) =>
    manifest('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', { spec: { path } }, { name: `sync-${n}` }),
  );
  const copy = asYaml(configMap('a'));
  const folder = scratchFolder({ 'syncs.yaml': asYaml(...syncs), 'all/a/map.yaml': copy, 'all/b/map.yaml': copy });
  expect(await found(folder, 'defined-twice')).toMatchObject([{ level }]);
});

test('a manifest is not judged by one of two CRDs for its kind', async () => {
  const crd = (name) => {
    const { group, names, versions } = xrd().spec;
    const served = versions.map(({ schema }) => ({ name, served: true, storage: true, schema }));
    const spec = { group, names, scope: 'Namespaced', versions: served };
    return asYaml(
      manifest('apiextensions.k8s.io/v1', 'CustomResourceDefinition', { spec }, { name: 'stores.example.org' }),
    );
  };
  const ids = async (files) =>
    (await check(scratchFolder({ ...files, 'store.yaml': asYaml(store()) }))).findings.map(({ id }) => id);
  expect(await ids({ 'old/crd.yaml': crd('v1beta1') })).toEqual(['manifest-invalid']);
  expect(await ids({ 'new/crd.yaml': crd('v1'), 'old/crd.yaml': crd('v1beta1') })).toEqual(['defined-twice']);
});

test("the claimRef, which is Crossplane's, is not edited", async () => {
  const names = { scope: 'LegacyCluster', claimNames: { kind: 'StoreClaim', plural: 'storeclaims' } };
  const api = {
    ...xrd({ required: ['name'], properties: { name: text } }, names),
    apiVersion: 'apiextensions.crossplane.io/v1',
  };
  const resources = { a: configMap('{{ $xr.spec.claimRef.name }}'), b: configMap('b-{{ $xr.spec.name }}') };
  expect(await messages([api, composition(resources)], 'edit-renames-resource')).toEqual([
    expect.stringContaining('spec.name'),
  ]);
});

test('a required patch gets the status that another resource would report', async () => {
  const copy = { type: 'ToCompositeFieldPath', fromFieldPath: 'status.atProvider.keyId', toFieldPath: 'status.key' };
  const use = {
    fromFieldPath: 'status.key',
    toFieldPath: 'spec.forProvider.key',
    policy: { fromFieldPath: 'Required' },
  };
  const one = patching(
    { name: 'a', base: database(), patches: [copy] },
    { name: 'b', base: database({}, { managementPolicies: ['Wrong'] }, { name: 'b' }), patches: [use] },
  );
  const { findings } = await check([xrd({}, {}, { properties: { key: text } }), one, store()]);
  expect(findings.map(({ message }) => message).join()).not.toContain('marks the XR itself');
  expect(findings.map(({ id }) => id)).toContain('management-policies-unsupported');
});

test("a base in v1's resources mode may have a blank metadata", async () => {
  const resources = [{ base: { ...database(), metadata: null }, patches: [{ fromFieldPath: 'metadata.name' }] }];
  const { spec, ...rest } = composition({});
  const legacy = { ...rest, spec: { compositeTypeRef: spec.compositeTypeRef, resources } };
  expect((await check([xrd(), legacy, store()])).findings.map(({ id }) => id)).toEqual(['composition-invalid']);
});

describe('examples', () => {
  const config = manifest('aws.m.upbound.io/v1beta1', 'ClusterProviderConfig');

  test.each([
    ['examples', 'unchecked'],
    ['install', 'error'],
  ])('a provider config that %s/ lacks is %s', async (folder, level) => {
    const root = scratchFolder({ 'db.yaml': asYaml(database()), [`${folder}/config.yaml`]: asYaml(config) });
    expect(await found(root, 'reference-unresolved')).toMatchObject([{ level }]);
  });

  test('of a composition need no XRD, and compete with no other', async () => {
    const other = composition({}, 'other');
    other.spec.compositeTypeRef = { apiVersion: 'example.com/v1', kind: 'XR' };
    const ids = async (folder) => {
      const root = scratchFolder({
        'api.yaml': asYaml(xrd(), composition({})),
        [`${folder}/a.yaml`]: asYaml(composition({}, 'b'), other),
      });
      return (await check(root)).findings.filter(({ level }) => level !== 'unchecked').map(({ id }) => id);
    };
    expect(await ids('example')).toEqual([]);
    expect(await ids('more')).toEqual(['no-default-composition', 'reference-unresolved']);
  });

  test("of a Function for Crossplane's CLI need no real package", async () => {
    const local = (annotations) =>
      manifest('pkg.crossplane.io/v1', 'Function', { spec: { package: 'mine' } }, { annotations });
    expect((await check(local({ 'render.crossplane.io/runtime': 'Development' }))).findings).toEqual([]);
    expect((await check(local({}))).findings).toHaveLength(1);
  });

  test('may install a package under another name', async () => {
    const files = (folder) =>
      scratchFolder({ 'a.yaml': asYaml(provider('a')), [`${folder}/b.yaml`]: asYaml(provider('b')) });
    expect(await found(files('examples'), 'package-installed-twice')).toEqual([]);
    expect(await found(files('install'), 'package-installed-twice')).toHaveLength(1);
  });

  test('of another part of the repository are not looked up', async () => {
    const settings = (name) =>
      manifest('apiextensions.crossplane.io/v1beta1', 'EnvironmentConfig', { data: {} }, { name, labels: { a: 'b' } });
    const selector = { matchLabels: [{ type: 'Value', key: 'a', value: 'b' }] };
    const input = {
      apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1',
      kind: 'Input',
      spec: { environmentConfigs: [{ type: 'Selector', selector }] },
    };
    const step = { step: 'settings', functionRef: { name: 'function-environment-configs' }, input };
    const files = (folder) =>
      scratchFolder({
        'store/api.yaml': asYaml(xrd(), composition({}, 'store', [step])),
        'store/examples/all.yaml': asYaml(store(), settings('a')),
        [`${folder}/settings.yaml`]: asYaml(settings('b')),
      });
    expect(await messages(files('queue/examples'), 'render-fails')).toEqual([]);
    expect(await messages(files('install'), 'render-fails')).toEqual([expect.stringContaining('got 2')]);
  });
});

test('resources become healthy while the pipeline fails for want of their status', async () => {
  const reads = '{{ with .observed.resources }}{{ $_ := lower .db.resource.status.atProvider.id }}{{ end }}\n';
  const sim = new Simulator([xrd(), composition({ reads, db: database() })]);
  const xr = sim.applyXr(store());
  await sim.step();
  await sim.step();
  expect(xr.error).toBeDefined();
  await sim.settle({ healthy: true });
  expect([xr.error, xr.ready]).toEqual([undefined, true]);
});

test('render observes a resource whose owner has an empty uid', async () => {
  const owner = { apiVersion: 'example.org/v1', kind: 'Store', name: 'orders', uid: '', controller: true };
  const annotations = { 'crossplane.io/composition-resource-name': 'db' };
  const folder = scratchFolder({
    'api.yaml': asYaml(xrd(), composition({ config: configMap('a', { seen: '{{ keys .observed.resources }}' }) })),
    'xr.yaml': asYaml(store()),
    'observed.yaml': asYaml(database({}, {}, { annotations, ownerReferences: [owner] })),
  });
  const [xr, api, observed] = ['xr', 'api', 'observed'].map((name) => join(folder, `${name}.yaml`));
  expect((await runCommand('render', xr!, api!, '-o', observed!)).stdout).toMatch(/seen: .\[db\]/);
});

test('import passes over tests, templates and what is excluded, and says so', async () => {
  const folder = scratchFolder({
    'apis/store.yaml': asYaml(xrd()),
    'drafts/store.yaml': asYaml(xrd({ properties: { size: text } })),
    'tests/assert.yaml': asYaml({ ...xrd(), spec: {} }),
    'chart/templates/a.yaml': `{{- if .Values.on }}\n${asYaml(configMap('a'))}{{- end }}\n`,
  });
  const output = scratchFolder({});
  const { code, stderr } = await runCommand('import', folder, '-o', output, '--exclude', 'drafts');
  expect([code, readdirSync(output)]).toEqual([0, expect.arrayContaining(['example.org'])]);
  expect(stderr).toMatch(
    /as excluded: .*drafts.*\n.*as parts of tests: .*assert.*\n.*as not being manifests: .*a\.yaml/,
  );
});

test('each file of a folder is read once', () => {
  const folder = scratchFolder({ 'a.yaml': asYaml(configMap('a')), 'tests/b.yaml': asYaml(configMap('b')) });
  const paths: string[] = [];
  readInput(folder, { ...disk, read: (path) => (paths.push(path), disk.read(path)) });
  expect(paths).toEqual([join(folder, 'a.yaml'), join(folder, 'tests/b.yaml')]);
});
