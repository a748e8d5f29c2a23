import * as x from 'cdk8s-crossplane';
import { z } from 'zod';
import { pod, running, synth, Thing } from './platform';

const healthy = { healthy: true };
const fields = { image: z.string().default('app:1'), note: z.string().default('') };
const job = (image, more = {}) => ({
  spec: { ...more, template: { spec: { restartPolicy: 'Never', containers: [{ name: 'migrate', image }] } } },
});

const PLACES = {
  'the control plane': (c) => (key, kind, manifest, options?) => c.resource(key, kind, manifest, options),
  'a target':
    (c, { target }) =>
    (key, kind, manifest, options?) =>
      new x.RemoteObject(c, key, { target, key, manifest: { kind, ...manifest }, ...options }),
};

describe.each(Object.entries(PLACES))('on %s', (_, place: any) => {
  async function released(jobOptions = {}) {
    const { sim, xr } = running(fields, (c, tools) => {
      const add = place(c, tools);
      const migration = add('migrate', x.k8s.Job, job(tools.spec.image, { activeDeadlineSeconds: 600 }), jobOptions);
      add('web', x.k8s.Deployment, { spec: pod(tools.spec.image) }, { updateAfter: [migration] });
    });
    const jobKey = () => xr.keys.find((key) => key.startsWith('migrate/'));
    await sim.settle();
    expect(xr.keys).toEqual([jobKey()]);
    await sim.settle(healthy);
    const image = () => xr.resource('web').remote.field('spec.template.spec.containers[0].image');
    const release = (next) => (xr.patch({ spec: { image: next } }), sim.settle());
    return { sim, xr, image, jobKey, release };
  }

  test('a Deployment keeps its image while its migration is pending or has failed', async () => {
    const { sim, xr, image, jobKey, release } = await released();
    const { deleted } = await release('app:2');
    expect(deleted.map(({ key }) => key)).not.toContain('web');
    expect(image()).toBe('app:1');
    expect(xr).toBeWaitingFor('web waits for migrate to be ready');

    xr.resource(jobKey()).become('failed');
    await sim.settle();
    expect([image(), xr.ready]).toEqual(['app:1', false]);

    await release('app:3');
    expect(image()).toBe('app:1');
    await sim.settle(healthy);
    expect(image()).toBe('app:3');
    expect(xr).toBeReady();
  });

  test('a Deployment with nothing to update does not wait for a Job that is run again', async () => {
    const { sim, xr, jobKey } = await released();
    xr.resource(jobKey()).delete();
    await sim.settle();
    expect(xr.ready).toBe(false);
    expect(xr.waitingFor.join()).not.toContain('web');
  });

  test.each(['healthy', 'failed'] as const)(
    'with finishFirst, a running Job ends (%s) before the next starts',
    async (end) => {
      const { sim, xr, image, jobKey, release } = await released({ finishFirst: true });
      await release('app:2');
      const second = jobKey();
      await release('app:3');
      expect(jobKey()).toBe(second);
      expect(xr).toBeWaitingFor('waits for its last run to finish');

      xr.resource(second).become(end);
      await sim.settle();
      expect(jobKey()).not.toBe(second);
      expect(image()).toBe('app:1');
      await sim.settle(healthy);
      expect(image()).toBe('app:3');
    },
  );
});

test('a held resource keeps the revision of a ConfigMap that it names, until it is updated', async () => {
  const { sim, xr } = running(fields, (c, { spec }) => {
    const settings = c.resource(
      'settings',
      x.k8s.ConfigMap,
      { data: { image: spec.image } },
      { replaceOnChange: true },
    );
    const migration = c.resource('migrate', x.k8s.Job, job(spec.image));
    c.resource('thing', Thing, { spec: { settings: settings.name } }, { updateAfter: [migration] });
  });
  const named = () =>
    sim.get(x.k8s.ConfigMap, xr.resource('thing').field('spec.settings') as string).field('data.image');
  await sim.settle(healthy);
  for (const image of ['app:2', 'app:3']) {
    xr.patch({ spec: { image } });
    await sim.settle();
    expect(named()).toBe('app:1');
  }
  await sim.settle(healthy);
  expect(named()).toBe('app:3');
  expect(xr.keys.filter((key) => key.startsWith('settings/'))).toHaveLength(1);
  expect(xr).toBeReady();
});

test('an update waits for a whole loop, and not for what is switched off', async () => {
  const { sim, xr } = running(fields, (c, { spec }) => {
    const loop = c.forEach(['a', 'b'], { key: (one) => one }, (each) =>
      each.resource('migrate', x.k8s.Job, job(spec.image)),
    );
    const off = c.resource('off', Thing, {}, { when: false });
    const thing = c.resource('thing', Thing, { spec: { image: spec.image } }, { updateAfter: [off] });
    thing.addUpdateDependency(loop);
  });
  await sim.settle(healthy);
  xr.patch({ spec: { image: 'app:2' } });
  await sim.settle();
  xr.resource(xr.keys.find((key) => key.startsWith('migrate/a'))).become('healthy');
  await sim.settle();
  expect(xr.resource('thing').field('spec.image')).toBe('app:1');
  await sim.settle(healthy);
  expect(xr.resource('thing').field('spec.image')).toBe('app:2');
});

test.each([
  [
    'a Job with no deadline',
    (c) => c.resource('a', x.k8s.Job, job('i'), { finishFirst: true }),
    'Set spec.activeDeadlineSeconds',
  ],
  ['another kind', (c) => c.resource('a', Thing, {}, { finishFirst: true }), 'finishFirst is for a Job'],
  [
    'two that wait for each other',
    (c) => {
      const a = c.resource('a', Thing, {});
      a.addUpdateDependency(c.resource('b', Thing, {}, { updateAfter: [a] }));
    },
    'these wait for each other: a -> b -> a',
  ],
])('%s is refused', (_, build, message) => expect(() => synth(fields, build)).toThrow(message));
