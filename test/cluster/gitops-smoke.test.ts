import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Duration, Testing } from 'cdk8s';
import { SmokeTest } from '../../lib/gitops';
import { xr, xrd } from '../gitops/platform';
import { type Cluster, installCrds, installXrd, kinds, ref, type Resource, run, startCluster } from './servers';

let cluster: Cluster;
let job: Resource;
let env: Record<string, string>;
const store = ref({ apiVersion: 'example.org/v1', kind: 'Store' }, 'orders', 'shop');
const secret = ref(kinds.Secret, 'orders-credentials', 'shop');
const condition = (type: string, status: string, observedGeneration?: number) => ({
  ...{ type, status, observedGeneration },
  ...{ reason: 'Why', lastTransitionTime: '2026-01-01T00:00:00Z' },
});
const green = [condition('Synced', 'True', 1), condition('Ready', 'True', 1)];
const report = (conditions: object[], target = 'local') =>
  cluster.client.patchStatus(store, { conditions, secretName: secret.metadata.name, target });

/** Runs the Job's own command, with its own account's token. */
const smoke = (more = {}) =>
  run([process.execPath, ...job.spec.template.spec.containers[0].command.slice(1)], { env: { ...env, ...more } });

beforeAll(async () => {
  const { client } = (cluster = await startCluster());
  const chart = Testing.chart();
  await installXrd(client, xrd(chart, 'Store', ['secretName', 'target']).toJson() as Resource);
  await installCrds(client, 'provider-kubernetes', /^kubernetes\.m\..*_objects/);
  await client.namespace('shop');
  await client.apply({
    ...kinds.Namespace,
    metadata: { name: 'crossplane-system', labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
  });
  xr(chart, 'Store', 'orders', 'shop');
  new SmokeTest(chart, 'smoke', { timeout: Duration.seconds(0) });
  const manifests = Testing.synth(chart).filter(({ kind }) => kind !== 'CompositeResourceDefinition');
  for (const manifest of manifests) await client.apply(manifest);

  job = manifests.find(({ kind }) => kind === 'Job');
  const { url, ca, token } = (
    await client.asServiceAccount(job.spec.template.spec.serviceAccountName, 'crossplane-system')
  ).endpoint;
  const mount = (name: string, text: string) => {
    const path = join((chart.node.root as any).outdir, name);
    writeFileSync(path, text);
    return path;
  };
  env = {
    ...Object.fromEntries(job.spec.template.spec.containers[0].env.map(({ name, value }: any) => [name, value])),
    TOKEN_FILE: mount('token', token),
    NODE_EXTRA_CA_CERTS: mount('ca.crt', ca),
    KUBERNETES_SERVICE_HOST: new URL(url).hostname,
    KUBERNETES_SERVICE_PORT: new URL(url).port,
  };
});
afterAll(() => cluster?.stop());

test('its pod meets the restricted standard', async () => {
  const pod = await cluster.client.dryRun({
    ...ref(kinds.Pod, 'smoke', 'crossplane-system'),
    spec: job.spec.template.spec,
  });
  expect(pod.kind).toBe('Pod');
});

test.each([
  ['fresh', [], 'has no Synced condition'],
  ['failed', [condition('Synced', 'False', 1), condition('Ready', 'True', 1)], 'is not Synced'],
  [
    'Ready for an older spec',
    [condition('Synced', 'True', 1), condition('Ready', 'True', 0)],
    'has no Ready condition for its current generation',
  ],
  ['without its Secret', green, 'secrets "orders-credentials" not found'],
])('an XR that is %s fails', async (_what, conditions, message) => {
  await report(conditions);
  await expect(smoke()).rejects.toThrow(message);
});

test('it waits for a local Secret to be filled, and prints none of it', async () => {
  await report(green);
  await cluster.client.apply({ ...secret, data: { password: '' } });
  await expect(smoke()).rejects.toThrow('is empty');
  const waiting = smoke({ TIMEOUT_SECONDS: '60' });
  await cluster.client.apply({ ...secret, data: { password: btoa('hunter2') } });
  expect(await waiting).toBe('ok Store shop/orders: ready, and Secret orders-credentials has password');
});

test('when told to await Ready, its time counts from then', async () => {
  await report([]);
  const waiting = smoke({ AWAIT_READY: 'true', TIMEOUT_SECONDS: '0' });
  await new Promise((resolve) => setTimeout(resolve, 3000));
  await report(green);
  expect(await waiting).toContain('ok Store shop/orders');
});

test('a remote Secret is judged by its Object, never by a local one of the same name', async () => {
  await report(green, 'edge');
  await expect(smoke()).rejects.toThrow('it is on edge, and no Object observes it');
  const object = await cluster.client.apply({
    ...ref({ apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'Object' }, 'secret', 'shop'),
    spec: { providerConfigRef: { kind: 'ClusterProviderConfig', name: 'edge' }, forProvider: { manifest: secret } },
  });
  const status = (synced: string) => ({
    atProvider: { manifest: secret },
    conditions: [condition('Synced', synced, 1), condition('Ready', 'True')],
  });
  await cluster.client.patchStatus(object, status('False'));
  await expect(smoke()).rejects.toThrow('Object secret is not Synced');
  await cluster.client.patchStatus(object, status('True'));
  expect(await smoke()).toContain("was on edge at the provider's last poll");
});
