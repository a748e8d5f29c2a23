import * as x from 'cdk8s-crossplane';
import { Simulator } from 'cdk8s-crossplane/testing';
import { diff } from '../../lib/checks/diff';
import { configMap, synth, Thing } from './platform';
import { fields, handWritten, outputOf, ported, typed } from './renamed-platforms';

const healthy = { healthy: true };
const XR = (name) => ({
  apiVersion: 'example.org/v1alpha1',
  kind: 'App',
  metadata: { name, namespace: 'default' },
  spec: {},
});
const uids = (xr) => Object.fromEntries(xr.keys.map((key) => [key, xr.resource(key).remote.manifest.metadata.uid]));

async function swapped(before, after) {
  const sim = new Simulator(before);
  const xr = sim.applyXr(XR('old'));
  await sim.settle(healthy);
  const was = uids(xr);
  sim.apply(after);
  await sim.settle(healthy);
  return { sim, xr, was };
}

test('an existing XR keeps every resource under its old key, and runs no Job again', async () => {
  const { sim, xr, was } = await swapped(typed(false), typed(true));
  expect(Object.keys(was)).toHaveLength(8);
  expect(uids(xr)).toEqual(was);
  expect(xr).toBeReady();

  xr.patch({ spec: { image: 'app:2', zones: ['b', 'c'] } });
  await sim.settle(healthy);
  expect(xr.resource('settings').field('data.image')).toBe('app:2');
  expect(xr.keys.filter((key) => key.includes('zone'))).toEqual(['new-zone/c', 'zone/b']);
  expect(xr).toBeReady();
});

test('a new XR gets the new keys and names', async () => {
  const { sim } = await swapped(typed(false), typed(true));
  const xr = sim.applyXr(XR('next'));
  await sim.settle(healthy);
  expect(xr.keys.filter((key) => !key.includes('new-'))).toEqual(['login-uses-settings']);
  expect(xr.resource('new-settings').name).toMatch(/^next-new-settings-/);
});

test('a loop that was keyed by position is ported, and each object then stays with its item', async () => {
  const { sim, xr, was } = await swapped(handWritten(), ported());
  expect(uids(xr)).toEqual(was);
  const zones = () => Object.fromEntries(xr.keys.map((key) => [key, xr.resource(key).field('data.zone')]));

  xr.patch({ spec: { zones: ['c', 'b', 'a'] } });
  await sim.settle(healthy);
  expect(zones()).toEqual({ Settings_1: undefined, 'zone-0': 'a', 'zone-1': 'b', 'zone/c': 'c' });
  xr.patch({ spec: { zones: ['b'] } });
  await sim.settle(healthy);
  expect(zones()).toEqual({ Settings_1: undefined, 'zone-1': 'b' });
  expect(xr).toBeReady();
});

test("a ported loop's objects are kept while its list is unknown, before and after it has taken them", async () => {
  const lookedUp = (c) => x.split(c.lookUp('list', x.k8s.ConfigMap, { name: 'zones' }).observed.data.zones, ',');
  const { sim, xr, was } = await swapped(handWritten(), ported(lookedUp));
  expect([uids(xr), xr.ready]).toEqual([was, false]);
  sim.apply(configMap('zones', { zones: 'a,b' }));
  await sim.settle(healthy);
  expect([uids(xr), xr.ready]).toEqual([was, true]);
  sim.get(x.k8s.ConfigMap, 'zones').delete();
  await sim.settle(healthy);
  expect([uids(xr), xr.ready]).toEqual([was, false]);
});

test("a RemoteObject's old id does for its old key", async () => {
  const remote = (id, previousKeys) =>
    outputOf((c, { target }) => new x.RemoteObject(c, id, { target, manifest: { kind: 'ConfigMap' }, previousKeys }));
  const { xr, was } = await swapped(remote('old', []), remote('new', ['old']));
  expect([uids(xr), xr.ready]).toEqual([was, true]);
});

test('a resource moves into a loop, by a previous key that only its item has', async () => {
  const single = outputOf((c) => c.resource('main', x.k8s.ConfigMap, {}));
  const looped = outputOf((c, { spec }) =>
    c.forEach(spec.zones, { key: (zone) => zone }, (each, zone) =>
      each.resource('zone', x.k8s.ConfigMap, {}, { previousKeys: [x.when(x.eq(zone, 'b'), 'main', 'none')] }),
    ),
  );
  const { xr, was } = await swapped(single, looped);
  expect(uids(xr)).toEqual({ ...was, 'zone/a': expect.any(String) });
});

test('a previous key that holds another kind fails the pass, and changes nothing', async () => {
  const wrong = outputOf((c) => c.resource('settings', x.k8s.Secret, {}, { previousKeys: ['Settings_1'] }));
  const { xr, was } = await swapped(handWritten(), wrong);
  expect(xr.error).toContain('settings is a Secret, and its previous key Settings_1 holds a ConfigMap');
  expect(uids(xr)).toEqual(was);
});

test.each([
  [
    'is in use',
    (c) => [c.resource('a', Thing, {}), c.resource('b', Thing, {}, { previousKeys: ['a'] })],
    'is also a key of platform/app-default/a',
  ],
  [
    'two resources name',
    (c) => ['a', 'b'].map((key) => c.resource(key, Thing, {}, { previousKeys: ['old'] })),
    'is also a key of',
  ],
  [
    'can be late',
    (c) => c.resource('b', Thing, {}, { previousKeys: [x.str`${c.resource('a', Thing, {}).observed.status.id}`] }),
    'reads an observed or looked-up value, which can be late',
  ],
])('a previous key that %s is refused', (_, build, message) => expect(() => synth(fields, build)).toThrow(message));

describe('diff', () => {
  const one = (key, previousKeys) => outputOf((c) => c.resource(key, x.k8s.ConfigMap, {}, { previousKeys }));
  const blocking = async (before, after) =>
    (await diff(before, after)).changes
      .filter(({ impact }) => ['breaking', 'destructive'].includes(impact))
      .map(({ id }) => id);

  test('passes a rename', async () => {
    expect(await blocking(typed(false), typed(true))).toEqual([]);
    expect(await blocking(one('b', ['a']), one('c', ['a', 'b']))).toEqual([]);
  });

  test('passes a port from keys by position, except for a list that repeats an item', async () => {
    const { changes } = await diff(handWritten(), ported());
    const harmful = changes.filter(({ impact }) => /breaking|destructive/.test(impact));
    expect(harmful[0].id).toBe('deleted:App/sample@app-default:zone-1');
    for (const { message } of harmful) expect(message).toMatch(/"zones":\[("\w+")(,\1)+\]/);
  });

  test('blocks the removal of a previous key', async () => {
    expect(await blocking(one('b', ['a, *']), one('b', []))).toEqual(['previous-key-removed:app-default:a=2c=20=2a']);
    expect(await blocking(one('b', ['a']), one('c', ['b']))).toEqual(['previous-key-removed:app-default:a']);
  });
});
