import { workloadFeatures } from 'cdk8s-crossplane';
import { EVERYTHING, everyFeature, gateway, group, workloadPlatform } from '../platform/workload/every-feature';
import { asSent } from './rendered';
import { type Cluster, installCrds, installXrd, kinds, ref, startCluster } from './servers';

const platforms = {
  Ingress: workloadPlatform({ features: everyFeature() }),
  HTTPRoute: workloadPlatform({
    features: everyFeature(workloadFeatures.httpRoute({ gateway, domains: ['example.org'] })),
  }),
};

let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster();
  const { client } = cluster;
  await installCrds(client, 'provider-kubernetes', /\.m\..*_objects\.yaml/);
  await installCrds(client, 'cert-manager');
  await installCrds(client, 'gateway-api');
  await client.patch(ref(kinds.Namespace, await client.namespace('shop')), {
    metadata: { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
  });
}, 600_000);
afterAll(() => cluster?.stop());

/** A strict dry run of a manifest, of what it carries, and of its pod, on which Pod Security is enforced. */
async function accept(manifest): Promise<string[]> {
  await cluster.client.dryRun(manifest);
  const { kind, spec } = manifest;
  if (kind === 'Object')
    return spec.managementPolicies?.includes('Create') === false ? [] : accept(spec.forProvider.manifest);
  const template = (spec?.jobTemplate?.spec ?? spec)?.template;
  // A database's pod lacks its claim here, and is checked with the backings.
  if (template && kind !== 'StatefulSet')
    await cluster.client.dryRun({ ...ref(kinds.Pod, 'pod', 'shop'), spec: template.spec });
  return [kind];
}

describe.each(Object.entries(platforms))('with %s', (hostKind, platform) => {
  test("the API server takes the XRD, within its rules' cost, and applies them", async () => {
    const { client } = cluster;
    await installXrd(
      client,
      platform.manifests.find(({ spec }) => spec?.names?.kind === 'Workload'),
    );
    const xr = (spec) =>
      client.dryRun({
        ...ref({ apiVersion: `${group}/v1alpha1`, kind: 'Workload' }, 'api', 'shop'),
        spec: { image: 'a', ...spec },
      });
    await xr(EVERYTHING);
    await expect(xr({ ...EVERYTHING, worker: true })).rejects.toThrow('a worker has no Service');
    await expect(xr({ ports: [1, 2].map((port) => ({ name: 'same', port })) })).rejects.toThrow('a name of its own');
  });

  test.each(['local', 'remote'])(
    'all that a %s Workload composes is accepted, and its pods are restricted',
    async (place) => {
      const { sim, app, database } = platform.start(place);
      database({ passwordRotation: 1, existingSecret: 'login' });
      const xrs = [
        app({ ...EVERYTHING, dataServiceRef: 'db' }, `9.${'a'.repeat(61)}`),
        app({ worker: true, healthPath: '/', autoscaling: { maxReplicas: 2 } }, 'worker'),
      ];
      const accepted = new Map<string, string[]>();
      for (let pass = 0; !xrs.every((xr) => xr.ready); pass++) {
        expect(pass).toBeLessThan(50);
        await sim.step({ healthy: true });
        for (const manifest of sim.xrs.flatMap((xr) => [...xr._lastPass!.desired!.values()].map(asSent))) {
          const text = JSON.stringify(manifest);
          if (!accepted.has(text)) accepted.set(text, await accept(manifest));
        }
      }
      const expected = ['CronJob', 'Job', 'PersistentVolumeClaim', 'PodDisruptionBudget', 'ServiceAccount', hostKind];
      expect([...accepted.values()].flat()).toEqual(
        expect.arrayContaining(hostKind === 'Ingress' ? [...expected, 'Certificate'] : expected),
      );
    },
  );
});

test('a running Deployment can be given a persistent volume, and have it taken away', async () => {
  const { app, settle } = platforms.Ingress.start('local');
  const xr = app();
  const surges: unknown[] = [];
  for (const storage of [null, EVERYTHING.storage, null]) {
    xr.patch({ spec: { storage } });
    await settle();
    const desired = asSent(xr._lastPass.desired.get('deployment'));
    surges.push((await cluster.client.apply(desired)).spec.strategy.rollingUpdate.maxSurge);
  }
  expect(surges).toEqual(['25%', 0, '25%']);
});
