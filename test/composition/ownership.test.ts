import * as x from 'cdk8s-crossplane';
import { z } from 'zod';
import { running, synth } from './platform';

const fields = {
  first: z.string().default('a'),
  second: z.string().default('b'),
  large: z.boolean().default(false),
  users: z.array(z.object({ id: z.string(), name: z.string() })).default([]),
};
const settings = (c, key, name, options?) => c.resource(key, x.k8s.ConfigMap, { metadata: { name } }, options);
const remote = (c, id, target, props = {}) =>
  new x.RemoteObject(c, id, { target, manifest: { kind: 'ConfigMap', metadata: { name: 'settings' } }, ...props });

test.each([
  ['a fixed name', (c) => ['colours', 'sizes'].map((key) => settings(c, key, 'settings'))],
  [
    'one expression',
    (c, { metadata }) => ['colours', 'sizes'].map((key) => settings(c, key, x.str`${metadata.name}-x`)),
  ],
  [
    'one of them conditional',
    (c, { spec }) => [settings(c, 'colours', 'x'), settings(c, 'sizes', 'x', { when: spec.large })],
  ],
  ['one target', (c, { target }) => ['colours', 'sizes'].map((key) => remote(c, key, target, { key }))],
  [
    'the control plane as a target',
    (c, { chart }) => {
      settings(c, 'colours', 'settings');
      remote(c, 'sizes', new x.ProviderConfigTarget(chart, 'here', { inCluster: true }), { key: 'sizes' });
    },
  ],
])('two keys for one object are refused at synth: %s', (_, build) => {
  expect(() => synth(fields, build)).toThrow('the keys "colours" and "sizes" compose one ConfigMap');
});

test.each([
  [
    'names from the XR',
    (c, { spec }) => [settings(c, 'colours', spec.first), settings(c, 'sizes', spec.second)],
    { second: 'a' },
    'colours and sizes both compose the ConfigMap a',
  ],
  [
    'two rounds of a loop',
    (c, { spec }) =>
      c.forEach(spec.users, { key: (user) => user.id }, (each, user) => settings(each, 'user', user.name)),
    {
      users: [
        { id: '1', name: 'ann' },
        { id: '2', name: 'ann' },
      ],
    },
    'user/1 and user/2 both compose the ConfigMap ann',
  ],
])('two keys for one object fail the pass: %s', async (_, build, spec, message) => {
  const { sim, xr } = running(fields, build, { spec });
  await sim.step();
  expect(xr.error).toContain(message);
  expect(xr.keys).toEqual([]);
});

test.each([
  [
    'conditions that exclude each other',
    (c, { spec }) => [settings(c, 'a', 'x', { when: spec.large }), settings(c, 'b', 'x', { when: x.not(spec.large) })],
  ],
  ['another kind', (c) => [settings(c, 'a', 'x'), c.resource('b', x.k8s.Secret, { metadata: { name: 'x' } })]],
  ['another cluster', (c, { target }) => [settings(c, 'a', 'settings'), remote(c, 'b', target)]],
  [
    'one that only reads it',
    (c, { target }) => [remote(c, 'a', target), remote(c, 'b', target, { observeOnly: true })],
  ],
])('one name is no clash with %s', async (_, build) => {
  const { sim, xr } = running(fields, build);
  await sim.settle({ healthy: true });
  expect(xr).toBeReady();
});
