import { builtInKinds } from '../../lib/kubernetes/kinds';
import { updates } from '../kubernetes/updates';
import { type Cluster, startCluster } from './servers';

let cluster: Cluster;
beforeAll(async () => (cluster = await startCluster()));
afterAll(() => cluster?.stop());

test.each(updates)('$title', async ({ before, after, refused }) => {
  await cluster.client.apply(before);
  const update = cluster.client.dryRun(after);
  if (refused) await expect(update).rejects.toThrow(/immutable|forbidden|may not|cannot change|in tandem/i);
  else await expect(update).resolves.toMatchObject({ kind: after.kind });
});

test.each(builtInKinds)('$kind has the plural and the scope on record', async ({ apiVersion, kind, plural, scope }) => {
  const { resources } = JSON.parse(await cluster.client.raw(`/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}`));
  expect(resources).toContainEqual(expect.objectContaining({ kind, name: plural, namespaced: scope === 'Namespaced' }));
});
