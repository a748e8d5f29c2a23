import * as x from 'cdk8s-crossplane';
import { z } from 'zod';
import { configMap, running, Thing } from './platform';

const healthy = { healthy: true };
const network = (name, status) => ({
  apiVersion: Thing.apiVersion,
  kind: 'Thing',
  metadata: { name, namespace: 'default', labels: { role: 'network' } },
  status,
});
const search = (c, select) => c.lookUpAll('nets', Thing, { labels: { role: 'network' }, select });
const lookUp = (c, options = {}) => c.lookUp('net', Thing, { name: 'a', ...options }).observed;
const databases = (c, ids) => c.forEach(ids, { key: (id) => id }, (each) => each.resource('db', Thing, {}));
const job = (arg) => ({
  spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'run', image: 'run:1', args: [arg] }] } } },
});

async function settled(build, ...objects) {
  const built = running({ enabled: z.boolean().default(true), image: z.string().default('1') }, build);
  for (const object of objects) built.sim.apply(object);
  await built.sim.settle(healthy);
  expect(built.xr).toBeReady();
  return built;
}

const deleted = async (sim) => (await sim.settle(healthy)).deleted.map(({ key }) => key).filter(Boolean);

describe.each([
  [
    "a search's select",
    (c) =>
      databases(
        c,
        search(c, (one) => one.status.id),
      ),
  ],
  [
    'a fallback in a select',
    (c) =>
      databases(
        c,
        search(c, (one) => x.orElse(one.status.id, 'none')),
      ),
  ],
  ['a fallback in a list', (c) => databases(c, [x.orElse(lookUp(c).status.id, 'none')])],
  [
    "a fallback in a loop's key",
    (c) =>
      c.forEach(
        search(c, (one) => one.status),
        { key: (one) => x.orElse(one.id, 'none') },
        (each) => each.resource('db', Thing, {}),
      ),
  ],
  [
    'a collected value',
    (c) => {
      const loop = c.forEach(['a'], { key: (name) => name }, (each, name) => each.lookUp('net', Thing, { name }));
      databases(
        c,
        loop.collect('ids', (one) => x.optional(one.observed.status.id)),
      );
    },
  ],
  [
    'a list collected from a loop that lost its round',
    (c) =>
      databases(
        c,
        c
          .forEach(
            search(c, (one) => one.status.id),
            { key: (id) => id },
            (_, id) => id,
          )
          .collect('ids', (id) => id),
      ),
  ],
  [
    'an outer loop',
    (c) =>
      c.forEach(
        search(c, (one) => one.status.id),
        { key: (id) => id },
        (each) => databases(each, ['x']),
      ),
  ],
  ['a condition', (c) => c.resource('db', Thing, {}, { when: x.isPresent(lookUp(c).status.id) })],
  [
    "a condition on a loop's item",
    (c) =>
      c.forEach(
        search(c, (one) => one.status),
        { key: () => 'only' },
        (each, one) => each.resource('db', Thing, {}, { when: x.isPresent(one.id) }),
      ),
  ],
  [
    'a resource that a condition would switch off',
    (c) => {
      const first = c.resource('first', Thing, { spec: { on: true } }, { when: x.isPresent(lookUp(c).status.id) });
      c.resource('db', Thing, {}, { when: x.orElse(first.observed.spec.on, false) });
    },
  ],
  [
    "a look-up's name",
    (c) => {
      const next = c.lookUp('next', Thing, { name: x.when(x.isPresent(lookUp(c).status.id), 'a') });
      c.resource('db', Thing, {}, { when: x.isPresent(next.observed.metadata.name) });
    },
  ],
  ["a Job's input", (c) => c.resource('db', x.k8s.Job, job(x.orElse(lookUp(c).status.id, 'none')))],
])('a field that vanishes from %s', (_, build) => {
  test('deletes nothing, and the XR names it until it is back', async () => {
    const { sim, xr } = await settled(build, network('a', { id: 'i', zone: 'z' }));
    const before = xr.keys;
    sim.get(Thing, 'a', 'default').setStatus({ id: null });
    expect(await deleted(sim)).toEqual([]);
    expect(xr.ready).toBe(false);
    expect(xr.condition('Working').message).toMatch(/\.id\b.*, which has vanished/);

    sim.get(Thing, 'a', 'default').setStatus({ id: 'i' });
    await sim.settle(healthy);
    expect(xr).toBeReady();
    expect(xr.keys).toEqual(before);
  });
});

test("a field that vanishes from an observed list's item deletes nothing, and a shorter list does", async () => {
  const build = (c) =>
    databases(
      c,
      x.map(lookUp(c).status.subnets, (subnet) => subnet.id),
    );
  const { sim } = await settled(build, network('a', { subnets: [{ id: 'i' }, { id: 'j' }, {}] }));
  sim.get(Thing, 'a', 'default').setStatus({ subnets: [{ id: 'i' }, {}, {}] });
  expect(await deleted(sim)).toEqual([]);
  sim.get(Thing, 'a', 'default').setStatus({ subnets: [{ id: 'i' }, {}] });
  expect(await deleted(sim)).toEqual(['db/j']);
});

test('an object that leaves a search takes its resources, though another has never had the field', async () => {
  const build = (c) =>
    databases(
      c,
      search(c, (one) => one.status.id),
    );
  const { sim, xr } = await settled(build, network('a', { id: 'i' }), network('b', {}));
  sim.get(Thing, 'a', 'default').delete();
  expect(await deleted(sim)).toEqual(['db/i']);
  expect(xr).toBeReady();
});

test('a field that one object loses as another gains it is still missed', async () => {
  const build = (c) =>
    databases(
      c,
      search(c, (one) => one.status.id),
    );
  const { sim, xr } = await settled(build, network('a', { id: 'i' }), network('b', {}));
  sim.get(Thing, 'a', 'default').setStatus({ id: null });
  sim.get(Thing, 'b', 'default').setStatus({ id: 'j' });
  await sim.settle(healthy);
  expect(xr.keys).toEqual(['db/i', 'db/j']);
});

test('an edit of the XR switches a resource off, whatever was absent all along', async () => {
  const build = (c, { spec }) =>
    c.resource('db', Thing, {}, { when: x.or(spec.enabled, x.orElse(lookUp(c).status.on, false)) });
  const { sim, xr } = await settled(build, network('a', {}));
  xr.patch({ spec: { enabled: false } });
  expect(await deleted(sim)).toEqual(['db']);
});

test('an edit of the XR runs a Job again, whatever was absent all along', async () => {
  const build = (c, { spec }) =>
    c.resource('run', x.k8s.Job, job(x.str`${spec.image}${x.orElse(lookUp(c).status.id, '')}`));
  const { sim, xr } = await settled(build, network('a', {}));
  const before = xr.keys;
  xr.patch({ spec: { image: '2' } });
  expect(await deleted(sim)).toEqual(before);
  expect(xr).toBeReady();
});

test('an optional object that goes takes what tested its name, and not what read its fields', async () => {
  const build = (c) => {
    const { metadata, data } = c.lookUp('flags', x.k8s.ConfigMap, { name: 'flags', optional: true }).observed;
    c.resource('companion', Thing, {}, { when: x.isPresent(metadata.name) });
    c.resource('db', Thing, {}, { when: x.eq(x.orElse(data.db, 'off'), 'on') });
  };
  const { sim } = await settled(build, configMap('flags', { db: 'on' }));
  sim.get(x.k8s.ConfigMap, 'flags').delete();
  expect(await deleted(sim)).toEqual(['companion']);
});

test('deleting a kept resource by hand accepts that the field is gone', async () => {
  const { sim, xr } = await settled(
    (c) =>
      databases(
        c,
        search(c, (one) => one.status.id),
      ),
    network('a', { id: 'i' }),
  );
  sim.get(Thing, 'a', 'default').setStatus({ id: null });
  await sim.settle(healthy);
  xr.resource('db/i').delete();
  await sim.settle(healthy);
  expect(xr.keys).toEqual([]);
  expect(xr).toBeReady();
});

test("what a replaced Job reported is never read as its successor's", async () => {
  const { sim, xr } = await settled((c, { spec }) => {
    const migration = c.resource('migrate', x.k8s.Job, job(spec.image));
    const app = c.resource('app', Thing, { spec: { image: 'none' } });
    const isDone = x.isPresent(migration.observed.status.completionTime);
    app.patch({ spec: { image: x.when(isDone, spec.image, 'held') } });
  });
  const images = new Set();
  xr.patch({ spec: { image: '2' } });
  for (let pass = 0; pass < 4; pass++) {
    await sim.step();
    images.add(xr.resource('app').field('spec.image'));
  }
  expect([...images]).toEqual(['1', 'held']);
  await sim.settle(healthy);
  expect(xr.resource('app').field('spec.image')).toBe('2');
});
