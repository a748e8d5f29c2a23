import { join } from 'node:path';
import { Testing } from 'cdk8s';
import { backingScenarios, matchers, Simulator } from 'cdk8s-crossplane/testing';
import { decoded, healthy } from '../platform/data-service/cells';
import { backings } from './fixtures/0.1.0/backings/main';
import { fixtures, read } from './releases';

expect.extend(matchers);

const released = read(join(fixtures, '0.1.0/backings/dist'));
const today = read(backings(Testing.app()));

test.each([
  ['database-azure', 'each edit', 'pinned spec.forProvider.storageTier at "P4"'],
  ['database-aws', 'each edit', 'pinned spec.forProvider.parameterGroupName at "default.postgres17"'],
  ['cache-aws', 'each edit', 'pinned spec.forProvider.nodeGroupConfiguration'],
  ['cache-gcp', 'each edit', 'pinned spec.forProvider.maintenanceVersion'],
  ...['database-azure', 'database-aws', 'database-gcp', 'cache-aws'].map((name) => [
    name,
    'made again',
    "has not been sent the Secret's password",
  ]),
])("0.1.0's %s fails the scenario '%s'", async (backing, title, fault) => {
  const scenarios = backingScenarios(released, { composition: `${backing}-local`, healthy });
  await expect(scenarios.find(({ name }) => name.includes(title)).run()).rejects.toThrow(fault);
});

test.each([
  ['Database', 'azure', 'flexible-server', { size: 'large', version: '18' }],
  ['Database', 'aws', 'rds-instance', { size: 'large', version: '18' }],
  ['Database', 'gcp', 'user', { size: 'large', version: '18' }],
  ['Cache', 'azure', 'managed-redis', { size: 'large' }],
  ['Cache', 'aws', 'replication-group', { size: 'small' }],
  ['Cache', 'gcp', 'memorystore', { size: 'large' }],
])('a %s that 0.1.0 made on %s keeps its server and password, and can be edited', async (kind, cloud, key, edit) => {
  const sim = new Simulator(released);
  const xr = sim.applyXr({
    apiVersion: 'upgrade.example.org/v1alpha1',
    kind,
    metadata: { name: 'orders', namespace: 'shop' },
    spec: { size: 'medium', crossplane: { compositionRef: { name: `${kind.toLowerCase()}-${cloud}-local` } } },
  });
  await sim.settle({ healthy });
  const server = xr.resource(key);
  const state = () => [server.manifest.metadata.uid, server.cloudPassword, decoded(xr.resource('credentials'))];
  const before = state();

  sim.apply(today);
  for (let pass = 0; pass < 6; pass++) {
    expect(await sim.step({ healthy })).toDeleteNothing();
    expect(state()).toEqual(before);
    // The provider may not act on a value that is there only to take a field from it.
    const { forProvider, managementPolicies } = server.manifest.spec as any;
    const isTaking = [forProvider.zone, forProvider.replicasPerNodeGroup].some((one) => one === '' || one === -1);
    expect(isTaking && managementPolicies.includes('Update')).toBe(false);
  }
  expect(xr).toBeReady();

  server.become('maintained');
  xr.patch({ spec: edit });
  await sim.settle({ healthy });
  expect(xr).toBeReady();
  expect(server.field('spec.managementPolicies')).toContain('Update');
  expect(state()).toEqual(before);
});

test("0.1.0's server on Azure is sent back after a failover", async () => {
  const sim = new Simulator(released);
  const metadata = { name: 'orders', namespace: 'shop' };
  const xr = sim.applyXr({
    apiVersion: 'upgrade.example.org/v1alpha1',
    kind: 'Database',
    metadata,
    spec: { size: 'medium' },
  });
  await sim.settle({ healthy });
  xr.resource('flexible-server').become('maintained');
  await sim.settle({ healthy });
  expect(xr).toBeWaitingFor('pinned spec.forProvider.zone at "1"');
});
