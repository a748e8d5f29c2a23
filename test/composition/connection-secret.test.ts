import { generateSecret, k8s, str } from 'cdk8s-crossplane';
import { z } from 'zod';
import { Bucket, running, synth, Thing } from './platform';

const reporting = {
  healthy: () => ({ atProvider: { host: 'db.internal', port: 5432 }, connectionDetails: { password: 's3cret' } }),
};
const secretOf = (xr) => xr.resource('connection-secret');
const valuesOf = (xr) =>
  Object.fromEntries(Object.entries<string>(secretOf(xr).manifest.data).map(([key, value]) => [key, atob(value)]));

function database() {
  return running(
    { user: z.string().optional(), pool: z.int().optional(), tls: z.boolean().default(false) },
    (c, { spec }) => {
      const db = c.resource('db', Bucket, { spec: { forProvider: {}, writeConnectionSecretToRef: { name: 'db' } } });
      const { host, port } = db.observed.status.atProvider;
      const password = db.connectionDetail('password');
      const url = str`postgres://app:${password}@${host}`;
      c.connectionSecret({
        host,
        port,
        password,
        url,
        token: generateSecret(),
        user: spec.user,
        pool: spec.pool,
        tls: spec.tls,
        version: 17,
      });
    },
  );
}

test('it waits for its values, and then holds each as text under a name that users can predict', async () => {
  const { sim, xr } = database();
  await sim.settle();
  expect(xr.keys).toEqual(['db']);
  await sim.settle(reporting);
  expect(xr.ready).toBe(true);
  expect(secretOf(xr)).toMatchObject({ name: 'shop-app-connection', namespace: 'default' });
  expect(valuesOf(xr)).toEqual({
    host: 'db.internal',
    port: '5432',
    password: 's3cret',
    url: 'postgres://app:s3cret@db.internal',
    token: expect.stringMatching(/^\w{32}$/),
    tls: 'false',
    version: '17',
  });
});

test('an edit reaches it, and a generated secret stays', async () => {
  const { sim, xr } = database();
  await sim.settle(reporting);
  const before = valuesOf(xr);
  xr.patch({ spec: { user: '', pool: 0 } });
  await sim.settle(reporting);
  expect(valuesOf(xr)).toEqual({ ...before, user: '', pool: '0' });
});

test('G4 and G9: it keeps its values when their source vanishes, and none is in its metadata or the XR', async () => {
  const { sim, xr } = database();
  await sim.settle(reporting);
  const before = valuesOf(xr);
  xr.resource('db').delete();
  await sim.settle();
  expect(xr.ready).toBe(false);
  expect(valuesOf(xr)).toEqual(before);
  const visible = JSON.stringify([secretOf(xr).manifest.metadata, xr.manifest]);
  for (const secret of [before.password, before.token]) {
    expect(visible).not.toContain(secret);
    expect(visible).not.toContain(btoa(secret));
  }
});

test("a cluster-scoped XR's goes to the namespace that is given", async () => {
  const { sim, xr } = running(
    { team: z.string() },
    (c, { spec }) =>
      c.status({ secret: c.connectionSecret({ a: 'b' }, { namespace: spec.team, labels: { team: spec.team } }).name }),
    { scope: 'Cluster', spec: { team: 'shoes' }, status: { secret: z.string() } },
  );
  await sim.settle();
  expect(secretOf(xr).manifest.metadata).toMatchObject({
    name: 'shop-app-connection',
    namespace: 'shoes',
    labels: { team: 'shoes' },
  });
  expect(xr.status).toMatchObject({ secret: 'shop-app-connection' });
});

test.each<[string, any, string, object]>([
  ['no values', (c) => c.connectionSecret({}), 'at least one value', {}],
  ['an invalid key', (c) => c.connectionSecret({ 'a b': 'c' }), '"a b" cannot be a key of a Secret', {}],
  ['a list', (c) => c.connectionSecret({ hosts: ['a'] }), 'cannot be the value "hosts" of a connection Secret', {}],
  ['no namespace', (c) => c.connectionSecret({ a: 'b' }), 'Give the namespace option', { scope: 'Cluster' }],
  ['a second call', (c) => [c.connectionSecret({ a: 'b' }), c.connectionSecret({ c: 'd' })], 'is already taken', {}],
  ['a secret label', (c) => c.connectionSecret({ a: 'b' }, { labels: { a: generateSecret() } }), 'is secret', {}],
  [
    'a value that is read into another kind',
    (c) => c.resource('thing', Thing, { spec: { a: c.connectionSecret({ a: 'b' }).secretValue('a') } }),
    'is secret',
    {},
  ],
])('%s is refused', (_name, build, message, options) => {
  expect(() => synth({}, build, options)).toThrow(message);
});

test('with previousKeys it takes over a Secret, with its name and its password', async () => {
  const { sim, xr } = running({}, (c) =>
    c.resource('login', k8s.Secret, { stringData: { password: generateSecret() } }),
  );
  await sim.settle();
  const state = () => {
    const { metadata, data } = xr.resource('login').manifest as any;
    return [xr.keys, metadata.uid, metadata.name, data.password];
  };
  const before = state();
  const ported = (c) => c.connectionSecret({ password: generateSecret(), port: 5432 }, { previousKeys: ['login'] });
  sim.apply(synth({}, ported).filter(({ kind }) => kind === 'Composition'));
  await sim.settle();
  expect([state(), xr.resource('login').field('data.port')]).toEqual([before, btoa('5432')]);
});
