import { Testing } from 'cdk8s';
import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { clusterPlatform } from '../../examples/cluster-platform/main';
import { runCommand } from '../cli/run-command';
import { scratchFolder } from '../manifests/scratch-folder';
import { lockedOutput } from './locked-output';

expect.extend(matchers);

const healthy = {
  healthy: ({ metadata }) => ({ atProvider: { id: `id-${metadata.name}`, arn: `arn:${metadata.name}` } }),
};

async function running() {
  const { app, networks, clusters, apps } = clusterPlatform(Testing.app());
  const sim = new Simulator(app);
  await sim.settle(healthy);
  return {
    sim,
    network: sim.xr(networks, 'main', 'shop'),
    cluster: sim.xr(clusters, 'prod', 'shop'),
    web: sim.xr(apps, 'web', 'shop'),
  };
}

const rangesOf = (network) =>
  Object.fromEntries(
    network.keys
      .filter((key) => /^(public|private)\//.test(key))
      .map((key) => [key, network.resource(key).field('spec.forProvider.cidrBlock')]),
  );

test('its output is locked', () => {
  expect(lockedOutput((app) => clusterPlatform(app).app)).toMatchSnapshot();
});

test('the network, the cluster and the app become Ready', async () => {
  const { network, cluster, web } = await running();
  for (const xr of [network, cluster, web]) expect(xr).toBeReady();
  expect(cluster.resource('cluster').field('spec.forProvider.vpcConfig.subnetIds')).toEqual(
    ['private/a/0', 'private/b/0'].map((key) => `id-${network.resource(key).name}`),
  );
  expect(web.resource('remote-deployment').field('spec.providerConfigRef.name')).toBe(cluster.status.target);
});

test('more zones and subnets move no subnet, and NAT can be switched off', async () => {
  const { sim, network } = await running();
  const before = rangesOf(network);
  expect(before).toEqual({
    'public/a': '10.20.0.0/20',
    'private/a/0': '10.20.16.0/20',
    'public/b': '10.20.64.0/20',
    'private/b/0': '10.20.80.0/20',
  });
  network.patch({ spec: { zones: ['d', 'b', 'a'], subnetsPerZone: 4, nat: false } });
  const { deleted } = await sim.settle(healthy);
  expect(rangesOf(network)).toMatchObject({ ...before, 'private/d/2': '10.20.240.0/20' });
  expect(new Set(Object.values(rangesOf(network))).size).toBe(12);
  expect(new Set(deleted.map(({ kind }) => kind))).toEqual(new Set(['EIP', 'NATGateway', 'Route']));
  expect(network).toBeReady();
});

test('nothing is sent to the cluster before its nodes are up', async () => {
  const { app, clusters, apps } = clusterPlatform(Testing.app());
  const sim = new Simulator(app);
  const cluster = sim.xr(clusters, 'prod', 'shop');
  for (let pass = 0; pass < 30 && !cluster.keys.includes('nodes'); pass++) await sim.step(healthy);
  cluster.resource('nodes').become('failed');
  await sim.settle(healthy);
  expect(cluster.keys.filter((key) => ['metrics', 'remote-agent'].includes(key))).toEqual([]);
  expect(sim.xr(apps, 'web', 'shop').keys).toEqual([]);
});

test("a broken add-on turns the cluster red, and deletes nothing of the app's", async () => {
  const { sim, cluster, web } = await running();
  cluster.resource('remote-metrics-server').become('stuckRollout');
  expect((await sim.settle()).deleted).toEqual([]);
  expect(cluster.condition('Working').message).toContain('Deployment metrics-server');
  expect([cluster.ready, web.ready]).toEqual([false, false]);
});

test.each(['background', 'foreground'] as const)(
  'deleting all of it in the %s goes from the app down to the network',
  async (cascade) => {
    const { sim, network, cluster, web } = await running();
    const order = [];
    for (const xr of [network, cluster, web]) {
      try {
        xr.delete({ cascade });
      } catch (error) {
        expect(error.message).toContain('in-use');
      }
      order.push(...(await sim.settle()).deleted.map(({ key }) => key));
    }
    const steps = ['remote-deployment', 'target', 'auth', 'cluster', 'cluster-role'];
    for (const sequence of [steps, ['metrics', 'nodes', 'cluster', 'vpc'], ['remote-agent', 'nodes', 'node-role']]) {
      expect(order.filter((key) => sequence.includes(key))).toEqual(sequence);
    }
    expect(sim.xrs).toEqual([]);
  },
);

test('check finds nothing', async () => {
  const outdir = scratchFolder();
  clusterPlatform(Testing.app({ outdir })).app.synth();
  expect(await runCommand('check', outdir)).toMatchObject({ code: 0, stdout: expect.stringContaining('No findings') });
});
