import { appHolding } from '../crossplane/oversized';
import { type Cluster, crdOfXrd, installCrds, startCluster } from './servers';

let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster();
  await installCrds(cluster.client, 'crossplane', /_compositions|compositeresourcedefinitions/);
});
afterAll(() => cluster?.stop());

// test/crossplane/size-limit.test.ts shows that synth takes the first size of each, and stops before the second.
test.each([
  ['Composition', 'x', 1350, 1540],
  ['CompositeResourceDefinition', 'x', 1510, 1540],
  ['CompositeResourceDefinition', '<', 250, 260],
] as const)('etcd holds a %s with "%s" of %d KiB, and not of %d', async (kind, character, fits, tooMuch) => {
  const manifest = appHolding(kind, fits, character).manifest();
  await cluster.client.apply(manifest);
  if (kind !== 'Composition') await cluster.client.apply(crdOfXrd(manifest));
  await expect(cluster.client.apply(appHolding(kind, tooMuch, character).manifest())).rejects.toThrow(/too large/);
});
