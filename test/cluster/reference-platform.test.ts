import { join } from 'node:path';
import { applyStages, bootstrap } from './gitops-stand-ins';
import { acceptRendered, CONTROL_PLANE, RENDERED_KEYS } from './rendered';
import { type Cluster, readManifests, ref, startCluster } from './servers';

let cluster: Cluster;

beforeAll(async () => {
  cluster = await startCluster({ controllers: true });
  await bootstrap(cluster.client);
  await applyStages(cluster, CONTROL_PLANE);
});
afterAll(() => cluster?.stop());

const xr = (kind, name) => ref({ apiVersion: 'platform.example.org/v1alpha1', kind }, name, 'default');

test('dist/ is accepted whole under strict validation, stage by stage', async () => {
  for (const manifest of readManifests(CONTROL_PLANE)) expect(await cluster.client.find(manifest)).toBeDefined();
  for (const manifest of ['../targets', '../flux'].flatMap((folder) => readManifests(join(CONTROL_PLANE, folder)))) {
    await cluster.client.apply(manifest);
  }
  expect((await cluster.client.get(xr('Workload', 'search-api'))).spec).toMatchObject({
    port: 8080,
    target: 'workload-target',
  });
});

test('and that check can fail', async () => {
  const [composition] = readManifests(join(CONTROL_PLANE, '4-compositions'));
  await expect(cluster.client.dryRun({ ...composition, spec: { ...composition.spec, pipelin: [] } })).rejects.toThrow(
    'pipelin',
  );
});

test('what the compositions render is accepted, and its pods meet the restricted standard', async () => {
  expect(await acceptRendered(cluster.client)).toEqual(RENDERED_KEYS);
});

test('admission refuses what would fight or destroy', async () => {
  const { client } = cluster;
  const choose = (name) => ({ spec: { crossplane: { compositionRef: { name } } } });
  await expect(
    client.patch(xr('Workload', 'orders-api'), { spec: { autoscaling: { maxReplicas: 3 } } }),
  ).rejects.toThrow('not both');
  for (const name of ['workload-remote', 'workload-local'])
    await client.patch(xr('Workload', 'orders-api'), choose(name));

  await client.patch(xr('DataService', 'orders-db'), choose('dataservice-remote'));
  await expect(client.patch(xr('DataService', 'orders-db'), choose('dataservice-local'))).rejects.toThrow(
    'composition cannot be changed',
  );
  await expect(client.patch(xr('DataService', 'orders-db'), { spec: { version: '18' } })).rejects.toThrow(
    'spec.version',
  );
});

test('admission refuses a Ready for a generation that no pass has rendered', async () => {
  const { client } = cluster;
  const search = xr('Workload', 'search-api');
  const readyAt = (observedGeneration) => ({
    conditions: [
      {
        type: 'Ready',
        status: 'True',
        reason: 'Available',
        lastTransitionTime: '2026-01-01T00:00:00Z',
        observedGeneration,
      },
    ],
  });
  await client.patchStatus(search, { observedGeneration: 1 });
  await client.patchStatus(search, readyAt(1));
  await expect(client.patchStatus(search, readyAt(2))).rejects.toThrow('the XR changed during this pass');
  await client.patchStatus(search, { observedGeneration: 2 });
  await client.patchStatus(search, readyAt(2));
});
