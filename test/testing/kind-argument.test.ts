import { InputError } from '../../lib/manifests/input-error';
import { Simulator } from '../../lib/testing';
import { fixture } from './scratch';

const sim = new Simulator(fixture('store'));
const xr = sim.applyXr(fixture('xr.yaml'));
const calls = {
  get: (kind) => sim.get(kind, 'a'),
  list: (kind) => sim.list(kind),
  xr: (kind) => sim.xr(kind, 'a'),
  applyXr: (kind) => sim.applyXr(kind, { metadata: { name: 'a' }, spec: {} }),
  resource: (kind) => xr.resource('bucket', kind),
  nested: (kind) => xr.nested('bucket', kind),
};

test.each(Object.entries(calls))('%s() refuses what is not a kind, and says what is one', (method, call) => {
  expect(() => call('ConfigMap')).toThrow(`${method}() takes a kind, and got 'ConfigMap'. Pass an Xrd, `);
  for (const given of ['', null, 3, { kind: 'ConfigMap' }, { apiVersion: 'v1' }]) {
    expect(() => call(given)).toThrow(InputError);
    expect(() => call(given)).toThrow('takes a kind');
  }
});

test('a resource that is asked for in the wrong namespace says where it is', () => {
  const ConfigMap = { apiVersion: 'v1', kind: 'ConfigMap' };
  sim.apply({ ...ConfigMap, metadata: { name: 'theme', namespace: 'shop' } });
  expect(() => sim.get(ConfigMap, 'theme').manifest).toThrow(
    'ConfigMap default/theme does not exist. To get one of that name, give its namespace: shop.',
  );
  expect(() => sim.get(ConfigMap, 'other').manifest).toThrow(/does not exist\.$/);
});
