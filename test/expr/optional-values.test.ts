import * as library from 'cdk8s-crossplane';
import { z } from 'zod';
import { Bucket, configMap, running, synth, templateOf, Thing } from '../composition/platform';

const x: any = library;
const own = { key: (one) => one };

describe('waitFor', () => {
  const WHOLE = { items: [{ id: 'a', on: true, ips: ['10.0.0.1'] }], labels: { team: 'a' } };
  const BARE = { items: [], labels: {} };
  const WITHOUT_FIELDS = { items: [{ on: true, ips: [] }], labels: {} };

  function waiting(build) {
    const fill = (c, { spec }) => {
      const facts = c.lookUp('source', Thing, { name: 'source' }).observed.spec;
      build(c, facts, spec);
    };
    const { sim, xr } = running({ key: z.string().default('team') }, fill);
    const show = (spec) => {
      const source = sim.get(Thing, 'source', 'default');
      if (source.exists) source.delete();
      sim.apply({
        apiVersion: Thing.apiVersion,
        kind: 'Thing',
        metadata: { name: 'source', namespace: 'default' },
        spec,
      });
      return sim.settle({ healthy: true });
    };
    return { xr, show };
  }

  test.each([
    ['first', (facts) => x.waitFor(x.first(facts.items)).id, BARE, 'a'],
    ['find', (facts) => x.waitFor(x.find(facts.items, (item) => item.on)).id, WITHOUT_FIELDS, 'a'],
    ['a field of at', (facts) => x.waitFor(x.at(facts.items, -1).id), WITHOUT_FIELDS, 'a'],
    ['get', (facts, spec) => x.waitFor(x.get(facts.labels, spec.key)), BARE, 'a'],
    [
      'a field of an item',
      (facts) =>
        x.join(
          x.map(facts.items, (item) => x.waitFor(item.id)),
          '',
        ),
      WITHOUT_FIELDS,
      'a',
    ],
    [
      'what another waitFor gives',
      (facts) => x.waitFor(x.first(x.waitFor(x.first(facts.items)).ips)),
      WITHOUT_FIELDS,
      '10.0.0.1',
    ],
  ])('on %s waits, and keeps the resource when the value vanishes', async (_, value, lacking, expected) => {
    const { xr, show } = waiting((c, facts, spec) =>
      c.resource('thing', Thing, { spec: { a: x.str`${value(facts, spec)}` } }),
    );
    await show(lacking);
    expect([xr.keys, xr.error]).toEqual([[], undefined]);
    expect(xr.condition('Working').message).toMatch(/^thing waits for .*source\.spec\.(items|labels)/);

    await show(WHOLE);
    expect(xr).toBeReady();
    const { deleted } = await show(lacking);
    expect([deleted, xr.ready, xr.resource('thing').manifest.spec]).toEqual([[], false, { a: expected }]);
  });

  test("in a loop's key keeps the loop's resources", async () => {
    const { xr, show } = waiting((c, facts) =>
      c.forEach(facts.items, { key: (item) => x.waitFor(x.first(item.ips)) }, (each) =>
        each.resource('thing', Thing, {}),
      ),
    );
    await show(WHOLE);
    await show(WITHOUT_FIELDS);
    expect([xr.keys, xr.ready, xr.error]).toEqual([['thing/10.0.0.1'], false, undefined]);
  });

  test('waits for nothing in a branch that an item does not take', async () => {
    const { xr, show } = waiting((c, facts) =>
      c.resource('thing', Thing, { spec: { ids: x.map(facts.items, (item) => x.when(item.on, x.waitFor(item.id))) } }),
    );
    await show({ items: [{ on: false }, { on: true, id: 'b' }] });
    expect(xr.resource('thing').manifest.spec.ids).toEqual(['b']);
  });
});

describe('present', () => {
  const fields = {
    backup: z.object({ bucket: z.string(), days: z.int().optional() }).optional(),
    texts: z.array(z.string()).default([]),
  };
  const build = (c, { spec }) => {
    const backup = x.present(spec.backup);
    const manifest = { metadata: { name: backup.bucket }, spec: { to: x.upper(backup.bucket), days: backup.days } };
    c.resource('backup', Thing, manifest, { when: x.isPresent(spec.backup) });
    const last = x.at(spec.texts, -1);
    c.resource('last', Thing, { metadata: { name: x.present(last) } }, { when: x.and(true, x.isPresent(last)) });
  };

  test.each([
    [{}, []],
    [
      { backup: { bucket: 'old' }, texts: ['a', 'b'] },
      [
        ['old', { to: 'OLD' }],
        ['b', undefined],
      ],
    ],
  ])('gives the value that a condition has tested (%j)', async (spec, expected) => {
    const { sim, xr } = running(fields, build, { spec });
    await sim.settle({ healthy: true });
    expect(xr.keys.map((key) => xr.resource(key)).map(({ name, manifest }) => [name, manifest.spec])).toEqual(expected);
    expect(xr).toBeReady();
  });
});

test('an entry of a choice between an observed map and an empty one is absent, and nothing waits for it', async () => {
  const { sim, xr } = running({ flag: z.boolean().default(true) }, (c, { spec }) => {
    const { data } = c.lookUp('settings', x.k8s.ConfigMap, { name: 'settings' }).observed;
    const chosen = x.when(spec.flag, data, {});
    c.resource('thing', Thing, { spec: { none: x.get(chosen, 'none'), some: x.get(chosen, 'some') } });
  });
  sim.apply(configMap('settings', { some: 'a' }));
  await sim.settle({ healthy: true });
  expect(xr.resource('thing').manifest.spec).toEqual({ some: 'a' });
});

describe("a loop's index", () => {
  const fields = { zones: z.array(z.string()) };
  const indexesIn = (xr) =>
    Object.fromEntries(xr.keys.map((key) => [key, xr.resource(key).manifest.spec.forProvider.at]));

  test('is the first position of an item, and a new order changes no key', async () => {
    const build = (c, { spec }) =>
      c.forEach(spec.zones, own, (each, _zone, outer) =>
        each.forEach(['x'], own, (inner, _item, index) =>
          inner.resource('subnet', Bucket, { spec: { forProvider: { at: [outer, index] } } }),
        ),
      );
    const { sim, xr } = running(fields, build, { spec: { zones: ['b c', 'b c', 'a'] } });
    await sim.settle({ healthy: true });
    expect(indexesIn(xr)).toEqual({ 'subnet/a/x': [2, 0], 'subnet/b+c/x': [0, 0] });

    xr.patch({ spec: { zones: ['a', 'b c'] } });
    expect((await sim.settle({ healthy: true })).deleted).toEqual([]);
    expect(indexesIn(xr)).toEqual({ 'subnet/a/x': [0, 0], 'subnet/b+c/x': [1, 0] });
  });

  test('changes nothing in the template of a program that ignores it', () => {
    const template = (body, change) =>
      templateOf(synth(fields, (c, { spec }) => c.forEach(x.map(spec.zones, change), own, body)));
    const add = (each, zone) => each.resource('thing', Thing, { spec: { zone } });
    expect(
      template(
        (each, zone, _index) => add(each, zone),
        (zone, _index) => zone,
      ),
    ).toBe(template(add, (zone) => zone));
  });
});
