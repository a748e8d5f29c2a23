import * as x from 'cdk8s-crossplane';
import { running, Thing } from './platform';

const thing = (name, spec) => ({
  apiVersion: Thing.apiVersion,
  kind: 'Thing',
  metadata: { name, namespace: 'default' },
  spec,
});

test('inputs whose paths print alike each keep their own value, and others keep their dotted names', async () => {
  const { sim, xr } = running({}, (c) => {
    const { spec } = c.lookUp('t', Thing, { name: 't' }).observed;
    const other = c.lookUp('t.spec.in', Thing, { name: 'u' }).observed;
    const values = [spec.a.b, spec['a.b'], spec.in.spec.c, other.spec.c, spec['only.one']];
    c.resource('c', Thing, { spec: { values } });
  });
  sim.apply(thing('t', { a: { b: 1 }, 'a.b': 2, in: { spec: { c: 3 } }, 'only.one': 5 }));
  sim.apply(thing('u', { c: 4 }));
  await sim.settle();
  expect(JSON.parse(xr.resource('c').manifest.metadata.annotations['cdk8s-crossplane/inputs'])).toEqual({
    '["t","spec","a","b"]': 1,
    '["t","spec","a.b"]': 2,
    '["t","spec","in","spec","c"]': 3,
    '["t.spec.in","spec","c"]': 4,
    't.spec.only.one': 5,
  });
  for (const name of ['t', 'u']) sim.get(Thing, name, 'default').delete();
  await sim.settle();
  expect(xr.resource('c').field('spec.values')).toEqual([1, 2, 3, 4, 5]);
});

test.each(['constructor', 'prototype', 'name', 'length', 'then', 'toString', 'hasOwnProperty', 'toJSON', 'with space'])(
  'an observed field named %s is read',
  async (name) => {
    const { sim, xr } = running({}, (c) => {
      const { spec } = c.lookUp('t', Thing, { name: 't' }).observed;
      c.resource('c', Thing, { spec: { value: name === 'toJSON' ? x.get(spec, name) : spec[name] } });
    });
    sim.apply(thing('t', { [name]: 'found' }));
    await sim.settle();
    expect(xr.resource('c').field('spec.value')).toBe('found');
  },
);
