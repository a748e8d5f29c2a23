import { diff } from '../../../lib/checks/diff';
import { printDiff } from '../../../lib/checks/diff/print';
import {
  composition,
  configMap,
  database,
  deployment,
  document,
  gates,
  kclStep,
  lines,
  manifest,
  object,
  platform,
  secret,
  store,
  xrd,
} from './platform';

const shop = { namespace: 'shop' };
const between = async (before, after) => gates(await diff(platform(before), platform(after)));
const reading = (ref, name, key) => deployment('web', { env: [{ name: 'A', valueFrom: { [ref]: { name, key } } }] });

describe('a reference that would dangle', () => {
  const service = (app = 'web', targetPort: any = 'http', port = 80) =>
    manifest('v1', 'Service', { spec: { selector: { app }, ports: [{ port, targetPort }] } }, shop);
  const listening = (name = 'http') => deployment('web', { ports: [{ name, containerPort: 8080 }] });
  const backend = { service: { name: 'it', port: { number: 80 } } };
  const ingress = manifest('networking.k8s.io/v1', 'Ingress', { spec: { defaultBackend: backend } }, shop);
  const settings = configMap('settings', { a: '1' });
  const web = reading('configMapKeyRef', 'settings', 'a');
  const callsHost = (name) => deployment('web', { env: [{ name: 'URL', value: `http://${name}.shop.svc` }] });
  const named = (name) => ({ ...service(), metadata: { name, ...shop } });

  test.each<[string, any, any, string | undefined]>([
    [
      'a new name is not followed, which only a new XR meets',
      { web, settings },
      { web, settings: configMap('new', { a: '1' }) },
      'web',
    ],
    [
      "a pod reads a Secret that has the XR's name and is not composed",
      { web: deployment() },
      { web: reading('secretKeyRef', 'orders-login', 'a') },
      'web',
    ],
    ['a key goes', { web, settings }, { web, settings: configMap('settings', { b: '1' }) }, 'web'],
    ['a key is misspelt', { web, settings }, { web: reading('configMapKeyRef', 'settings', 'b'), settings }, 'web'],
    ['a name is misspelt', { web, settings }, { web: reading('configMapKeyRef', 'setings', 'a'), settings }, 'web'],
    [
      'both are renamed, and one keeps its name',
      { web, settings },
      { web: reading('configMapKeyRef', 'new', 'a'), settings: configMap('new', { a: '1' }) },
      'web',
    ],
    [
      'a host name follows a Service that keeps its name',
      { web: callsHost('a'), service: named('a') },
      { web: callsHost('b'), service: named('b') },
      'web',
    ],
    [
      'a key is renamed at both ends',
      { web, settings },
      { web: reading('configMapKeyRef', 'settings', 'b'), settings: configMap('settings', { b: '1' }) },
      undefined,
    ],
    [
      'a pod reads a Secret from elsewhere',
      { web: deployment() },
      { web: reading('secretKeyRef', 'theirs', 'a') },
      undefined,
    ],
    [
      'a selector misses',
      { web: listening(), service: service() },
      { web: listening(), service: service('api') },
      'service',
    ],
    [
      'a port is renamed',
      { web: listening(), service: service() },
      { web: listening('web'), service: service() },
      'service',
    ],
    [
      'a port is given by its number',
      { web: listening(), service: service() },
      { web: listening(), service: service('web', 8080) },
      undefined,
    ],
    [
      'on a target',
      { web: object(web), settings: object(settings, {}, 'b') },
      { web: object(web), settings: object(configMap('settings'), {}, 'b') },
      'web',
    ],
  ])('%s', async (_, before, after, key) => {
    expect(await between(before, after)).toEqual(key ? [`dangling:Store/shop/orders:${key}`] : []);
  });

  test("an Ingress loses its Service's port, as any other client does", async () => {
    expect(await between({ ingress, service: service() }, { ingress, service: service('web', 'http', 81) })).toEqual([
      'dangling:Store/shop/orders:ingress',
      'output-removed:Store/shop/orders:service',
    ]);
  });

  test('from a composed resource to one that is written out, and between those', async () => {
    const emptied = configMap('settings', { b: '1' });
    expect(gates(await diff(platform({ web }, settings), platform({ web }, emptied)))).toEqual([
      'dangling:Store/shop/orders:web',
    ]);
    expect(gates(await diff([web, settings], [web, emptied]))).toEqual(['dangling:Deployment/shop/web']);
  });

  test('from a resource that is written out to a composed one', async () => {
    const emptied = configMap('settings', { b: '1' });
    expect(gates(await diff(platform({ settings }, web), platform({ settings: emptied }, web)))).toEqual([
      'dangling:Store/shop/orders:Deployment.apps/shop/web',
    ]);
  });
});

test('a Usage may go with what it guards, and not before', async () => {
  const of = { apiVersion: database().apiVersion, kind: 'Instance', resourceRef: { name: 'db' } };
  const usage = manifest(
    'protection.crossplane.io/v1beta1',
    'Usage',
    { spec: { of, reason: 'It has the orders.' } },
    shop,
  );
  expect(await between({ db: database(), usage }, { db: database() })).toEqual([
    'protection-withdrawn:Store/shop/orders:usage',
  ]);
  expect(await between({ db: database(), usage }, {})).toEqual(['deleted:Store/shop/orders:db']);
});

describe('readiness that is weakened', () => {
  test('in the template is found by breaking the resource', async () => {
    const always = {
      ...deployment(),
      metadata: { name: 'web', annotations: { 'gotemplating.fn.crossplane.io/ready': 'True' } },
    };
    expect(await between({ web: deployment() }, { web: always })).toEqual(['readiness-weakened:Store/shop/orders:web']);
    expect(await between({ web: always }, { web: deployment() })).toEqual([]);
  });

  test("in an Object's policy", async () => {
    const asking = object(deployment(), { readiness: { policy: 'AllTrue' } });
    expect(gates(await diff([asking], [object(deployment())]))).toEqual(['readiness-weakened:Object/shop/carrier']);
  });
});

test('a connection detail that goes is breaking', async () => {
  const api = { ...xrd(), apiVersion: 'apiextensions.crossplane.io/v1' };
  const details = (data) =>
    `---\n${JSON.stringify({ apiVersion: 'meta.gotemplating.fn.crossplane.io/v1alpha1', kind: 'CompositeConnectionDetails', data }, null, 1)}\n`;
  const side = (data) => [api, composition({ details: details(data) })];
  expect(gates(await diff(side({ a: 'YQ==', b: 'Yg==' }), side({ a: 'YQ==' })))).toEqual([
    'output-removed:Store/sample@store',
  ]);
});

describe("an error of check's", () => {
  const spec = (rule, description = '') =>
    xrd({ description, properties: { n: { type: 'integer', 'x-kubernetes-validations': [{ rule }] } } });
  const ID = 'check-failed:Composition/store:duplicate-key';
  const twice = (padding = '') => ({ padding, a: configMap('a'), again: document('a', configMap('a', { b: '1' })) });

  test('blocks where only the new side has it', async () => {
    expect(await between({ a: configMap('a') }, twice())).toEqual([ID]);
  });

  test('does not where the old side has it on another line, or in other words', async () => {
    expect(await between(twice(), twice('{{/* a */}}\n\n\n'))).toEqual([]);
    expect(gates(await diff([spec('self >>> 1')], [spec('self >>> 1', 'Described.')]))).toEqual([]);
  });

  test('does not where it is suppressed', async () => {
    const annotations = { 'suppress.cdk8s-crossplane/duplicate-key': 'The later one is meant to win.' };
    const suppressed = { ...composition(twice()), metadata: { name: 'store', annotations } };
    expect(gates(await diff(platform({ a: configMap('a') }), [xrd(), suppressed, store()]))).toEqual([]);
  });
});

describe('a step that cannot be run', () => {
  const step = {
    ...kclStep('items = [] # settings'),
    credentials: [{ name: 'a', source: 'Secret', secretRef: { name: 'login', ...shop } }],
  };
  const pkg = (kind, name, version) =>
    manifest('pkg.crossplane.io/v1', kind, { spec: { package: `example.org/org/${name}:${version}` } }, { name });
  const side = (changed = {}) =>
    Object.values({
      api: xrd({ properties: { size: { type: 'string' } } }),
      composition: composition({}, 'store', [step]),
      xr: store(),
      templating: pkg('Function', 'function-go-templating', 'v0.12.2'),
      kcl: pkg('Function', 'function-kcl', 'v0.12.0'),
      provider: pkg('Provider', 'provider-kubernetes', 'v1.2.0'),
      login: secret({ key: 'a' }),
      settings: configMap('settings', { a: '1' }),
      other: configMap('other', { a: '1' }),
      ...changed,
    });

  test.each([
    ["its function's version", { kcl: pkg('Function', 'function-kcl', 'v0.12.1') }, true],
    ['its credentials', { login: secret({ key: 'b' }) }, true],
    ['a ConfigMap that it names', { settings: configMap('settings', { a: '2' }) }, true],
    ['its XR', { xr: store({ size: 'large' }) }, true],
    ['a default', { api: xrd({ properties: { size: { type: 'string', default: 'a' } } }) }, true],
    ['another ConfigMap', { other: configMap('other', { a: '2' }) }, false],
    ["a provider's version", { provider: pkg('Provider', 'provider-kubernetes', 'v1.2.1') }, false],
    [
      'a new optional field',
      { api: xrd({ properties: { size: { type: 'string' }, tier: { type: 'string' } } }) },
      false,
    ],
  ])('blocks or not on a change of %s', async (_, changed, blocks) => {
    expect(gates(await diff(side(), side(changed)))).toEqual(blocks ? ['not-checked:store'] : []);
  });
});

describe('an XR that is exported from a cluster', () => {
  const uid = '0a6f1c1e-6f0e-4a53-9d3c-1b1f5b1f0c11';
  const exported = (machinery = {}) => ({
    ...store({
      crossplane: {
        compositionRef: { name: 'store' },
        compositionRevisionRef: { name: 'store-1a2b3c4' },
        compositionUpdatePolicy: 'Automatic',
        resourceRefs: [{ apiVersion: database().apiVersion, kind: 'Instance', name: 'db' }],
        ...machinery,
      },
    }),
    metadata: {
      ...{ name: 'orders', ...shop, uid, generation: 4, resourceVersion: '812' },
      finalizers: ['composite.apiextensions.crossplane.io'],
      labels: { 'crossplane.io/composite': 'orders' },
      managedFields: [{ manager: 'kubectl', operation: 'Apply', fieldsV1: { 'f:spec': {} } }],
    },
    status: { conditions: [{ type: 'Ready', status: 'True', reason: 'Available' }] },
  });
  const owner = { apiVersion: 'example.org/v1', kind: 'Store', name: 'orders', uid, controller: true };
  const list = {
    apiVersion: 'v1',
    kind: 'List',
    items: [exported(), database({}, {}, { ...shop, ownerReferences: [owner] })],
  };

  test.each([
    [{}],
    [{ db: database({ engine: 'mysql' }) }],
    [{ db: database({ instanceClass: 'large' }) }],
    [{ db: database() }],
  ])('gets the verdicts of a plain one, on either side', async (after) => {
    const plan = async (old, now) =>
      lines(await diff([xrd(), composition({ db: database() }), old], [xrd(), composition(after), now]));
    const plain = await plan(store(), store());
    expect([await plan(list, list), await plan(list, store()), await plan(store(), list)]).toEqual([
      plain,
      plain,
      plain,
    ]);
  });

  test('blocks when it is moved to a revision that is not known', async () => {
    const side = (name) => [
      xrd(),
      composition({}),
      exported({ compositionUpdatePolicy: 'Manual', compositionRevisionRef: { name } }),
    ];
    expect(gates(await diff(side('store-a'), side('store-b')))).toEqual(['unknown-effect:Store/shop/orders']);
  });
});

test('a sample takes the new revision though its XRD holds XRs back', async () => {
  const api = xrd({}, { defaultCompositionUpdatePolicy: 'Manual' });
  const result = await diff([api, composition({ db: database() })], [api, composition({})]);
  expect(gates(result)).toEqual(['deleted:Store/sample@store:db']);
});

test('a composition that changes and comes out the same says so', async () => {
  const result = await diff(platform({ a: configMap('a') }), platform({ note: '{{/* a */}}\n', a: configMap('a') }));
  expect(result).toMatchObject({ ok: true, changes: [], rewritten: ['Composition store'] });
  expect(printDiff.text(result)).not.toContain('No changes');
});

test('the last of many XRs is judged as the first is', async () => {
  const api = xrd({ properties: { size: { type: 'string' } } });
  const xrs = (last) =>
    Array.from({ length: 14 }, (_, index) => store({ size: index === 13 ? last : 'a' }, `xr-${index}`));
  const made = (note) => composition({ note, db: database({ engine: '{{ $xr.spec.size | default `a` }}' }) });
  const result = await diff([api, made(''), ...xrs('a')], [api, made('\n'), ...xrs('b')]);
  expect(gates(result)).toEqual(['refused:Store/shop/xr-13:db']);
});

test("a default that changes in a list's items reaches the XRs that exist", async () => {
  const side = (engine) => [
    xrd({
      properties: {
        dbs: { type: 'array', items: { type: 'object', properties: { engine: { type: 'string', default: engine } } } },
      },
    }),
    composition({ dbs: `{{ range $xr.spec.dbs }}\n${document('db', database({ engine: '{{ .engine }}' }))}{{ end }}` }),
    store({ dbs: [{}] }),
  ];
  expect(gates(await diff(side('postgres'), side('mysql')))).toEqual(['refused:Store/shop/orders:db']);
});

test('an EnvironmentConfig that some XR may select, and that none did, is of unknown effect', async () => {
  const selector = { mode: 'Multiple', matchLabels: [{ key: 'tier', type: 'Value', value: 'gold' }] };
  const input = {
    apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1',
    kind: 'Input',
    spec: { environmentConfigs: [{ type: 'Selector', selector }] },
  };
  const step = { step: 'environment', functionRef: { name: 'function-environment-configs' }, input };
  const side = (data) => [
    xrd(),
    composition({}, 'store', [step]),
    manifest('apiextensions.crossplane.io/v1beta1', 'EnvironmentConfig', { data }),
  ];
  expect(gates(await diff(side({ a: 1 }), side({ a: 2 })))).toEqual(['unknown-effect:EnvironmentConfig/it']);
  expect(gates(await diff(side({ a: 1 }), side({ a: 1, b: 2 })))).toEqual([]);
});

test('a manifest whose metadata is emptied blocks', async () => {
  expect((await diff([configMap('a')], [{ ...configMap('a'), metadata: null }])).ok).toBe(false);
});
