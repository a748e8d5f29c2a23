import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Testing } from 'cdk8s';
import { AwsProviders, AzureProviders, GcpProviders } from '../../lib/crossplane';
import { CrossplaneInstall, type GitOpsProps } from '../../lib/gitops';
import { ProviderConfigTarget } from '../../lib/remote/provider-config-target';
import { platform, warnings } from '../gitops/platform';
import { applyStages, bootstrap, bringCrds, parse } from './gitops-stand-ins';
import {
  type Cluster,
  eventually,
  installCrds,
  readManifests,
  requirePrograms,
  type Resource,
  run,
  startCluster,
} from './servers';

warnings();
beforeAll(() => requirePrograms('kubectl'));

function synth(props: GitOpsProps): string {
  const { app } = platform(props);
  app.synth();
  return app.outdir;
}

describe('on an empty cluster', () => {
  let cluster: Cluster;
  beforeAll(async () => bootstrap((cluster = await startCluster()).client));
  afterAll(() => cluster?.stop());

  test("Flux's stages apply in order, and those that need CRDs fail if applied early", async () => {
    const outdir = synth({ tool: 'flux' });
    for (const entry of readManifests(join(outdir, 'flux'))) await cluster.client.apply(entry);
    expect(await applyStages(cluster, join(outdir, 'control-plane'))).toEqual(['2-packages', '3-definitions']);
  });

  test("Argo CD's output is accepted", async () => {
    const outdir = synth({ tool: 'argo-cd', repoUrl: 'https://git.example.org/platform.git' });
    await cluster.client.delete(
      {
        apiVersion: 'batch/v1',
        kind: 'Job',
        metadata: { name: 'crossplane-smoke-test', namespace: 'crossplane-system' },
      },
      { propagationPolicy: 'Background' },
    );
    const manifests = [...readManifests(join(outdir, 'argo-cd')), ...readManifests(join(outdir, 'control-plane'))];
    expect(manifests.filter(({ kind }) => kind === 'Application')).toHaveLength(2);
    for (const manifest of manifests) await cluster.client.dryRun(manifest);

    const config = await cluster.client.apply({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'argocd-cm', namespace: 'argocd' },
      data: { url: 'kept' },
    });
    const patch = [
      'patch',
      'configmap',
      'argocd-cm',
      '-n',
      'argocd',
      '--patch-file',
      join(outdir, 'argo-cd/argocd-cm.patch'),
    ];
    await run(['kubectl', '--kubeconfig', cluster.kubeconfigFile, ...patch], { env: { HOME: outdir } });
    expect(Object.keys((await cluster.client.get(config)).data)).toEqual(
      expect.arrayContaining(['url', 'resource.customizations.health.example.org_Store']),
    );
  });

  test('every family, identity and install is accepted', async () => {
    for (const cloud of ['gcp', 'azure'] as const)
      await installCrds(cluster.client, `provider-upjet-${cloud}`, /_clusterproviderconfigs/);
    const chart = Testing.chart();
    const credentials = { secretName: 'cloud' };
    const id = '00000000-0000-0000-0000-000000000000';
    new AwsProviders(chart, 'aws').addConfig('b', {
      credentials,
      assumeRole: { arn: 'arn:aws:iam::123456789012:role/b', externalId: 'x' },
    });
    new GcpProviders(chart, 'gcp', { projectId: 'a' }).addConfig('b', { projectId: 'b', credentials });
    new AzureProviders(chart, 'azure', { subscriptionId: id, tenantId: id, clientId: id }).addConfig('b', {
      credentials,
    });
    new CrossplaneInstall(chart, 'install', {
      tool: 'flux',
      valuesFrom: { secretName: 'values' },
      values: { resourcesCrossplane: { limits: null } },
    });
    new ProviderConfigTarget(chart, 'here', {
      inCluster: true,
      configNamespace: 'shop',
      account: { namespaces: ['shop'] },
    });
    const identities = [
      { type: 'AWSWebIdentityCredentials' },
      { type: 'GoogleApplicationCredentials' },
      { type: 'AzureServicePrincipalCredentials', credentials },
      { type: 'AzureWorkloadIdentityCredentials', credentials },
      { type: 'UpboundTokens', credentials },
    ] as const;
    for (const [index, identity] of identities.entries()) {
      new ProviderConfigTarget(chart, `far-${index}`, { kubeconfig: credentials, identity, account: false });
    }
    const stored = await Promise.all(Testing.synth(chart).map((manifest) => cluster.client.dryRun(manifest)));
    expect(stored.filter(({ kind }) => kind.endsWith('ProviderConfig'))).toHaveLength(12);
  });
});

test("kubectl's script applies the stages to an empty cluster, and waits for each", async () => {
  const { app, chart } = platform({ tool: 'kubectl' });
  new CrossplaneInstall(chart, 'install', { tool: 'flux' });
  app.synth();
  const cluster = await startCluster();
  try {
    const { client, kubeconfigFile } = cluster;
    await bootstrap(client);
    const script = run(['sh', join(app.outdir, 'kubectl/apply.sh'), '--kubeconfig', kubeconfigFile], {
      env: { HOME: app.outdir },
      timeout: 280_000,
    });
    let outcome: unknown;
    script.then(
      () => (outcome = 'done'),
      (error) => (outcome = error),
    );

    const reconcile = async (manifest: Resource, types: string[]) => {
      const live = await eventually(
        `${manifest.kind} to be applied`,
        async () => outcome ?? (await client.get(manifest)),
      );
      expect(outcome).toBeUndefined();
      await bringCrds(client, manifest);
      const now = new Date().toISOString().replace(/\.\d+/, '');
      const conditions = types.map((type) => ({
        type,
        status: 'True',
        reason: 'Test',
        message: '',
        lastTransitionTime: now,
      }));
      const observedGeneration = (live as Resource).metadata.generation;
      await client.patchStatus(
        manifest,
        manifest.kind === 'Job'
          ? { conditions, startTime: now, completionTime: now }
          : { conditions: conditions.map((condition) => ({ ...condition, observedGeneration })) },
      );
    };
    const reports: Record<string, string[]> = {
      HelmRelease: ['Ready'],
      Function: ['Installed', 'Healthy'],
      Provider: ['Installed', 'Healthy'],
      ManagedResourceActivationPolicy: ['Healthy'],
      CompositeResourceDefinition: ['Established'],
      Bucket: ['Synced', 'Ready'],
      Store: ['Synced', 'Ready'],
      Job: ['SuccessCriteriaMet', 'Complete'],
    };
    for (const manifest of readManifests(join(app.outdir, 'control-plane'))) {
      if (reports[manifest.kind]) await reconcile(manifest, reports[manifest.kind]!);
    }
    expect(await script).toContain('job.batch/crossplane-smoke-test condition met');
  } finally {
    await cluster.stop();
  }
});

test("a kustomization of the outdir, as Flux generates it, holds nothing of a target's", async () => {
  const outdir = Testing.app().outdir;
  mkdirSync(join(outdir, 'dist'));
  platform({ tool: 'flux' }, Testing.app({ outdir: join(outdir, 'dist') })).app.synth();
  // Flux lists each *.yaml, and each folder that has a kustomization in place of what is in it.
  writeFileSync(
    join(outdir, 'kustomization.yaml'),
    'resources: [dist/control-plane, dist/flux/1-core.yaml, dist/targets]',
  );
  expect(parse(await run(['kubectl', 'kustomize', outdir])).map(({ kind }) => kind)).toEqual(['Kustomization']);

  const access = parse(readFileSync(join(outdir, 'dist/targets/edge/access.yml'), 'utf8'));
  const built = parse(await run(['kubectl', 'kustomize', join(outdir, 'dist/targets/edge')]));
  expect(built.map(({ kind }) => kind).sort()).toEqual(access.map(({ kind }) => kind).sort());
});
