import { CloudNativePg } from 'cdk8s-crossplane';
import { Simulator } from 'cdk8s-crossplane/testing';
import { azurePostgres } from '../../examples/azure-postgres/main';
import { dataPlanes } from '../../examples/data-planes/main';
import { openChoreo } from '../../examples/openchoreo/main';
import { manifestsUnder } from '../examples/manifests';
import { synthesisedFiles } from '../examples/synthesised-files';
import { cellNamed, cells, healthy, platformOf, sizes } from '../platform/data-service/cells';
import { asSent } from './rendered';
import { type Cluster, installCrds, installXrd, kinds, ref, startCluster } from './servers';

let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster();
  const { client } = cluster;
  await installCrds(
    client,
    'provider-upjet-azure',
    /_(resourcegroups|flexibleservers|flexibleserverdatabases|flexibleserverfirewallrules|managedredis)\.yaml/,
  );
  await installCrds(client, 'provider-upjet-aws', /_(instances|replicationgroups)\.yaml/);
  await installCrds(client, 'provider-upjet-gcp', /^(.*\/)?(sql|redis)\./);
  await installCrds(client, 'provider-kubernetes', /\.m\..*_objects\.yaml/);
  await installCrds(client, 'cloudnative-pg');
  await installCrds(client, 'plugin-barman-cloud');
  await installCrds(client, 'openchoreo');
  await client.namespace('shop');
  await client.patch(ref(kinds.Namespace, 'shop'), {
    metadata: { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
  });
  await client.apply(ref(kinds.ServiceAccount, 'default', 'shop'));
}, 600_000);
afterAll(() => cluster?.stop());

/** Sends each version of each resource that the passes write, and what an Object carries, through a strict dry run. */
async function acceptAll(sim: Simulator): Promise<string[]> {
  const sent = new Map<string, string>();
  const send = async (simulated) => {
    const manifest = asSent(simulated);
    const { kind, spec } = manifest;
    const text = JSON.stringify(manifest);
    if (sent.has(text)) return;
    sent.set(text, kind);
    await cluster.client.dryRun(manifest);
    if (kind === 'Object') await send(spec.forProvider.manifest);
    if (spec?.template) await cluster.client.dryRun(podOf(manifest));
  };
  for (let pass = 0; pass < 30 && (pass === 0 || !sim.xrs.every((xr) => xr.ready)); pass++) {
    await sim.step({ healthy: pass > 0 && healthy });
    for (const xr of sim.xrs) for (const key of xr.keys) await send(xr.resource(key).manifest);
  }
  expect(sim.xrs.filter((xr) => !xr.ready).map((xr) => xr.trace())).toEqual([]);
  return [...sent.values()];
}

/** Pod Security is enforced on pods only, so this is the pod that the controller would make. */
function podOf({ metadata, spec: { template, volumeClaimTemplates = [] } }: any) {
  const claims = volumeClaimTemplates.map(({ metadata: { name } }) => ({
    name,
    persistentVolumeClaim: { claimName: name },
  }));
  const volumes = [...(template.spec.volumes ?? []), ...claims];
  return { ...ref(kinds.Pod, metadata.name, 'shop'), spec: { ...template.spec, volumes } };
}

describe.each(cells)('$title', (cell) => {
  const platform = platformOf(cell);
  test.each(
    sizes.flatMap((size) => [
      [size, 'local'],
      [size, 'remote'],
    ]),
  )('at size %s, %s, every pass is accepted, and its pods are restricted', async (size, placement) => {
    const accepted = await acceptAll(platform.start({ size }, { placement }).sim);
    expect(accepted).toEqual(expect.arrayContaining(['Secret', 'Deployment']));
  });
});

test('firewall rules, a network and an adopted server are accepted', async () => {
  const azure = (settings) =>
    platformOf(cellNamed('azure postgres'), {
      backing: { settings, expose: () => ({ externalName: 'legacy' }) },
    }).start().sim;
  const firewallRules = [{ name: 'Office_1', startIpAddress: '203.0.113.1', endIpAddress: '203.0.113.9' }];
  expect(await acceptAll(azure({ firewallRules }))).toContain('FlexibleServerFirewallRule');
  expect(await acceptAll(azure({ network: { delegatedSubnetId: '/a', privateDnsZoneId: '/b' } }))).toContain(
    'FlexibleServer',
  );
});

test('backups and a restore are accepted', async () => {
  const store = { destinationPath: 's3://backups', s3Credentials: { inheritFromIAMRole: true } };
  const xrd = { fields: { restoreFrom: CloudNativePg.restoreFrom } };
  const { sim } = platformOf(cellNamed('cnpg'), { xrd, backing: { backups: { store } } }).start({
    restoreFrom: { archive: 'orders.app.17', backup: '20260131T020000' },
  });
  expect(await acceptAll(sim)).toEqual(expect.arrayContaining(['ObjectStore', 'Cluster', 'ScheduledBackup']));
});

test.each([
  ['azure postgres', { zone: '1' }],
  ['aws redis', { replicasPerNodeGroup: 1, nodeGroupConfiguration: [{ nodeGroupId: '0001' }] }],
  ['gcp redis', { maintenanceVersion: '20240101_00_00' }],
])('the passes of %s take back what its provider has pinned', async (title, pinned) => {
  const { client } = cluster;
  const cell = cellNamed(title);
  const { sim, xr } = await platformOf(cell).settled({ size: 'medium' });
  const server = xr.resource(cell.key);
  const applied = () => client.apply(asSent(server.manifest));
  const before = await applied();
  const patch = { spec: { forProvider: pinned } };
  await client.patch(before, patch);
  expect((await applied()).spec.forProvider).toMatchObject(pinned);

  server.patch(patch);
  await sim.step();
  expect((await applied()).spec.managementPolicies).toEqual(['Observe']);
  await sim.step();
  expect((await applied()).spec).toEqual(before.spec);
});

test('the server does refuse an unknown field, a missing parameter and an unrestricted pod', async () => {
  const { xr } = await platformOf(cellNamed('gcp redis')).settled();
  const { apiVersion, kind, spec } = xr.resource('memorystore').manifest;
  const { memorySizeGb, ...forProvider } = spec.forProvider;
  const instance = (given) =>
    cluster.client.dryRun({ ...ref({ apiVersion, kind }, 'a', 'shop'), spec: { ...spec, forProvider: given } });
  await expect(instance({ ...spec.forProvider, memory: 1 })).rejects.toThrow('memory');
  await expect(instance(forProvider)).rejects.toThrow('memorySizeGb');
  const pod = podOf(xr.resource('prober').manifest);
  await expect(cluster.client.dryRun({ ...pod, spec: { ...pod.spec, securityContext: {} } })).rejects.toThrow(
    'violates PodSecurity',
  );
});

test("a real API server holds each backing to its own rules, once it is the XR's", async () => {
  const { client } = cluster;
  const { manifests, xrd } = platformOf(cellNamed('aws postgres'), { xrd: { inCluster: {} } });
  await installXrd(
    client,
    manifests.find(({ kind }) => kind === 'CompositeResourceDefinition'),
  );
  const [aws, undecided] = ['aws', 'undecided'].map((name) =>
    ref({ apiVersion: xrd.apiVersion, kind: xrd.kind }, name, 'shop'),
  );
  const on = (name: string) => ({ crossplane: { compositionRef: { name } } });

  await client.apply({ ...aws, spec: on('dataservice-aws-remote') });
  await client.patch(aws, { spec: { size: 'large', version: '18' } });
  await expect(client.patch(aws, { spec: { size: 'medium' } })).rejects.toThrow('cannot shrink');
  await expect(client.patch(aws, { spec: { version: '17' } })).rejects.toThrow('lower major version');

  await client.apply({ ...undecided, spec: {} });
  await client.patch(undecided, { spec: { size: 'medium' } });
  await client.patch(undecided, { spec: on('dataservice-local') });
  await client.patch(undecided, { spec: { size: 'small' } });
  await expect(client.patch(undecided, { spec: { version: '18' } })).rejects.toThrow('old files');
});

test("the examples' APIs, resources and OpenChoreo objects are accepted", async () => {
  const [azure, planes, choreo] = [azurePostgres, dataPlanes, openChoreo].map(synthesisedFiles);
  expect(await acceptAll(new Simulator(manifestsUnder(azure)))).toContain('FlexibleServer');
  expect(await acceptAll(new Simulator(manifestsUnder(planes, 'planes/america')))).toContain('DatabaseInstance');

  for (const manifest of [...manifestsUnder(azure), ...manifestsUnder(choreo, 'planes/production')]) {
    if (manifest.kind === 'CompositeResourceDefinition') await installXrd(cluster.client, manifest);
  }
  const objects = manifestsUnder(choreo).filter(({ apiVersion }) => apiVersion.startsWith('openchoreo.dev/'));
  expect(objects).toHaveLength(5);
  for (const manifest of objects) await cluster.client.dryRun(manifest);
});
