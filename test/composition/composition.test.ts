import { Testing } from 'cdk8s';
import * as x from 'cdk8s-crossplane';
import {
  Composition,
  CompositionScope,
  EnvironmentConfig,
  k8s,
  Readiness,
  RemoteObject,
  str,
  Xrd,
} from 'cdk8s-crossplane';
import { z } from 'zod';
import { Bucket, configMap, platform, pod, running, synth, templateOf, Thing } from './platform';

const healthy = { healthy: true };
const specOf = (xr, key = 'thing') => xr.resource(key).manifest.spec;
const bucketBody = { spec: { forProvider: {} } };

test('the template reads like YAML, with variables named after keys', () => {
  const manifests = synth(
    {
      region: z.enum(['eu', 'us']).default('eu'),
      note: z.string().optional(),
      readers: z.array(z.string()).default([]),
    },
    (c, { spec }) => {
      const region = x.match(spec.region, { eu: 'eu-west-1', us: 'us-east-1' });
      const bucket = c.resource('bucket', Bucket, { spec: { forProvider: { region, note: spec.note } } });
      const { arn } = bucket.observed.status.atProvider;
      c.forEach(spec.readers, { key: (role) => role }, (each, role) =>
        each.resource('grant', Thing, { spec: { role, arn } }),
      );
      c.status({ arn });
    },
    { status: { arn: z.string() } },
  );
  expect(templateOf(manifests)).toContain(
    '    region: {{ index (dict "eu" "eu-west-1" "us" "us-east-1") $spec.region | toJson }}',
  );
  expect(templateOf(manifests)).toMatchSnapshot();
});

test('it installs its function, and grants Crossplane the kinds that it lacks', () => {
  const manifests = synth({}, (c) => {
    c.resource('set', k8s.StatefulSet, { spec: { ...pod('db'), serviceName: 'db' } });
    c.lookUp('ingress', k8s.Ingress, { name: 'web' });
  });
  expect(manifests.filter(({ kind }) => kind === 'Function')).toHaveLength(1);
  expect(manifests.find(({ kind }) => kind === 'ClusterRole').rules).toMatchObject([
    { resources: ['statefulsets'], verbs: expect.arrayContaining(['create', 'delete']) },
    { resources: ['ingresses'], verbs: ['get', 'list', 'watch'] },
  ]);
});

test('moving code into a construct changes nothing', () => {
  class Part extends CompositionScope {
    constructor(scope, id) {
      super(scope, id);
      this.resource('thing', Thing, { spec: { owner: Composition.of(this).xr.metadata.name } });
    }
  }
  const inline = synth({}, (c, { metadata }) => c.resource('thing', Thing, { spec: { owner: metadata.name } }));
  expect(synth({}, (c) => new Part(c, 'part'))).toEqual(inline);
});

test('a resource that is switched off is deleted, and counts as absent', async () => {
  const { sim, xr } = running(
    { big: z.boolean().default(true) },
    (c, { spec }) => {
      const big = c.resource('big', Thing, { spec: { id: 'big' } }, { when: spec.big });
      const small = c.resource('small', Thing, { spec: { id: 'small' } }, { when: x.not(spec.big) });
      c.resource('after', Thing, {}, { dependsOn: [big, small] });
      c.status({ id: x.orElse(big.observed.spec.id, small.observed.spec.id) });
    },
    { status: { id: z.string() } },
  );
  await sim.settle();
  expect([xr.keys, xr.status.id, xr.ready]).toEqual([['after', 'big'], 'big', true]);
  xr.patch({ spec: { big: false } });
  await sim.settle();
  expect([xr.keys, xr.status.id, xr.ready]).toEqual([['after', 'small'], 'small', true]);
});

describe('a loop', () => {
  const build = (c, { spec }) => {
    const zones = c.forEach(spec.zones, { key: (zone) => zone }, (each) => each.resource('subnet', Bucket, bucketBody));
    c.resource('group', Thing, {
      spec: { ids: zones.collect('ids', (subnet) => subnet.observed.status.atProvider.id) },
    });
    c.resource('after', Thing, {}, { dependsOn: [zones] });
  };
  const fields = { zones: z.array(z.string()).default(['b', 'a']) };

  test('gives a list only once it is whole, and can be waited for', async () => {
    const { sim, xr } = running(fields, build);
    await sim.settle();
    xr.resource('subnet/b').become('healthy', { atProvider: { id: 'id-b' } });
    await sim.settle();
    expect(xr.keys).toEqual(['subnet/a', 'subnet/b']);
    xr.resource('subnet/a').become('healthy', { atProvider: { id: 'id-a' } });
    await sim.settle();
    expect(specOf(xr, 'group')).toEqual({ ids: ['id-a', 'id-b'] });
    expect(xr).toBeReady();

    xr.patch({ spec: { zones: ['a', 'b', 'c'] } });
    await sim.settle();
    expect(specOf(xr, 'group')).toEqual({ ids: ['id-a', 'id-b'] });
    expect(xr).toBeWaitingFor('group keeps its last values and waits for ids');
  });

  test('over nothing is ready, and gives an empty list', async () => {
    const { sim, xr } = running(fields, build, { spec: { zones: [] } });
    await sim.settle();
    expect(specOf(xr, 'group')).toEqual({ ids: [] });
    expect(xr).toBeReady();
  });
});

test('retain and externalName become management policies and an annotation', async () => {
  const { sim, xr } = running(
    { existing: z.string().optional(), keep: z.boolean().default(false) },
    (c, { spec }) => {
      c.resource('fixed', Bucket, bucketBody, { retain: true, externalName: spec.existing });
      c.resource('chosen', Bucket, bucketBody, { retain: spec.keep });
    },
    { spec: { existing: 'legacy' } },
  );
  await sim.settle();
  expect(xr).toCompose('fixed', {
    metadata: { annotations: { 'crossplane.io/external-name': 'legacy' } },
    spec: { managementPolicies: ['Observe', 'Create', 'Update', 'LateInitialize'] },
  });
  expect(specOf(xr, 'chosen').managementPolicies).toEqual(['*']);
  expect(() => xr.patch({ spec: { existing: 'other' } })).toThrow('spec.existing');
});

test('connection details go into a Secret', async () => {
  const { sim, xr } = running({}, (c) => {
    const db = c.resource('db', Bucket, { spec: { forProvider: {}, writeConnectionSecretToRef: { name: 'raw' } } });
    c.resource('secret', k8s.Secret, { stringData: { password: db.connectionDetail('attribute.key') } });
  });
  await sim.settle();
  expect(xr).toBeWaitingFor('secret waits for db.connectionDetails.attribute.key');
  xr.resource('db').become('healthy', { connectionDetails: { 'attribute.key': 's3cret' } });
  await sim.settle();
  expect(xr).toCompose('secret', { data: { password: btoa('s3cret') } });
});

test('orderDeletion composes a Usage between the real objects', async () => {
  const { sim, xr } = running({}, (c, { target }) => {
    const bucket = c.resource('bucket', Bucket, bucketBody);
    new RemoteObject(c, 'app', { target, manifest: { kind: 'ConfigMap' }, dependsOn: [bucket], orderDeletion: true });
  });
  await sim.settle(healthy);
  expect(specOf(xr, 'remote-app-uses-bucket')).toMatchObject({
    of: { kind: 'Bucket', resourceRef: { name: xr.resource('bucket').name } },
    by: { kind: 'Object', resourceRef: { name: xr.resource('remote-app').name } },
    replayDeletion: true,
  });
  expect(xr).toBeReady();
});

test.each([
  ['native', (c, manifest) => c.resource('migrate', k8s.Job, manifest)],
  [
    'remote',
    (c, manifest, tools) =>
      new RemoteObject(c, 'migrate', { target: tools.target, manifest: { kind: 'Job', ...manifest } }),
  ],
])('a %s Job is replaced when it changes, and only then', async (_, make) => {
  const { sim, xr } = running({ image: z.string().default('v1'), other: z.int().default(1) }, (c, tools) =>
    make(
      c,
      {
        spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: tools.spec.image }] } } },
      },
      tools,
    ),
  );
  await sim.settle(healthy);
  const [first] = xr.keys;
  xr.patch({ spec: { other: 2 } });
  await sim.settle(healthy);
  expect([xr.keys, xr.ready]).toEqual([[first], true]);

  const old = xr.resource(first).remote;
  xr.patch({ spec: { image: 'v2' } });
  await sim.settle();
  expect(xr.keys).toEqual([expect.stringMatching(/migrate\/[0-9a-f]{8}$/)]);
  expect(old.exists).toBe(false);
  expect(xr).toBeWaitingFor('it has not completed');
});

test("a remote Job's key does not depend on how its Object is set up, or on the release", async () => {
  const keysWith = async (options) => {
    const spec = { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'v1' }] } } };
    const { sim, xr } = running({}, (c, { target }) => {
      new RemoteObject(c, 'migrate', { target, manifest: { kind: 'Job', spec }, ...options });
    });
    await sim.settle(healthy);
    return xr.keys;
  };
  const keys = await keysWith({});
  expect(keys).toMatchInlineSnapshot(`
   [
     "remote-migrate/83d7e7b1",
   ]
  `);
  expect(await keysWith({ watch: false, retain: true, readiness: Readiness.condition('Complete') })).toEqual(keys);
});

test('an EnvironmentConfig is typed, defaulted and waited for', async () => {
  const schema = z.object({ region: z.string(), tier: z.int().default(1), note: z.string().optional() });
  const { sim, xr } = running({}, (c, { chart }) => {
    const { region, tier, note } = c.environment(
      new EnvironmentConfig(chart, 'cloud', { schema, data: { region: 'eu' } }),
    );
    const external = c.environment(new EnvironmentConfig(chart, 'cluster', { schema: z.object({ name: z.string() }) }));
    c.resource('thing', Thing, { spec: { region, tier, note, cluster: external.name } });
  });
  await sim.settle();
  expect(xr).toBeWaitingFor('EnvironmentConfig cluster is not ready: it was not found');
  sim.apply({
    apiVersion: 'apiextensions.crossplane.io/v1beta1',
    kind: 'EnvironmentConfig',
    metadata: { name: 'cluster' },
    data: { name: 'prod' },
  });
  await sim.settle();
  expect(specOf(xr)).toEqual({ region: 'eu', tier: 1, cluster: 'prod' });
});

test.each([
  [{ on: 'false' }, 'data.on does not have the type that its schema gives (boolean)'],
  [{ count: 1.9 }, 'data.count does not have the type'],
  [{ tier: 'tin' }, '(gold or silver)'],
  [{ zones: 'abc' }, 'data.zones does not have the type'],
  [{ zones: [{ id: 1 }] }, 'data.zones does not have the type'],
  [{ tags: { a: 1 } }, 'data.tags does not have the type'],
])('an EnvironmentConfig that is written elsewhere with %j is not used', async (wrong, reason) => {
  const schema = z.object({
    ...{ on: z.boolean(), count: z.int(), tier: z.enum(['gold', 'silver']) },
    ...{ zones: z.array(z.object({ id: z.string() })), tags: z.record(z.string(), z.string()).optional() },
  });
  const { sim, xr } = running({}, (c, { chart }) => {
    const { on, count } = c.environment(new EnvironmentConfig(chart, 'cluster', { schema }));
    c.resource('thing', Thing, { spec: { on, count } });
  });
  const right = { on: false, count: 0, tier: 'gold', zones: [{ id: 'a' }] };
  const config = (data) => ({
    apiVersion: 'apiextensions.crossplane.io/v1beta1',
    kind: 'EnvironmentConfig',
    metadata: { name: 'cluster' },
    data,
  });
  await sim.apply(config(right)).settle();
  expect(xr).toBeReady();
  await sim.apply(config({ ...right, ...wrong })).settle();
  expect(xr).toBeWaitingFor(reason);
  expect(specOf(xr)).toEqual({ on: false, count: 0 });
});

test('optional status goes with a resource that is switched off, and required status says why it waits', async () => {
  const { sim, xr } = running(
    { on: z.boolean().default(true), strict: z.boolean().default(false) },
    (c, { spec }) => {
      const { id } = c.resource('thing', Thing, { spec: { id: 'a' } }, { when: spec.on }).observed.spec;
      c.status({ maybe: id, always: x.when(spec.strict, id, 'none') });
    },
    { status: { maybe: z.string().optional(), always: z.string() } },
  );
  await sim.settle();
  expect(xr.status.maybe).toBe('a');
  xr.patch({ spec: { on: false } });
  await sim.settle();
  expect([xr.status.maybe, xr.ready]).toEqual([undefined, true]);
  xr.patch({ spec: { strict: true } });
  await sim.settle();
  expect(xr).toBeWaitingFor('status.always waits for thing.spec.id, whose resource is switched off');
});

test('a null object counts as absent, and so do its fields', async () => {
  const { sim, xr } = running(
    { backup: z.object({ days: z.int() }).nullable() },
    (c, { spec }) => c.resource('thing', Thing, { spec: { days: x.orElse(spec.backup.days, 7) } }),
    { spec: { backup: null } },
  );
  await sim.step();
  expect(specOf(xr)).toEqual({ days: 7 });
});

test('an optional look-up may find nothing, and one look-up can name the next', async () => {
  const { sim, xr } = running({}, (c) => {
    const pointer = c.lookUp('pointer', k8s.ConfigMap, { name: 'pointer', optional: true });
    const settings = c.lookUp('settings', k8s.ConfigMap, { name: x.orElse(pointer.observed.data.to, 'usual') });
    c.resource('thing', Thing, { spec: { value: settings.observed.data.value } });
  });
  sim.apply([configMap('usual', { value: '1' }), configMap('special', { value: '2' })]);
  await sim.settle();
  expect([specOf(xr).value, xr.ready]).toEqual(['1', true]);
  sim.apply(configMap('pointer', { to: 'special' }));
  await sim.settle();
  expect(specOf(xr).value).toBe('2');
});

test("another Xrd's XR is composed like any kind, and its trouble shows on the parent", async () => {
  const { sim, xr } = running(
    {},
    (c, { chart }) => {
      const site = new Xrd(chart, 'site', {
        group: 'example.org',
        kind: 'Site',
        spec: z.object({ image: z.string() }),
        status: z.object({ url: z.string() }),
      });
      const inner = new Composition(chart, 'site-default', { xrd: site });
      inner.status({
        url: str`http://${inner.resource('web', k8s.Deployment, { spec: pod(inner.xr.spec.image) }).name}`,
      });
      c.status({
        url: c.resource('site', site, { metadata: { name: 'www' }, spec: { image: 'nginx' } }).observed.status.url,
      });
    },
    { status: { url: z.string() } },
  );
  await sim.settle(healthy);
  expect([xr.status.url, xr.ready]).toEqual([expect.stringMatching(/^http:\/\/www-web-/), true]);
  xr.nested('site').resource('web').become('stuckRollout');
  await sim.settle();
  expect(xr).toBeWaitingFor(/^Site www is not ready: Deployment www-web-\w+ is not ready: the rollout/);
});

test('a custom condition is Unknown until what it reads has arrived', async () => {
  const { sim, xr } = running({}, (c) => {
    const { encrypted } = c.resource('bucket', Bucket, bucketBody).observed.status.atProvider;
    c.condition('Encrypted', {
      status: encrypted,
      reason: 'Checked',
      message: x.when(x.not(encrypted), 'Turn it on.'),
    });
  });
  await sim.settle();
  expect(xr.condition('Encrypted')).toMatchObject({
    status: 'Unknown',
    message: 'waits for bucket.status.atProvider.encrypted',
  });
  xr.resource('bucket').become('healthy', { atProvider: { encrypted: false } });
  await sim.settle();
  expect(xr.condition('Encrypted')).toMatchObject({ status: 'False', reason: 'Checked', message: 'Turn it on.' });
  expect(xr).toBeReady();
});

test('many problems make a short message', async () => {
  const { sim, xr } = running({}, (c) =>
    c.forEach([...Array(25).keys()], { key: (n) => n }, (each) => each.resource('b', Bucket, bucketBody)),
  );
  await sim.settle();
  expect(xr.condition('Working')!.message!.split('; ').slice(9)).toEqual([
    expect.stringContaining('Bucket'),
    'and 15 more',
  ]);
});

test('a patch merges, adds, removes, and may read a later resource', async () => {
  const { sim, xr } = running(
    { zone: z.string().optional(), extra: z.record(z.string(), z.string()).default({ b: '2' }) },
    (c, { spec }) => {
      const thing = c.resource('thing', Thing, {
        spec: {
          zone: 'any',
          gone: 1,
          labels: { a: '1' },
          items: [{ name: 'one', size: 1 }],
          computed: x.merge(spec.extra),
        },
      });
      const later = c.resource('later', Thing, { metadata: { name: 'later' } });
      thing.patch({
        spec: {
          zone: spec.zone,
          gone: null,
          labels: spec.extra,
          items: [{ name: 'one', size: 2 }, { name: later.name }],
          computed: { c: '3' },
        },
      });
    },
  );
  await sim.settle();
  expect(specOf(xr)).toEqual({
    zone: 'any',
    labels: { a: '1', b: '2' },
    items: [{ name: 'one', size: 2 }, { name: 'later' }],
    computed: { b: '2', c: '3' },
  });
});

test('a cluster-scoped XR composes into any namespace', async () => {
  const { sim, xr } = running(
    {},
    (c, { metadata }) => {
      const namespace = c.resource('namespace', k8s.Namespace, { metadata: { name: metadata.name } });
      c.resource('quota', k8s.ResourceQuota, { metadata: { namespace: namespace.name } }, { dependsOn: [namespace] });
    },
    { scope: 'Cluster' },
  );
  await sim.settle(healthy);
  expect([xr.resource('quota').namespace, xr.ready]).toEqual(['shop', true]);
});

test.each([
  [(spec) => x.divide(1, spec.zero), 'thing: cannot divide by spec.zero, which is 0.'],
  [(spec) => x.toInt(spec.text), 'thing: spec.text is not a whole number.'],
  [(spec) => x.fromBase64(spec.text), 'thing: spec.text is not base64.'],
  [(spec) => x.match(spec.text, { a: 1 }), 'thing: match() has no arm for spec.text, which is "%!".'],
])('a failure at run time names the resource and the field: %#', async (value, message) => {
  const fields = { zero: z.int().default(0), text: z.string().default('%!') };
  const { sim, xr } = running(fields, (c, { spec }) => c.resource('thing', Thing, { spec: { value: value(spec) } }));
  await sim.step();
  expect(xr).toFailWith(message);
});

test('dnsLabel keeps a valid name, and keeps others apart', async () => {
  const texts = ['shop', 'a.b', 'a_b', 'a--b', '', '9', 'É', 'x'.repeat(41)];
  const { sim, xr } = running({}, (c) =>
    c.resource('thing', Thing, { spec: { names: x.map(texts, (text) => x.dnsLabel(text, 40)) } }),
  );
  await sim.step();
  const { names } = specOf(xr);
  expect(names[0]).toBe('shop');
  expect(new Set(names).size).toBe(texts.length);
  for (const name of names) expect(name).toMatch(/^(?=.{1,40}$)[a-z](-?[a-z0-9])*$/);
});

test("the chart's namespace stays off the Composition", () => {
  const { chart } = platform({}, () => {});
  Object.assign(chart, { namespace: 'team' });
  new Composition(chart, 'other', {
    xrd: new Xrd(chart, 'b', { group: 'example.org', kind: 'B', spec: z.object({}) }),
  });
  expect(Testing.synth(chart).find(({ metadata }) => metadata.name === 'other').metadata).toEqual({ name: 'other' });
});
