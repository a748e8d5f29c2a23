import type { App } from 'cdk8s';
import { Simulator } from 'cdk8s-crossplane/testing';
import { argoCd } from '../../examples/argo-cd/main';
import { awsAccess } from '../../examples/aws-access/main';
import { canary } from '../../examples/canary/main';
import { gcpAccess } from '../../examples/gcp-access/main';
import { kcl } from '../../examples/kcl/main';
import { pipelineSteps } from '../../examples/pipeline-steps/main';
import { asSent } from './rendered';
import { type Cluster, installCrd, installCrds, installXrd, ref, releaseCrds, startCluster } from './servers';

let cluster: Cluster;
const manifestsOf = (app: App) => app.charts.flatMap((chart) => chart.toJson());
const examples = { argoCd, awsAccess, canary, gcpAccess, kcl, pipelineSteps };

beforeAll(async () => {
  cluster = await startCluster();
  const { client } = cluster;
  await client.namespace('crossplane-system');
  await client.namespace('argocd');
  await installCrds(client, 'argo-cd');
  await installCrds(
    client,
    'crossplane',
    /compositions|compositeresourcedef|environmentconfigs|activation|_functions|_providers|runtimeconfigs/,
  );
  await installCrds(client, 'provider-upjet-aws', /clusterproviderconfigs|podidentity|_roles|_buckets/);
  await installCrds(client, 'provider-upjet-gcp', /clusterproviderconfigs|projectiam|storage/);
  for (const build of Object.values(examples)) {
    for (const xrd of manifestsOf(build()).filter(({ kind }) => kind === 'CompositeResourceDefinition'))
      await installXrd(client, xrd);
  }
});
afterAll(() => cluster?.stop());

test.each(Object.entries(examples))('everything that %s writes is accepted, and loses nothing', async (_, build) => {
  for (const manifest of manifestsOf(build())) expect(await cluster.client.dryRun(manifest)).toMatchObject(manifest);
});

test.each([
  [awsAccess, ['Bucket', 'PodIdentityAssociation', 'Role', 'ServiceAccount', 'ConfigMap', 'Deployment', 'Service']],
  [gcpAccess, ['ProjectIAMMember']],
])('what %p composes is accepted, and loses nothing', async (build, kinds) => {
  const annotations = { 'iam.gke.io/gcp-service-account': 'orders@shop-prod.iam.gserviceaccount.com' };
  const account = {
    apiVersion: 'v1',
    kind: 'ServiceAccount',
    metadata: { name: 'orders', namespace: 'default', annotations },
  };
  const sim = new Simulator([build(), account]);
  await sim.settle({ healthy: true });
  const [xr] = sim.xrs;
  const composed = xr.keys.map((key) => xr.resource(key).manifest);
  expect(composed.map(({ kind }) => kind).sort()).toEqual(kinds.sort());
  for (const manifest of composed.map(asSent)) {
    // The server leaves out a ConfigMap's empty data.
    expect({ data: {}, ...(await cluster.client.dryRun(manifest)) }).toMatchObject(manifest);
  }
});

test.each([
  [
    'Workload',
    { image: 'app:1', aws: [{ actions: ['iam:CreateUser'], resources: ['*'] }] },
    /should match.*route53\|sqs/,
  ],
  ['Workload', { image: 'app:1', aws: [{ actions: ['*'], resources: ['*'] }] }, /should match/],
  ['ProjectGrant', { serviceAccount: 'a', roles: ['roles/owner'] }, /Unsupported value.*roles\/owner/],
])('a %s that asks for more than the allow-list is refused at admission', async (kind, spec, message) => {
  const xr = ref({ apiVersion: 'platform.example.org/v1alpha1', kind }, 'greedy', 'default');
  await expect(cluster.client.dryRun({ ...xr, spec })).rejects.toThrow(message);
});

test("each step's input fits its function's own CRD", async () => {
  const { client } = cluster;
  for (const name of [
    'environment-configs',
    'extra-resources',
    'go-templating',
    'kcl',
    'patch-and-transform',
  ] as const) {
    for (const crd of await releaseCrds(`function-${name}`)) await installCrd(client, crd);
  }
  const inputs = [...manifestsOf(kcl()), ...manifestsOf(pipelineSteps())]
    .flatMap(({ spec }) => spec?.pipeline ?? [])
    .flatMap(({ input }) => input ?? []);
  expect(new Set(inputs.map(({ apiVersion }) => apiVersion)).size).toBe(5);
  for (const input of inputs) {
    expect(await client.dryRun({ ...input, metadata: { name: 'input', namespace: 'default' } })).toMatchObject(input);
  }
});
