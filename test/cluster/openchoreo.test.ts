import { Testing } from 'cdk8s';
import { offer } from '../platform/openchoreo.fixture';
import { type Cluster, eventually, installCrds, installXrd, kinds, ref, startCluster } from './servers';

let cluster: Cluster;
beforeAll(async () => (cluster = await startCluster()));
afterAll(() => cluster?.stop());

const { controlPlane, dataPlane } = offer();

test("the type, a Resource and a binding are accepted under OpenChoreo's CRDs, and lose nothing", async () => {
  await installCrds(cluster.client, 'openchoreo');
  const manifests = Testing.synth(controlPlane);
  expect(manifests.map(({ kind }) => kind)).toEqual(['ClusterResourceType', 'Resource', 'ResourceReleaseBinding']);
  for (const manifest of manifests) expect(await cluster.client.dryRun(manifest)).toMatchObject(manifest);
});

test("the agent's account can manage the XRs once it has the role, and nothing else", async () => {
  const { client } = cluster;
  const [xrd, ...access] = Testing.synth(dataPlane);
  await installXrd(client, xrd);
  const namespace = await client.namespace('openchoreo-data-plane');
  await client.apply(ref(kinds.ServiceAccount, 'cluster-agent-dataplane', namespace));
  const agent = await client.asServiceAccount('cluster-agent-dataplane', namespace);
  const xr = {
    ...ref({ apiVersion: 'data.example.org/v1alpha1', kind: 'PostgresInstance' }, 'orders'),
    spec: { database: 'orders', banner: '' },
  };

  await expect(agent.apply(xr)).rejects.toThrow(/forbidden/);
  for (const manifest of access) await client.apply(manifest);
  await eventually('the role to take effect', () => agent.apply(xr));
  await agent.delete(xr);
  expect(await agent.find(xr)).toBeUndefined();
  await expect(agent.list(kinds.Secret)).rejects.toThrow(/forbidden/);
});
