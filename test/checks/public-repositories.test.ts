// What `check` and the simulator meet at the root of other people's repositories.
import { check } from '../../lib/checks';
import { printReport } from '../../lib/checks/reports/check';
import { Simulator } from '../../lib/testing';
import { folderOf } from './folders';
import {
  api,
  composition,
  configMap,
  deployment,
  doc,
  flux,
  named,
  object,
  pkg,
  step,
  text,
  workload,
  wrap,
  xr,
  xrd,
} from './manifests';

const found = async (id, files) => (await check(folderOf(files))).findings.filter((one) => one.id === id);

describe('findings with one cause', () => {
  const names = Array.from({ length: 13 }, (_, n) => `app-${n + 10}`);
  const files = Object.fromEntries(names.map((name) => [`${name}.yaml`, [xr({ size: 'a' }, name)]]));

  test('are one finding, which keeps every place', async () => {
    const result = await check(folderOf({ 'api.yaml': api(''), ...files, 'z.yaml': [xr({ tier: 'a' })] }));
    const [first, second, third] = result.findings.filter(({ id }) => id === 'xr-refused');
    expect([first?.origin, ...(first?.alsoAt ?? [])].map((one) => one?.file?.slice(-11, -5))).toEqual(names);
    expect(second).toMatchObject({ message: expect.stringContaining('spec.tier') });
    expect([second?.alsoAt, third]).toEqual([undefined, undefined]);
    expect(printReport(result, 'text', '')).toMatch(/\n {2}Also at \S+app-11.yaml:\d+, .* and 2 more\.\n {2}Fix/);
    const { results } = JSON.parse(printReport(result, 'sarif', '')).runs[0];
    expect(results.find(({ ruleId }) => ruleId === 'xr-refused').relatedLocations).toHaveLength(12);
  });

  test('include one fault in manifests of one kind that have other names', async () => {
    const maps = ['a', 'b'].map((name) => configMap({}, { name, namespace: 'a.b' }));
    expect(await found('manifest-invalid', { 'a.yaml': maps })).toMatchObject([
      { alsoAt: [{ resource: 'ConfigMap a.b/b' }] },
    ]);
  });

  test('include all that one composition puts in another namespace', async () => {
    const template = ['a', 'b'].map((name) => doc(name, configMap({}, { name, namespace: 'other' }))).join('');
    expect(await found('foreign-namespace', { 'api.yaml': api(template) })).toMatchObject([
      { message: expect.stringContaining('"a"'), alsoAt: [{ resource: 'Composition app' }] },
    ]);
  });

  test('include a fault of a base that is met as it is written and as it is composed', async () => {
    const base = wrap(configMap({}, { name: 'a', namespace: 'a' }), { readiness: { policy: 'DeriveFromObject' } });
    const pipeline = [step('patch-and-transform', 'pt', { resources: [{ name: 'a', base }] })];
    const files = { 'api.yaml': [xrd(), composition('', { more: { pipeline } }), xr()] };
    const all = await found('object-impossible-readiness', files);
    expect(all.map(({ level, alsoAt }) => [level, alsoAt])).toEqual([['error', undefined]]);
  });

  test('include one wrong keyword all through a schema', async () => {
    const [a, b, c] = ['min', 'min', 'max'].map((keyword) => ({ type: 'integer', [keyword]: 1 }));
    expect((await found('schema-dropped', { 'xrd.yaml': [xrd({ a, b, c })] })).map(({ message }) => message)).toEqual([
      expect.stringMatching(/spec\.a has min.* The same holds for spec\.b\.$/),
      expect.stringMatching(/spec\.c has max/),
    ]);
  });

  test('include all that is deleted when one gate closes', async () => {
    const gate = '{{- if eq (getResourceCondition "Ready" (.observed.resources | default dict).db).Status "True" }}\n';
    const db = doc('db', { apiVersion: 's3.aws.m.upbound.io/v1beta1', kind: 'Bucket', spec: { forProvider: {} } });
    const template = `${db}${gate}${doc('a', configMap())}${doc('b', configMap())}{{- end }}`;
    expect(await found('dropped-when-unready', { 'api.yaml': api(template) })).toMatchObject([
      { message: expect.stringMatching(/"a" is deleted .* The same holds for "b"\.$/) },
    ]);
  });

  test('include all that one sync applies too early', async () => {
    const all = [...api(''), xr(), xrd({}, { kind: 'Db' }), xr({}, 'orders', 'Db')];
    expect(
      await found('first-sync-fails', { 'flux.yaml': [flux('platform')], 'platform/all.yaml': all }),
    ).toMatchObject([{ message: expect.stringContaining('The same holds for Db team/orders.') }]);
  });

  test('include a broken Kustomization and the one that lists its folder', async () => {
    const files = {
      'api.yaml': api(''),
      'kustomization.yaml': 'resources: [api.yaml, a]',
      'a/kustomization.yaml': 'resources: 1',
    };
    expect(await found('manifest-invalid', files)).toMatchObject([
      { message: expect.stringContaining('list of paths') },
    ]);
  });

  test('do not include two files that are broken in the same way', async () => {
    const broken = 'apiVersion: v1\nkind: Secret\n bad: [\n';
    expect(await found('manifest-invalid', { 'api.yaml': api(''), 'a.yaml': broken, 'b.yaml': broken })).toHaveLength(
      2,
    );
  });
});

test.each([
  ['platform', 1],
  ['old/platform', 0],
])("an Application's path is read from a folder above it, so that %s has %d findings", async (folder, count) => {
  const application = named('argoproj.io/v1alpha1', 'Application', 'a', { spec: { source: { path: 'platform' } } });
  const files = { 'argo/app.yaml': [application], [`${folder}/all.yaml`]: [...api(''), xr()] };
  expect(await found('first-sync-fails', files)).toHaveLength(count);
});

test('a saved copy of the CRD that an XRD makes does not judge its XRs', async () => {
  const schema = { openAPIV3Schema: object({ spec: object({}) }) };
  const crd = named('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'apps.example.org', {
    spec: {
      group: 'example.org',
      scope: 'Namespaced',
      names: { kind: 'App', plural: 'apps' },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  });
  const { findings, checked } = await check([...api('', { size: text }), crd, xr({ size: 'a' })]);
  expect(findings.filter(({ level }) => level === 'error')).toEqual([]);
  expect(checked.xrs).toBeGreaterThan(0);
});

describe('a composition is rendered', () => {
  const isRendered = async (files) => {
    const { findings } = await check(folderOf(files));
    expect(findings.filter(({ id }) => /not-rendered|render-fails/.test(id))).toEqual([]);
  };
  const patching = (resources) =>
    composition('', { more: { pipeline: [step('patch-and-transform', 'pt', { resources })] } });

  test('in a folder of copies that lacks its XRD', async () => {
    await isRendered({ 'live/api.yaml': api(''), 'saved/composition.yaml': [composition('# older')] });
  });

  test("in v1's resources mode, with a field that the API server dropped", async () => {
    const { spec, ...rest } = composition('');
    const resources = [{ name: 'a', base: configMap(), dependsOn: 'b' }];
    await isRendered({ 'a.yaml': [xrd(), { ...rest, spec: { compositeTypeRef: spec.compositeTypeRef, resources } }] });
  });

  test('where a patch takes a part of a status by a pattern', async () => {
    const patch = {
      type: 'ToCompositeFieldPath',
      fromFieldPath: 'status.atProvider.roleArn',
      toFieldPath: 'status.account',
      policy: { fromFieldPath: 'Required' },
      transforms: [
        { type: 'string', string: { type: 'Regexp', regexp: { match: 'arn:aws:iam::(\\d+):.*', group: 1 } } },
      ],
    };
    const base = { apiVersion: 'eks.aws.m.upbound.io/v1beta1', kind: 'Cluster', spec: { forProvider: {} } };
    await isRendered({
      'a.yaml': [xrd({}, { status: { account: text } }), patching([{ name: 'a', base, patches: [patch] }])],
    });
  });

  test('where a required field must match one of several patterns', async () => {
    const definition: any = xrd({ place: { ...text, oneOf: [{ pattern: '^NEU$' }, { pattern: '^WEU$' }] } });
    Object.assign(definition.spec.versions[0].schema.openAPIV3Schema, { required: ['spec'] }).properties.spec.required =
      ['place'];
    await isRendered({ 'a.yaml': [definition, composition('')] });
  });
});

test("a project's own function is not taken for function-kcl because of its name", async () => {
  const pipeline = [{ step: 'a', functionRef: { name: 'acme-platformcompose-bucket-kcl' } }];
  const { findings } = await check([xrd(), composition('', { more: { pipeline } }), xr()]);
  expect(findings.filter(({ level }) => level === 'error')).toEqual([]);
  expect(findings).toContainEqual(expect.objectContaining({ message: expect.stringContaining('not built into') }));
});

test('an XR that pins a revision of its own cluster is not blamed for that', async () => {
  const crossplane = { compositionUpdatePolicy: 'Manual', compositionRevisionRef: { name: 'app-ba6e116' } };
  const { findings } = await check([...api(''), xr({ crossplane })]);
  expect(findings.filter(({ level }) => level === 'error')).toEqual([]);
  expect(findings).toContainEqual(expect.objectContaining({ message: expect.stringContaining('pins a revision') }));
});

test("what is only for Crossplane's CLI is not judged as if a cluster got it", async () => {
  const definition: any = xrd({}, { more: { claimNames: { kind: 'Claim', plural: 'claims' } } });
  definition.apiVersion = 'apiextensions.crossplane.io/v1';
  delete definition.spec.scope;
  const fixture = { ...xr({ claimRef: { name: 'a', namespace: 'a' } }), metadata: { name: 'a' } };
  const image = pkg('Function', 'function-mine', 'function-mine');
  const input = named('pt.fn.crossplane.io/v1beta1', 'Resources', 'NOT A NAME');
  const { findings } = await check(folderOf({ 'xrd.yaml': [definition], 'example/all.yaml': [fixture, image, input] }));
  expect(findings.filter(({ level }) => level !== 'unchecked')).toEqual([]);
  expect(await found('package-unqualified', { 'install/a.yaml': [image] })).toHaveLength(1);
});

test('a provider config that is named without its kind is not taken for a missing one', async () => {
  const spec = { forProvider: {}, providerConfigRef: { name: 'aws' } };
  const manifests = [
    named('aws.m.upbound.io/v1beta1', 'ProviderConfig', 'aws'),
    named('s3.aws.m.upbound.io/v1beta1', 'Bucket', 'a', { spec }),
  ];
  expect(await found('reference-unresolved', { 'a.yaml': manifests })).toMatchObject([
    { level: 'error', message: expect.stringContaining('without its kind') },
  ]);
});

test('a key that only a made-up item repeats is a warning', async () => {
  const loop = `{{ range .observed.composite.resource.spec.users }}\n${doc('{{ . }}', configMap())}{{ end }}\n`;
  const files = {
    'a.yaml': api(loop + doc('users', named('v1', 'Secret', 'a')), { users: { type: 'array', items: text } }),
  };
  expect((await found('duplicate-key', files)).map(({ level }) => level)).toEqual(['warning']);
});

test("the provider of an example says nothing of the real one's flags", async () => {
  const watched = named('kubernetes.m.crossplane.io/v1alpha1', 'Object', 'a', { spec: { watch: true } });
  const files = (folder) => ({
    'a.yaml': [...api(''), watched],
    [`${folder}/a.yaml`]: [pkg('Provider', 'provider-kubernetes')],
  });
  expect(await found('watch-without-flag', files('test'))).toMatchObject([{ level: 'unchecked' }]);
  expect(await found('watch-without-flag', files('install'))).toMatchObject([{ level: 'error' }]);
});

describe('the simulator', () => {
  const files = {
    'api.yaml': api(doc('a', configMap())),
    'bad-xr.yaml': [xr({ size: 'a' }, 'bad')],
    'broken.yaml': 'apiVersion: v1\nkind: Secret\n bad: [\n',
    'xr.yaml': [xr()],
  };

  test("at a repository's root leaves out what a cluster would refuse, and warns of each", async () => {
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
    const sim = new Simulator(folderOf({ ...files, 'README.md': '' }));
    await sim.settle({ healthy: true });
    expect(sim.xrs.map(({ ready }) => ready)).toEqual([true]);
    expect(warn.mock.calls).toEqual([
      [expect.stringMatching(/broken.yaml:3: this is not valid[^]*bad-xr.yaml.*refused/)],
    ]);
  });

  test('refuses an XRD whose scope is misspelt', () => {
    expect(() => new Simulator(xrd({}, { more: { scope: 'NAMESPACED' } }))).toThrow('spec.scope: Unsupported value');
  });

  test('in any other folder stops at it', () => {
    expect(() => new Simulator(folderOf(files))).toThrow('broken.yaml:3');
  });

  test("goes on past an XR that only an example's Kustomization lists", () => {
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
    const samples = { 'samples/kustomization.yaml': 'resources: [a.yaml]', 'samples/a.yaml': files['bad-xr.yaml'] };
    expect(new Simulator(folderOf({ 'api.yaml': files['api.yaml'], 'README.md': '', ...samples })).xrs).toEqual([]);
    expect(warn).toHaveBeenLastCalledWith(expect.stringMatching(/samples.a.yaml.*refused/));
  });

  test('stops at an XR that a Kustomization lists, since that is certain to be applied', () => {
    const listed = { ...files, 'README.md': '', 'kustomization.yaml': 'resources: [api.yaml, bad-xr.yaml]' };
    expect(() => new Simulator(folderOf(listed))).toThrow(/bad-xr.yaml.*refused/);
  });
});

test('a status field that a patch fills from a provider is not taken for unpublished', async () => {
  const base = named('s3.aws.m.upbound.io/v1beta1', 'Bucket', 'a', { spec: { forProvider: {} } });
  const patching = (name, fromFieldPath) => {
    const patches = fromFieldPath ? [{ type: 'ToCompositeFieldPath', fromFieldPath, toFieldPath: 'status.id' }] : [];
    const pipeline = [step('patch-and-transform', 'pt', { resources: [{ name: 'a', base, patches }] })];
    return composition('', { name, more: { pipeline } });
  };
  const beside = (path) => ({
    'a.yaml': [xrd({}, { status: { id: text } }), patching('a', 'metadata.name'), patching('b', path)],
  });
  expect(await found('outputs-differ', beside('status.atProvider.rare'))).toEqual([]);
  expect(await found('outputs-differ', beside(undefined))).toHaveLength(1);
});

describe('with patch-and-transform', () => {
  const patching = (resources, more = {}) =>
    composition('', { more: { pipeline: [step('patch-and-transform', 'pt', { resources })] }, ...more });
  const bucket = (spec) => named('s3.aws.m.upbound.io/v1beta1', 'Bucket', 'a', { spec }, { namespace: 'team' });
  const levels = async (id, ...manifests) => (await found(id, { 'a.yaml': manifests })).map(({ level }) => level);

  test.each([
    ['v0.9.1', 'unchecked'],
    ['v0.10.8', 'error'],
  ])('a fault of the connection Secret under %s is %s', async (release, level) => {
    const connectionDetails = [{ name: 'a', type: 'FromValue', value: 'a' }];
    const made = patching([{ name: 'a', base: bucket({ forProvider: {} }), connectionDetails }]);
    const installed = pkg('Function', 'function-patch-and-transform', `a.org/function-patch-and-transform:${release}`);
    const given = { ...xr(), metadata: { name: 'shop' } };
    const manifests = [xrd({}, { more: { scope: 'Cluster' } }), made, installed, given];
    expect(await levels('composed-resource-invalid', ...manifests)).toEqual([level]);
  });

  test('a patch into a field with no value fails only for some ways of applying it', async () => {
    const patches = [{ fromFieldPath: 'metadata.name', toFieldPath: 'spec.forProvider.name' }];
    const into = (forProvider) => patching([{ name: 'a', base: bucket({ forProvider }), patches }]);
    expect(await levels('render-fails', xrd(), into(null), xr())).toEqual(['unchecked']);
    expect(await levels('render-fails', xrd(), into('text'), xr())).toEqual(['error']);
  });

  test('an IdentityProviderConfig gets ready like any managed resource', async () => {
    const base = named('eks.aws.m.upbound.io/v1beta1', 'IdentityProviderConfig', 'a', { spec: { forProvider: {} } });
    const sim = new Simulator([xrd(), patching([{ name: 'a', base }]), xr()]);
    await sim.settle({ healthy: true });
    expect(sim.xrs.map(({ ready }) => ready)).toEqual([true]);
  });

  test('a function that is named as a fork may take more', async () => {
    const own = step('patch-and-transform', 'pt', { resources: [{ name: 'a', base: configMap(), condition: 'a' }] });
    const using = (name) => composition('', { more: { pipeline: [{ ...own, functionRef: { name } }] } });
    expect(await levels('function-input-invalid', using('function-conditional-patch-and-transform'))).toEqual([
      'unchecked',
    ]);
    expect(await levels('function-input-invalid', using('contrib-function-patch-and-transform'))).toEqual(['warning']);
  });

  test('an Object with readiness checks is not taken to be ready once it is applied', async () => {
    const base = wrap(deployment);
    const readinessChecks = [
      { type: 'MatchInteger', fieldPath: 'status.atProvider.manifest.status.x', matchInteger: 1 },
    ];
    expect(await levels('object-default-readiness', xrd(), patching([{ name: 'a', base, readinessChecks }]))).toEqual(
      [],
    );
    expect(await levels('object-default-readiness', xrd(), patching([{ name: 'a', base }]))).toEqual(['warning']);
  });

  test('a provider config that a patch names is not taken to be the default', async () => {
    const config = named('aws.m.upbound.io/v1beta1', 'ClusterProviderConfig', 'prod');
    const base = bucket({ forProvider: {} });
    const to = (toFieldPath) => patching([{ name: 'a', base, patches: [{ fromFieldPath: 'spec.x', toFieldPath }] }]);
    expect(await levels('reference-unresolved', xrd(), config, to('spec.providerConfigRef.name'))).toEqual([]);
    expect(await levels('reference-unresolved', xrd(), config, to('spec.forProvider.x'))).not.toEqual([]);
  });
});

test('two Objects that send the same thing are not blamed when others fight', async () => {
  const sent = (key, name, value) =>
    doc(key, wrap(configMap({ value }, { name, namespace: 'a' }), {}, { name: `{{ $xr.metadata.name }}-${key}` }));
  const template = sent('a', 'same', 'x') + sent('b', 'same', 'x') + sent('c', 'other', 'x') + sent('d', 'other', 'y');
  expect(await found('never-settles', { 'a.yaml': [...api(template), xr()] })).toMatchObject([
    { message: expect.stringContaining('"c" and "d"') },
  ]);
});

test('an edit that puts another kind under a key is not called a rename', async () => {
  const size = '{{ $xr.spec.size }}';
  const edited = (kind) => {
    const template = doc('a', named('example.net/v1', kind, `db-${size}`));
    const fields = { size: { ...text, enum: ['a', 'b'] } };
    return found('edit-renames-resource', {
      'a.yaml': [...api(template, fields, { required: ['size'] }), xr({ size: 'a' })],
    });
  };
  expect(await edited('Db')).toHaveLength(1);
  expect(await edited(`Db${size}`)).toEqual([]);
});

test("a cluster-scoped object's namespace is not validated", async () => {
  const role = named('rbac.authorization.k8s.io/v1', 'ClusterRole', 'a', {}, { namespace: 'a.b' });
  expect(await found('manifest-invalid', { 'a.yaml': [role] })).toEqual([]);
});

test('a generated name is not taken for one that an edit changes', async () => {
  const made: any = composition(doc('a', configMap({ size: '{{ $xr.spec.size }}' })));
  made.spec.pipeline.splice(1, 0, step('patch-and-transform', 'pt', { resources: [{ name: 'b', base: configMap() }] }));
  const files = { 'a.yaml': [xrd({ size: { ...text, enum: ['a', 'b'], default: 'a' } }), made, xr()] };
  expect(await found('edit-renames-resource', files)).toEqual([]);
});

test.each([
  ['RollingUpdate', 1],
  ['Recreate', 0],
])('a Deployment with the strategy %s gives %d findings of a stuck rollout', async (type, count) => {
  const files = { 'a.yaml': api(doc('a', workload('Deployment', {}, { strategy: { type } }))) };
  expect(await found('green-over-broken', files)).toHaveLength(count);
});

test('an XR is not judged while another XRD has the name of its own', async () => {
  const other = xrd({}, { more: { names: { kind: 'APP', plural: 'apps' } } });
  expect(await found('xr-refused', { 'a.yaml': [xrd(), xr({ size: 'a' })], 'b.yaml': [other] })).toEqual([]);
});

test('two XRDs for one kind in two folders of a repository may never meet', async () => {
  const other = xrd({}, { name: 'things.example.org', more: { names: { kind: 'App', plural: 'things' } } });
  const files = { 'a/xrd.yaml': [xrd()], 'b/xrd.yaml': [other] };
  expect(await found('xrd-name', files)).toMatchObject([{ level: 'error' }]);
  expect(await found('xrd-name', { ...files, 'README.md': '' })).toMatchObject([{ level: 'unchecked' }]);
});
