import * as x from 'cdk8s-crossplane';
import { z } from 'zod';
import { configMap, platform, pod, running } from './platform';

const { k8s } = x;
const healthy = { healthy: true };
const fields = { image: z.string().default('web:1'), a: z.string().optional(), b: z.string().optional() };
const job = (image) => ({
  spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'job', image }] } } },
});

describe.each(['local', 'remote'])('%s', (place) => {
  const destinationOf = (c, tools) =>
    new x.Destination(c, place === 'remote' ? { among: [tools.target], name: 'edge' } : undefined);
  const keyOf = (key) => (place === 'remote' ? `remote-${key}` : key);
  const live = (xr, key) => (place === 'remote' ? xr.resource(keyOf(key)).remote : xr.resource(key));
  const restarts = (xr) => live(xr, 'web').field('spec.template.metadata.annotations');
  const restartedOn = (values) => ({ 'cdk8s-crossplane/restarted-on': JSON.stringify(values) });

  const web = (more?) => (c, tools) => {
    const { spec } = tools;
    const destination = destinationOf(c, tools);
    const updateAfter = [destination.resource('job', k8s.Job, job(spec.image))];
    const deployment = destination.resource('web', k8s.Deployment, { spec: pod(spec.image) }, { updateAfter });
    (more ?? (() => deployment.restartOn({ a: spec.a, b: spec.b })))(deployment, c);
  };

  test('restartOn() changes nothing until it has a value, not even the revision', async () => {
    const snapshots = await Promise.all(
      [web(), web(() => {})].map(async (build) => {
        const { sim, xr } = running(fields, build);
        await sim.settle(healthy);
        return xr.snapshot();
      }),
    );
    expect(snapshots[0]).toBe(snapshots[1]);
  });

  test('a new value restarts the pods, is not Ready before that, and stays when it is taken away', async () => {
    const { sim, xr } = running(fields, web(), { spec: { a: '1' } });
    await sim.settle(healthy);
    xr.patch({ spec: { b: '"{{ 2' } });
    await sim.step();
    expect(xr).not.toBeReady();
    await sim.settle();
    expect([restarts(xr), xr.ready]).toEqual([restartedOn({ a: '1', b: '"{{ 2' }), false]);
    await sim.settle(healthy);
    xr.patch({ spec: { a: null, b: null } });
    expect(await sim.settle()).toChangeNothing();
    expect(xr).toBeReady();
  });

  test('a resource that is held restarts as it was last applied', async () => {
    const { sim, xr } = running(fields, web());
    await sim.settle(healthy);
    xr.patch({ spec: { image: 'web:2' } });
    await sim.settle();
    const before = live(xr, 'web').manifest.spec;
    for (const a of ['1', '2']) {
      xr.patch({ spec: { a } });
      await sim.settle();
      const metadata = { ...before.template.metadata, annotations: restartedOn({ a }) };
      expect(live(xr, 'web').manifest.spec).toEqual({ ...before, template: { ...before.template, metadata } });
    }
  });

  test('a value that is late restarts nothing, and the XR says so', async () => {
    const build = web((deployment, c) =>
      deployment.restartOn({ tag: c.lookUp('tags', k8s.ConfigMap, { name: 'tags' }).observed.data.tag }),
    );
    const { sim, xr } = running(fields, build);
    sim.apply(configMap('tags', { tag: 'one' }));
    await sim.settle(healthy);
    sim.get(k8s.ConfigMap, 'tags').delete();
    expect(await sim.settle()).toChangeNothing();
    expect(xr).toBeWaitingFor('web.restartOn waits for tags.data.tag');
    expect(restarts(xr)).toEqual(restartedOn({ tag: 'one' }));
  });

  test('renewOn() makes a generated value anew once for each new value', async () => {
    const { sim, xr } = running(fields, (c, tools) =>
      destinationOf(c, tools)
        .resource('login', k8s.Secret, { stringData: { password: x.generateSecret() } })
        .renewOn(tools.spec.a),
    );
    const passwords: string[] = [];
    for (const a of [null, '1', '1', null, '1', '2']) {
      xr.patch({ spec: { a } });
      await sim.step(healthy);
      const isReadyAtOnce = xr.ready;
      await sim.settle(healthy);
      const password = live(xr, 'login').field('data.password');
      expect([isReadyAtOnce, xr.ready]).toEqual([password === passwords.at(-1), true]);
      passwords.push(password);
    }
    expect(passwords.map((one) => passwords.indexOf(one))).toEqual([0, 1, 1, 1, 1, 5]);
  });

  test('lastSeen is absent at first, and a resource can read its own', async () => {
    const { sim, xr } = running(fields, (c, tools) => {
      const deployment = destinationOf(c, tools).resource('web', k8s.Deployment, { spec: pod('web:1') });
      const seen = x.orElse(deployment.lastSeen.metadata.name, 'nothing');
      deployment.patch({ metadata: { labels: { seen } } });
    });
    const labels = new Set();
    for (let pass = 0; pass < 10; pass++) {
      await sim.step(healthy);
      if (xr.keys.includes(keyOf('web'))) labels.add(live(xr, 'web').field('metadata.labels.seen'));
    }
    expect([...labels]).toEqual(['nothing', live(xr, 'web').name]);
    expect(xr).toBeReady();
  });
});

test.each([
  ['restartOn() is for a Deployment', (c) => c.resource('a', k8s.ConfigMap, {}).restartOn({})],
  ['a ConfigMap has no generated values', (c) => c.resource('a', k8s.ConfigMap, {}).renewOn('1')],
  ['never updated in place', (c) => c.resource('a', k8s.Secret, {}, { replaceOnChange: true }).renewOn('1')],
  ['has only ever had one key', (c) => c.resource('a', k8s.Job, job('a')).lastSeen],
  [
    'is secret, so it cannot be given to restartOn()',
    (c) => {
      const password = c.lookUp('login', k8s.Secret, { name: 'login' }).secretValue('password');
      c.resource('a', k8s.Deployment, { spec: pod('a') }).restartOn({ hash: x.sha256(password) });
    },
  ],
])('refused: %s', (message, build) => expect(() => platform({}, build)).toThrow(message));
