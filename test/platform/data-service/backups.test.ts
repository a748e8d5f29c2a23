import { CloudNativePg } from 'cdk8s-crossplane';
import { backingScenarios, matchers } from 'cdk8s-crossplane/testing';
import { z } from 'zod';
import { cellNamed, healthy, platformOf } from './cells';

expect.extend(matchers);

const store = { destinationPath: 's3://backups/prod/', s3Credentials: { inheritFromIAMRole: true } };
const fields = { restoreFrom: CloudNativePg.restoreFrom };
const cnpg = (backing, xrd: object = { fields }) => platformOf(cellNamed('cnpg'), { xrd, backing });
const platform = cnpg({ backups: { store } });
const retained = cnpg({ backups: { store }, retain: true });
const scheduleOf = (xr) => xr.resource(xr.keys.find((key) => key.startsWith('scheduled-backup')));

test.each(backingScenarios(retained.manifests, { spec: { restoreFrom: { archive: 'old.app.17' } } }))(
  'restored, $name',
  (scenario) => expect(scenario.run()).resolves.not.toBe(''),
);

test("a database is archived in its namespace's folder, and backed up on a schedule", async () => {
  const { xr } = await platform.settled();
  expect(xr).toBeReady();
  expect(xr).toCompose('object-store', {
    spec: { configuration: { destinationPath: 's3://backups/prod/shop' }, retentionPolicy: '30d' },
  });
  expect(xr).toCompose('cluster', {
    metadata: { name: 'orders' },
    spec: {
      bootstrap: { initdb: { database: 'app' }, recovery: undefined },
      externalClusters: undefined,
      plugins: [{ isWALArchiver: true, parameters: { barmanObjectName: 'orders', serverName: 'orders.app.17' } }],
    },
  });
  expect(scheduleOf(xr).field('spec')).toMatchObject({ schedule: '0 0 2 * * *', immediate: true, method: 'plugin' });
});

test('the XR says whether it has a backup, and why one fails', async () => {
  const { sim, xr } = await platform.settled();
  const shown = async (...conditions) => {
    xr.resource('cluster').setStatus({ conditions: [{ type: 'Ready', status: 'True' }, ...conditions] });
    await sim.settle();
    const { status, reason, message } = xr.condition('BackupsWork');
    return [status, reason, message];
  };
  expect(await shown()).toEqual(['False', 'NoBackupYet', 'The archive is orders.app.17.']);
  xr.resource('object-store').setStatus({
    serverRecoveryWindow: { 'orders.app.17': { lastSuccessfulBackupTime: '2026-01-31T02:00:00Z' } },
  });
  const running = { type: 'LastBackupSucceeded', status: 'False', reason: 'BackupStarted', message: '' };
  expect(await shown(running)).toEqual(['True', 'BackedUp', 'The archive is orders.app.17.']);
  for (const type of ['LastBackupSucceeded', 'ContinuousArchiving']) {
    expect(await shown({ type, status: 'False', reason: 'Failed', message: 'access denied' })).toEqual([
      'False',
      'BackupFailed',
      'Writing to the archive orders.app.17 fails: access denied',
    ]);
  }
  expect(xr).toBeReady();
});

test('a major upgrade is not Ready until the data has moved, and then starts a new archive with a backup', async () => {
  const { sim, xr } = await platform.settled();
  const [cluster, schedule] = [xr.resource('cluster'), scheduleOf(xr)];
  const upgraded = () => ({ pgDataImageInfo: { image: cluster.field('spec.imageName') } });
  cluster.setStatus(upgraded());
  xr.patch({ spec: { version: '18' } });
  await sim.settle({ healthy });
  expect(xr).toBeWaitingFor('has not been upgraded');
  expect(cluster.field('spec.plugins[0].parameters.serverName')).toBe('orders.app.18');
  expect(scheduleOf(xr).name).toBe(schedule.name);

  cluster.setStatus(upgraded());
  await sim.settle({ healthy });
  expect(xr).toBeReady();
  expect(scheduleOf(xr).name).not.toBe(schedule.name);
});

test.each([
  [{}, undefined],
  [{ backup: '20260131T020000' }, { backupID: '20260131T020000', targetImmediate: true }],
  [{ time: '2026-01-31T09:30:00Z' }, { targetTime: '2026-01-31T09:30:00Z' }],
])('a restore to %j makes a new Cluster beside the retained one', async (target, recoveryTarget) => {
  const { sim, xr } = await retained.settled({}, { placement: 'remote' });
  const [old, { apiVersion, kind, spec }] = [xr.resource('remote-cluster').remote, xr.manifest];
  xr.delete();
  await sim.settle();
  const restoreFrom = { archive: 'orders.app.17', ...target };
  const crossplane = { compositionRef: spec.crossplane.compositionRef };
  sim.applyXr({ apiVersion, kind, metadata: { name: 'orders', namespace: 'shop' }, spec: { restoreFrom, crossplane } });
  await sim.settle({ healthy });

  expect([xr.ready, old.exists]).toEqual([true, true]);
  const { name, manifest } = xr.resource('remote-cluster').remote;
  expect(name).toMatch(/^orders-[0-9a-f]{6}$/);
  expect(xr.status.host).toBe(`${name}-rw.shop.svc`);
  expect(manifest.spec.bootstrap).toEqual({
    recovery: {
      source: 'archive',
      database: 'app',
      owner: 'app',
      secret: { name: 'orders-credentials' },
      recoveryTarget,
    },
  });
  expect(manifest.spec.externalClusters[0].plugin.parameters.serverName).toBe('orders.app.17');
  expect(manifest.spec.plugins[0].parameters.serverName).toBe(`${name}.app.17`);
});

test('a restore that would give an empty database is refused', async () => {
  const restoreFrom = { archive: 'orders.shop.17' };
  expect((await platform.settled({ restoreFrom })).xr).toFailWith('with database: shop');
  expect((await cnpg({}).settled({ restoreFrom })).xr).toFailWith('This backing cannot restore');
  const { xr } = await platform.settled();
  expect(() => xr.patch({ spec: { restoreFrom } })).toThrow('restoreFrom');
  const both = { archive: 'a', backup: '20260131T020000', time: '2026-01-31T09:30:00Z' };
  expect(() => platform.start({ restoreFrom: both })).toThrow('not both');
  expect(() => platform.start({ restoreFrom: { archive: '../other/orders' } })).toThrow('restoreFrom.archive');
});

test("a team's own restoreFrom is left to it", async () => {
  const { xr } = await cnpg({ backups: { store } }, { fields: { restoreFrom: z.string() } }).settled({
    restoreFrom: 'x',
  });
  expect(xr).toCompose('cluster', { metadata: { name: 'orders' }, spec: { bootstrap: { recovery: undefined } } });
});

test('a name that the operator reserves is refused before anything is built', async () => {
  const { xr } = await platform.settled({ database: 'cnpg_orders' });
  expect(xr).toFailWith('reserves names that start with cnpg_');
  expect(xr.keys).toEqual([]);
});

test.each([
  [{ store, schedule: '0 0 2 * * *' }, "Give cron's five fields"],
  [{ store, retentionDays: 0 }, 'Give a whole number from 1'],
  [{ store: { destinationPath: 's3://backups' } }, 'has no way to log in'],
])('%j is refused at synth', (backups, message) => expect(() => cnpg({ backups })).toThrow(message));
