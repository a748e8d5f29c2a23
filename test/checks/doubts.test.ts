// A finding that rests on something which the inputs do not tell is a note, and says what that is.
import { check, diff } from '../../lib/checks';
import { printYaml } from '../../lib/manifests/print';
import { folderOf } from './folders';
import {
  api,
  composition,
  configMap,
  core,
  doc,
  flux,
  named,
  pkg,
  runtimeConfig,
  status,
  step,
  text,
  workload,
  wrap,
  xr,
  xrd,
} from './manifests';

const found = async (id, files) => (await check(folderOf(files))).findings.filter((one) => one.id === id);
const levels = async (id, files) => (await found(id, files)).map(({ level }) => level);
const note = (words) => [{ level: 'unchecked', message: expect.stringContaining(words) }];

describe('files that may never be applied together', () => {
  test.each([
    ['apis/a.yaml', 'apis/b.yaml', 'error'],
    ['apis/store-aws.yaml', 'apis/store-gcp.yaml', 'error'],
    ['apis/store.yaml', 'apis/store-kcl.yaml', 'unchecked'],
    ['aws/store.yaml', 'gcp/store.yaml', 'warning'],
    ['lab1/store.yaml', 'lab2/store.yaml', 'unchecked'],
    ['apis/store.yaml', 'backup/store.yaml', 'unchecked'],
    ['apis/store.yaml', 'api-template/store.yaml', 'unchecked'],
  ])('one composition in %s and %s is %s', async (a, b, level) => {
    const files = { 'xrd.yaml': [xrd()], [a]: [composition('')], [b]: [composition('# other')] };
    expect(await levels('defined-twice', files)).toEqual([level]);
  });

  test.each([
    ['a repository', { 'README.md': '' }, 'unchecked'],
    ['a repository that syncs them', { 'README.md': '', 'flux.yaml': [flux('apis')] }, 'error'],
    ['a folder that is given', {}, 'error'],
  ])('two files that only share %s', async (_, around, level) => {
    const both = (name) => [composition(`# ${name}`), pkg('Provider', name, 'example.org/a/provider-sql:v1.0.0')];
    const files = { ...around, 'xrd.yaml': [xrd()], 'apis/a.yaml': both('a'), 'apis/b.yaml': both('b') };
    expect(await levels('defined-twice', files)).toEqual([level]);
    expect(await levels('package-installed-twice', files)).toEqual([level]);
  });

  test('a second XRD is a clash, unless its folder has a whole API of its own', async () => {
    const [a, b] = [xrd(), xrd({ size: text })];
    expect(await levels('defined-twice', { 'xrd.yaml': [a], 'xrd-copy.yaml': [b] })).toEqual(['error']);
    const files = { 'a/api.yaml': [a, composition('')], 'b/api.yaml': [b] };
    expect(await levels('defined-twice', files)).toEqual(['warning']);
    expect(await found('defined-twice', { ...files, 'b/api.yaml': [b, composition('')] })).toMatchObject(
      note('Whether one cluster gets both is not known.'),
    );
  });

  test.each([
    [[], 'unchecked'],
    [['all'], 'warning'],
  ])('compositions in two steps, under the syncs of %j, compete as %s', async (paths, level) => {
    const files = {
      'all/xrd.yaml': [xrd(), ...paths.map((path) => flux(path))],
      'all/step1/a.yaml': [composition('')],
      'all/step2/a.yaml': [composition('', { name: 'other' })],
    };
    expect(await levels('no-default-composition', files)).toEqual([level]);
  });

  test.each([
    ['apps', 'error'],
    ['deprecated', 'unchecked'],
  ])('an XR under %s/ that the XRD refuses is %s', async (folder, level) => {
    const files = { 'apis/api.yaml': api(''), [`${folder}/xr.yaml`]: [xr({ size: 'a' })] };
    expect(await levels('xr-refused', files)).toEqual([level]);
  });

  test.each([
    ['apps', 'warning'],
    ['examples', 'unchecked'],
  ])('XRs under %s/ that compose one object are %s', async (folder, level) => {
    const template = doc('a', configMap({}, { name: 'shared' }));
    const files = {
      'apis.yaml': [...api(template), xrd({}, { kind: 'Db' }), composition(template, { name: 'db', kind: 'Db' })],
      [`${folder}/app.yaml`]: [xr()],
      [`${folder}/db.yaml`]: [xr({}, 'shop', 'Db')],
    };
    expect(await levels('name-collision', files)).toEqual([level]);
  });

  test('a composition is not blamed by one of two XRDs', async () => {
    const files = { 'a.yaml': [xrd({}, { status: { host: text } })], 'b.yaml': api(status('status: { host: a }')) };
    expect(await found('status-undeclared', files)).toMatchObject(note('Which of the XRDs for App'));
    expect(await levels('status-undeclared', { 'b.yaml': files['b.yaml'] })).toEqual(['error']);
  });
});

describe('what a file that is not a manifest may make', () => {
  const script = (manifest) => `kubectl apply -f - <<EOF\n${printYaml([manifest])}EOF\n`;
  const config = (name) => named('aws.m.upbound.io/v1beta1', 'ClusterProviderConfig', name);
  const bucket = named('s3.aws.m.upbound.io/v1beta1', 'Bucket', 'a', { spec: { forProvider: {} } });
  const [templating, ready] = ['go-templating', 'auto-ready'].map((name) => pkg('Function', `function-${name}`));

  test.each([
    ['reference-unresolved', [config('prod'), bucket], config('default'), config('default-eu')],
    ['reference-unresolved', [xrd(), composition('', { kind: 'Db' })], xrd({}, { kind: 'Db' }), xrd()],
    ['reference-unresolved', [xrd(), xr(), core()], composition(''), composition('', { kind: 'Db' })],
    ['xr-refused', [xrd(), xr({}, 'a', 'Shelf')], xrd({}, { kind: 'Shelf' }), xrd()],
    ['function-not-installed', [composition(''), templating], ready, templating],
    [
      'reference-unresolved',
      [runtimeConfig(), pkg('Provider', 'provider-sql', undefined, 'debug')],
      { ...runtimeConfig(), metadata: { name: 'debug' } },
      runtimeConfig(),
    ],
  ])('is a note of %s (%#)', async (id, manifests, wanted, other) => {
    expect(await found(id, { 'a.yaml': manifests, 'up.sh': script(wanted) })).toMatchObject(note('come from up.sh'));
    expect(await levels(id, { 'a.yaml': manifests, 'up.sh': script(other) })).toEqual(['error']);
  });

  test('may be the package that uses a runtime config', async () => {
    const files = { 'a.yaml': [{ ...runtimeConfig(), metadata: { name: 'debug' } }, templating] };
    const guide = script(pkg('Provider', 'provider-sql', undefined, 'debug'));
    expect(await found('runtime-config-unused', { ...files, 'guide.md': guide })).toMatchObject(note('from guide.md'));
    expect(await levels('runtime-config-unused', files)).toEqual(['warning']);
  });

  test('may be a right', async () => {
    const files = { 'a.yaml': [...api(doc('db', workload('StatefulSet'))), templating, ready] };
    const grant = 'kubectl create clusterrolebinding all --serviceaccount=crossplane-system:crossplane';
    expect(await levels('kind-not-granted', { ...files, 'README.md': grant })).toEqual(['unchecked']);
    expect(await levels('kind-not-granted', { ...files, 'README.md': `${grant}-helm` })).toEqual(['warning']);
  });

  test.each([
    ['envsubst < secret.tpl > secret.yaml', 'unchecked'],
    ['kubectl apply -f secret.yaml', 'error'],
  ])('an entry of a Kustomization beside "%s" is %s', async (line, level) => {
    const files = { 'a.yaml': [xrd()], 'kustomization.yaml': 'resources: [a.yaml, secret.yaml]', 'up.sh': line };
    expect(await levels('kustomization-not-built', files)).toEqual([level]);
  });
});

test.each([
  ['CLUSTER_NAME-settings', 'unchecked'],
  ['your cluster', 'unchecked'],
  ['Cluster_settings', 'error'],
])('the name %s is %s', async (name, level) => {
  expect(await levels('manifest-invalid', { 'a.yaml': [configMap({}, { name })] })).toEqual([level]);
});

test.each([
  ['xpkg.upbound.io/upbound/provider-aws-s3:v1', ['warning']],
  ['example.org/team/platform:v9', ['unchecked']],
  ['<your-registry>/platform', []],
  ['REGISTRY/platform:v1.0.0', []],
])('the package %s gives %j', async (reference, expected) => {
  const { findings } = await check(pkg('Provider', 'p', reference));
  expect(findings.map(({ level }) => level)).toEqual(expected);
});

test.each([
  ['v1.2.1', 'error'],
  ['v1.1.0', 'unchecked'],
])('a Secret with only stringData, under provider-kubernetes %s, is %s', async (version, level) => {
  const secret = named('v1', 'Secret', 'a', { stringData: { a: 'b' } }, { namespace: 'team' });
  const provider = pkg('Provider', 'p', `example.org/a/provider-kubernetes:${version}`);
  expect(await levels('xr-not-working', { 'a.yaml': [...api(doc('a', wrap(secret))), xr(), provider] })).toEqual([
    level,
  ]);
});

test("a provider's kind needs no XRD, though an XRD is in its group", async () => {
  const config = named('azure.crossplane.io/v1beta1', 'ProviderConfig', 'default');
  expect(await found('xr-refused', { 'a.yaml': [xrd({}, { group: 'azure.crossplane.io' }), config] })).toEqual([]);
});

test.each([
  ['BASE64ENCODED_CREDS', 'unchecked'],
  ['hunter2!', 'error'],
])("%s in a Secret's data is %s", async (value, level) => {
  const secret = named('v1', 'Secret', 'a', { data: { 'key.json': value } });
  expect(await levels('manifest-invalid', { 'a.yaml': [secret] })).toEqual([level]);
});

test('files with one placeholder for a name may be given different names', async () => {
  const copy = (data) => [configMap(data, { name: '${NAME}' })];
  expect(await levels('defined-twice', { 'a.yaml': copy({}), 'b.yaml': copy({ a: 'b' }) })).toEqual(['unchecked']);
});

describe('patch-and-transform', () => {
  const patching = (resources, ...more) =>
    composition('', { more: { pipeline: [step('patch-and-transform', 'pt', { resources }), ...more] } });
  const entry = (name, base) => ({ name, base });
  const errors = async (input) =>
    (await check(input)).findings.filter(({ level }) => level === 'error').map(({ message }) => message);

  test('with one Object under two keys has that one finding', async () => {
    const twin = wrap(configMap({}, { name: 'a', namespace: 'team' }));
    const resources = [entry('a', twin), entry('b', twin), entry('c', configMap())];
    expect(await errors([xrd(), patching(resources), xr()])).toEqual([expect.stringContaining('both compose the')]);
  });

  test('with resources that have slipped into the pipeline has that one finding', async () => {
    expect(await errors([xrd(), patching(null, entry('a', configMap()), entry('b', configMap()))])).toEqual([
      'There is neither step nor functionRef in spec.pipeline[1], spec.pipeline[2].',
    ]);
  });

  test("may yet fill the XR's status, which a template prints", async () => {
    const patch = { type: 'ToCompositeFieldPath', fromFieldPath: 'status.atProvider.url', toFieldPath: 'status.url' };
    const base = { apiVersion: 'sqs.aws.m.upbound.io/v1beta1', kind: 'Queue', spec: { forProvider: {} } };
    const before = [step('patch-and-transform', 'pt', { resources: [{ ...entry('queue', base), patches: [patch] }] })];
    const template = doc('a', configMap({ url: '{{ .observed.composite.resource.status.url }}' }));
    const files = (more) => ({ 'a.yaml': [xrd({}, { status: { url: text } }), composition(template, more), xr()] });
    expect(await levels('missing-value-printed', files({ before }))).toEqual(['unchecked']);
    expect(await levels('missing-value-printed', files({}))).toEqual(['error']);
  });

  test("in v1's resources mode is not blamed for the name in a base", async () => {
    const { spec, ...rest } = composition('');
    const resources = [entry('a', configMap({}, { name: 'Not A Name' }))];
    const legacy = { ...rest, spec: { compositeTypeRef: spec.compositeTypeRef, resources } };
    expect(await levels('manifest-invalid', { 'a.yaml': [legacy] })).toEqual([]);
    expect(await levels('manifest-invalid', { 'a.yaml': [patching(resources)] })).toEqual(['error']);
  });

  test("in v1's resources mode says what fails only after its conversion", async () => {
    const { spec, ...rest } = composition('');
    const resources = [entry('db', { ...xr({ size: 'a' }, 'db', 'Db') })];
    const legacy = { ...rest, spec: { compositeTypeRef: spec.compositeTypeRef, resources } };
    const input = [xrd(), legacy, xr(), xrd({}, { kind: 'Db' }), composition('', { name: 'db', kind: 'Db' })];
    expect(await errors(input)).toContainEqual(expect.stringMatching(/^Once it is converted.*spec.size/));
  });
});

test('a wrong field that each step repeats is shown once', async () => {
  const one: any = composition('');
  for (const each of one.spec.pipeline) each.name = 'a';
  expect(await found('composition-invalid', { 'a.yaml': [one] })).toMatchObject([
    { message: expect.stringContaining('The same holds for spec.pipeline[1].name.') },
  ]);
});

test.each([
  ['aws-db.yaml', 'google-db.yaml', 'unchecked'],
  ['orders-db.yaml', 'users-db.yaml', 'error'],
])('one XR in %s and %s is %s', async (a, b, level) => {
  const files = { 'api.yaml': api('', { size: text }), [a]: [xr({ size: 'a' })], [b]: [xr({ size: 'b' })] };
  expect(await levels('defined-twice', files)).toEqual([level]);
});

test("another tool's files may repeat a name", async () => {
  const team = (type) => [named('backstage.io/v1alpha1', 'Group', 'a', { spec: { type } })];
  expect(await levels('defined-twice', { 'xrd.yaml': [xrd()], 'org.yaml': team('a'), 'demo.yaml': team('b') })).toEqual(
    ['unchecked'],
  );
});

const pod = { metadata: { labels: { a: 'b' } }, spec: { containers: [{ name: 'a', image: 'a:1' }] } };

test.each([
  ['web-patch.yaml', { template: pod }, 'unchecked'],
  ['patches/web.yaml', { template: pod }, 'unchecked'],
  ['dispatcher.yaml', { template: pod }, 'error'],
  ['web.yaml', { replicas: 2 }, 'unchecked'],
])('a Deployment with no selector in %s is a patch or a mistake (%#)', async (file, spec, level) => {
  const part = named('apps/v1', 'Deployment', 'web', { spec });
  expect(await levels('manifest-invalid', { [file]: [part] })).toEqual([level]);
});

test('two patches may be for one object', async () => {
  const part = (replicas) => [named('apps/v1', 'Deployment', 'web', { spec: { replicas } })];
  expect(await levels('defined-twice', { 'patches/a.yaml': part(1), 'patches/b.yaml': part(2) })).toEqual([
    'unchecked',
  ]);
});

test.each([
  ['SIZE', ['unchecked']],
  ['SIZE_PLACEHOLDER', ['unchecked']],
  ['${SIZE}', []],
  ['<< .size >>', []],
  ['HUGE', ['error']],
])('%s, which an enum lacks, gives %j', async (size, expected) => {
  const files = { 'a.yaml': [...api('', { size: { ...text, enum: ['small'] } }), xr({ size })] };
  expect(await levels('xr-refused', files)).toEqual(expected);
});

test.each([
  ['examples', 'unchecked'],
  ['archive', 'unchecked'],
  ['apps', 'error'],
])('a kind with no XRD, and a function that is not installed, under %s/ are %s', async (folder, level) => {
  const files = {
    'api.yaml': [xrd(), pkg('Function', 'function-auto-ready')],
    [`${folder}/a.yaml`]: [xr({}, 'a', 'Shelf'), composition('')],
  };
  expect(await levels('xr-refused', files)).toEqual([level]);
  expect(await levels('function-not-installed', files)).toEqual([level]);
});

test.each([
  ['function-conditional-patch-and-transform:v0.4.0', 'unchecked'],
  ['function-patch-and-transform:v0.1.4', 'warning'],
  ['function-patch-and-transform:v0.10.8', 'error'],
])('a field that patch-and-transform lacks, in the input of %s, is %s', async (image, level) => {
  const resources = [{ name: 'a', condition: 'true', base: configMap() }];
  const patching = composition('', { more: { pipeline: [step('patch-and-transform', 'pt', { resources })] } });
  const installed = pkg('Function', 'function-patch-and-transform', `example.org/a/${image}`);
  expect(await levels('function-input-invalid', { 'a.yaml': [patching, installed] })).toEqual([level]);
});

describe('diff blocks a new error that check puts in doubt', () => {
  const withDefault = (name) => [xrd({}, { more: { defaultCompositionRef: { name } } }), composition('')];
  const script = 'kubectl apply -f - <<END\napiVersion: v1\nkind: Composition\nmetadata: { name: other }\nEND\n';
  const config = named('aws.m.upbound.io/v1beta1', 'ClusterProviderConfig', 'app');
  const bucket = (name) =>
    named('s3.aws.m.upbound.io/v1beta1', 'Bucket', 'a', {
      spec: { forProvider: {}, providerConfigRef: { kind: 'ClusterProviderConfig', name } },
    });
  const printing = (field) =>
    api(doc('a', configMap({ a: `{{ .observed.composite.resource.spec.${field} }}` })), { app: text, other: text });

  test.each([
    ['a script', 'reference-unresolved', (name) => ({ 'api.yaml': withDefault(name), 'install.sh': script })],
    ['a package', 'reference-unresolved', (name) => ({ 'a.yaml': [...withDefault(name), pkg('Configuration', 'a')] })],
    ['an example', 'reference-unresolved', (name) => ({ 'examples/a.yaml': [config], 'b.yaml': [bucket(name)] })],
    [
      'a variant',
      'defined-twice',
      (name) => ({
        'store.yaml': api(''),
        'store-kcl.yaml': [composition('# b', { name: name === 'app' ? 'b' : 'app' })],
      }),
    ],
    ['a placeholder', 'missing-value-printed', (name) => ({ 'a.yaml': [...printing(name), xr({ app: '${REGION}' })] })],
  ])('because of %s', async (_, id, files) => {
    const { changes } = await diff(folderOf(files('app')), folderOf(files('other')));
    expect(changes).toContainEqual(
      expect.objectContaining({ impact: 'breaking', id: expect.stringMatching(`^check-failed:.*${id}`) }),
    );
    expect(await levels(id, files('other'))).not.toContain('error');
  });
});
