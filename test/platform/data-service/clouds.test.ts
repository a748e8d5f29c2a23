import { immutable, k8s } from 'cdk8s-crossplane';
import { matchers } from 'cdk8s-crossplane/testing';
import { z } from 'zod';
import { cellNamed, cells, decoded, healthy, plainPlatformOf, platformOf } from './cells';

expect.extend(matchers);

const secret = (name: string, password: string) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, namespace: 'shop' },
  data: { password: btoa(password) },
});
const environmentOf = (sim) =>
  sim.list({ apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' })[0];

describe.each(cells.filter((cell) => cell.nameLimit))('$title', (cell) => {
  const platform = plainPlatformOf(cell);
  const lateInitialize = ['azure postgres', 'aws redis', 'gcp redis'].includes(cell.title) ? [] : ['LateInitialize'];
  const nameOf = (xr) => xr.resource(cell.key).field('spec.initProvider.identifier') ?? xr.resource(cell.key).name;

  test("names differ between namespaces, and keep the cloud's limits", async () => {
    const { sim, xr } = platform.start();
    const { spec } = xr.manifest;
    const others = [
      ['orders', 'other'],
      ['a--b', 'shop'],
      ['a.b', 'shop'],
      [`${'a'.repeat(62)}x`, 'shop'],
      [`${'a'.repeat(62)}y`, 'shop'],
    ].map(([name, namespace]) => sim.applyXr(platform.xrd, { metadata: { name, namespace }, spec }));
    // The names are known by the second pass, long before the servers are ready.
    for (let pass = 0; pass < 2; pass++) await sim.step({ healthy });
    const names = [xr, ...others].map(nameOf);
    expect(new Set(names).size).toBe(6);
    for (const name of names) {
      expect(name).toMatch(/^prod(-?[a-z0-9])*$/);
      expect(name.length).toBeLessThanOrEqual(cell.nameLimit);
    }
  });

  test('the server is retained, and outlasts a new prefix and the loss of the settings', async () => {
    const { sim, xr } = await platform.settled();
    const server = xr.resource(cell.key);
    expect(server.field('spec.managementPolicies')).toEqual(['Observe', 'Create', 'Update', ...lateInitialize]);

    environmentOf(sim).patch({ data: { namePrefix: 'renamed' } });
    const changes = await sim.settle({ healthy });
    expect(changes).toDeleteNothing();
    expect(changes.created).toEqual([]);
    expect(JSON.stringify(server.field('spec.forProvider'))).not.toContain('renamed');

    environmentOf(sim).delete();
    expect(await sim.settle({ healthy })).toDeleteNothing();
    expect(xr).toBeWaitingFor('environment');
  });

  test('the platform can choose deletion, and let an XR adopt a server', async () => {
    const { xr } = await platformOf(cell, {
      xrd: { fields: { adopt: immutable(z.string()).optional() } },
      backing: { retain: false, expose: (spec) => ({ externalName: spec.adopt }) },
    }).settled({ adopt: 'legacy-orders' });
    const { metadata, spec } = xr.resource(cell.key).manifest;
    expect(metadata.annotations['crossplane.io/external-name']).toBe('legacy-orders');
    expect(spec.managementPolicies).toEqual(
      lateInitialize.length > 0 ? undefined : ['Observe', 'Create', 'Update', 'Delete'],
    );
    expect(spec.forProvider.deletionProtection).toBeFalsy();
    expect(spec.forProvider.settings?.deletionProtectionEnabled).toBeFalsy();
  });

  if (['azure redis', 'gcp redis'].includes(cell.title)) {
    test('existingSecret is refused before anything is built', async () => {
      const { xr } = await platform.settled({ existingSecret: 'mine' });
      expect(xr).toFailWith('makes the password itself');
      expect(xr.keys).toEqual([]);
    });
  } else {
    test("existingSecret is waited for, set in the cloud, and copied to the target's Secret", async () => {
      const { sim, xr } = await platform.settled({ existingSecret: 'mine' }, { placement: 'remote' });
      expect(xr).toBeWaitingFor('mine');
      sim.apply(secret('mine', 'it\'s "mine"'));
      await sim.settle({ healthy });
      expect(xr).toBeReady();
      expect(decoded(xr.resource('remote-credentials').remote).password).toBe('it\'s "mine"');
      expect(sim.list(k8s.Secret).map(({ name }) => name)).toEqual(['mine']);
      const { forProvider } = xr.resource(cell.title === 'gcp postgres' ? 'user' : cell.key).manifest.spec;
      expect(Object.values(forProvider)).toContainEqual({ name: 'mine', key: 'password' });
    });
  }
});

test('the provider is given the password that applications get', async () => {
  const { sim, xr } = await plainPlatformOf(cellNamed('aws postgres')).settled();
  const { name } = xr.resource('rds-instance').field('spec.forProvider.passwordSecretRef');
  expect(decoded(sim.get(k8s.Secret, name, 'shop')).password).toBe(decoded(xr.resource('credentials')).password);
});

test("a user's Secret is never taken over", async () => {
  const { sim, xr } = plainPlatformOf(cellNamed('aws postgres')).start({ existingSecret: 'orders-credentials' });
  sim.apply(secret('orders-credentials', 'mine'));
  expect(await sim.settle({ healthy })).toChangeNothing();
  expect(xr).toFailWith('which this backing writes');
});

describe('RDS', () => {
  const groups = ({ manifest }) => [
    manifest.spec.forProvider.parameterGroupName,
    manifest.spec.forProvider.optionGroupName,
  ];
  const platform = platformOf(cellNamed('aws postgres'), {
    xrd: { fields: { adopt: immutable(z.string()).optional() } },
    backing: { sizes: { large: { storageGb: 500 } }, expose: (spec) => ({ externalName: spec.adopt }) },
  });

  test('a new version moves its groups, and storage grows past 400 GiB', async () => {
    const { sim, xr } = await platform.settled();
    xr.patch({ spec: { size: 'large', version: '18' } });
    await sim.settle({ healthy });
    expect(xr).toBeReady();
    expect(groups(xr.resource('rds-instance'))).toEqual(['default.postgres18', 'default:postgres-18']);
  });

  test('an adopted server keeps its own groups', async () => {
    const { xr } = await platform.settled({ adopt: 'db-ABC' });
    expect(groups(xr.resource('rds-instance'))).toEqual(['', '']);
  });
});

test.each([
  ['westeurope', 39, 53],
  ['West Europe', 39, 53],
  ['westeurope', 40, 40],
  ['australiasoutheast', 39, 40],
])("in %s, an Azure cache's name for an XR's of %i characters has %i", async (location, length, expected) => {
  const platform = platformOf(cellNamed('azure redis'), { backing: { settings: { location } } });
  const { xr } = await platform.settled({}, { name: 'a'.repeat(length) });
  expect(xr.resource('managed-redis').name).toHaveLength(expected);
});

describe('Azure', () => {
  const azure = (backing) => platformOf(cellNamed('azure postgres'), { backing });
  const rule = (name: string, address = '203.0.113.1') => ({ name, startIpAddress: address, endIpAddress: address });
  const network = { delegatedSubnetId: '/subnets/data', privateDnsZoneId: '/zones/data' };

  test('a firewall rule opens the server, and is really deleted when it leaves the settings', async () => {
    const { sim, xr } = await azure({ settings: { firewallRules: [rule('office'), rule('cluster')] } }).settled();
    expect(xr).toBeReady();
    expect(xr).toCompose('flexible-server', { spec: { forProvider: { publicNetworkAccessEnabled: true } } });

    environmentOf(sim).patch({ data: { firewallRules: [rule('cluster')] } });
    const { deleted } = await sim.settle({ healthy });
    expect(deleted.map(({ manifest }) => manifest.metadata.annotations['crossplane.io/external-name'])).toEqual([
      'office',
    ]);
    expect(deleted[0].manifest.spec.managementPolicies).toBeUndefined();
  });

  test('a named resource group and a network are only referred to', async () => {
    const { xr } = await azure({ settings: { resourceGroupName: 'data', network } }).settled();
    expect(xr.keys).not.toContain('resource-group');
    expect(xr).toCompose('flexible-server', {
      spec: {
        forProvider: {
          resourceGroupName: 'data',
          ...network,
          publicNetworkAccessEnabled: false,
          highAvailability: undefined,
        },
      },
    });
  });

  test.each([
    [{ settings: { firewallRules: [rule('all', '0.0.0.0')] } }, 'admits every Azure tenant'],
    [{ settings: { firewallRules: [rule('office')], network } }, 'give network or firewallRules'],
    [{ settings: { username: 'admin' } }, 'reserves this name'],
    [{ settings: { namePrefix: 'Prod' } }, 'data.namePrefix'],
    [{ sizes: { large: { skuName: 'Standard_D2s_v3' } } }, 'platform/backing: in sizes.large, the skuName'],
    [{ sizes: { small: { storageMb: 50000 } } }, 'Use one of: 32768'],
    [{ sizes: { small: { highAvailability: true } } }, 'burstable'],
    [
      { expose: () => ({ region: 'eu' }) },
      'expose gave "region", which this backing does not have. Use any of: namePrefix',
    ],
  ])('%j is refused at synth', (props, message) => expect(() => azure(props)).toThrow(message));
});
