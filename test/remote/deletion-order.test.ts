import { ProviderConfigTarget, RemoteObject } from 'cdk8s-crossplane';
import { z } from 'zod';
import { Bucket, platform, running, synth } from '../composition/platform';

const fields = { on: z.boolean(), zones: z.array(z.string()) };
const byItself = { key: (one) => one };
const managed = (scope, key, forProvider = {}, options = {}) =>
  scope.resource(key, Bucket, { metadata: { namespace }, spec: { forProvider } }, options);
const healthy = () => ({ connectionDetails: { kubeconfig: 'x' } });
const idOf = (resource) => resource.observed.status.atProvider.id;
let namespace: string | undefined;

function sendTo(c, dependsOn, cluster?) {
  const spec = { forProvider: { cluster }, writeConnectionSecretToRef: { name: 'access' } };
  c.resource('auth', Bucket, { metadata: { namespace }, spec });
  const target = new ProviderConfigTarget(c, 'target', { kubeconfig: { secretName: 'access' }, dependsOn });
  new RemoteObject(c, 'sent', { target, manifest: { kind: 'ConfigMap', metadata: { namespace: 'shop' } } });
}

function network(c, { spec }) {
  const vpc = managed(c, 'vpc');
  const subnets = c.forEach(spec.zones, byItself, (each) => managed(each, 'subnet', { vpc: idOf(vpc) }));
  const cluster = idOf(managed(c, 'cluster', { subnets: subnets.collect('ids', idOf) }));
  const nodes = c.forEach(spec.zones, byItself, (each) => {
    managed(each, 'nodes', { cluster });
    managed(each, 'spot', { cluster }, { when: spec.on });
  });
  sendTo(c, [nodes, managed(c, 'gpu', { cluster }, { when: spec.on })], cluster);
}

describe.each(['Namespaced', 'Cluster'])('under a %s XR', (scope) => {
  beforeAll(() => void (namespace = scope === 'Cluster' ? 'clusters' : undefined));
  afterAll(() => void (namespace = undefined));
  async function started() {
    const { sim, xr } = running(fields, network, { scope, spec: { on: true, zones: ['a', 'b'] } });
    await sim.settle({ healthy });
    expect(xr).toBeReady();
    return { sim, xr };
  }

  test.each(['background', 'foreground'] as const)('loops and when are ordered in the %s', async (cascade) => {
    const { sim, xr } = await started();
    xr.delete({ cascade });
    const order = (await sim.settle()).deleted.map(({ key }) => key);
    for (const middle of ['nodes/a', 'nodes/b', 'spot/a', 'gpu']) {
      const chain = ['remote-sent', 'target', middle, 'cluster', 'subnet/b', 'vpc'];
      expect(order.filter((key) => chain.includes(key as string))).toEqual(chain);
    }
    expect([xr.exists, sim.list(Bucket)]).toEqual([false, []]);
  });

  test('an item that is replaced, and a resource that is switched off, still go', async () => {
    const { sim, xr } = await started();
    xr.patch({ spec: { on: false, zones: ['b', 'c'] } });
    await sim.settle({ healthy });
    expect(xr).toBeReady();
    expect(xr.keys.filter((key) => /\/a$|gpu|spot/.test(key))).toEqual([]);
    expect(xr.keys).toEqual(expect.arrayContaining(['target-uses-nodes/c', 'cluster-uses-subnet/c']));
    expect(sim.list(Bucket)).toHaveLength(7);
  });
});

test('a loop over what another collects does not hold that one, so an item can still be replaced', async () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  const build = (c, { spec }) => {
    const ids = c.forEach(spec.zones, byItself, (each) => managed(each, 'subnet')).collect('ids', idOf);
    sendTo(c, [c.forEach(ids, byItself, (each, subnet) => managed(each, 'nodes', { subnet }))]);
  };
  const { app, sim, xr } = running(fields, build, { spec: { on: true, zones: ['a'] } });
  await sim.settle({ healthy });
  xr.patch({ spec: { zones: ['b'] } });
  await sim.settle({ healthy });
  expect([xr.ready, sim.list(Bucket).length]).toEqual([true, 3]);
  app.synth();
  expect(warn.mock.calls.join()).toContain('subnet cannot be kept until nodes is gone');
  warn.mockRestore();
});

describe('a loop within a loop', () => {
  const nested = (c, zones) =>
    c.forEach(zones, byItself, (zone) => zone.forEach(['x'], byItself, (each) => managed(each, 'nodes')));

  test("is refused in the target's dependsOn", () => {
    expect(() => synth(fields, (c, { spec }) => sendTo(c, [nested(c, spec.zones)]))).toThrow(
      'nodes cannot be kept until target is gone, because it is in a loop within a loop',
    );
  });

  test('is a warning further down', () => {
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
    const build = (c, { spec }) => sendTo(c, [managed(c, 'cluster', {}, { dependsOn: [nested(c, spec.zones)] })]);
    platform(fields, build).app.synth();
    expect(warn.mock.calls.join()).toContain('nodes cannot be kept until cluster is gone');
    warn.mockRestore();
  });
});
