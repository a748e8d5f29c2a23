import { join } from 'node:path';
import { freePort, installCrd, isListening, kinds, readManifests, ref } from '../../cluster/servers';
import { upstreamProgram, upstreamSource } from './inputs';
import type { Stack } from './stack';
import type { Tool } from './tool';

const namespace = 'argocd';
const apiVersion = 'argoproj.io/v1alpha1';
const application = ref({ apiVersion, kind: 'Application' }, 'crossplane-platform', namespace);

/** Argo CD's controller and repository server, as processes beside the hub, with the settings of its core install. */
export async function startArgoCd({ hub, sandbox, env }: Stack): Promise<Tool> {
  const { client, kubectl } = hub;
  await client.namespace(namespace);
  for (const manifest of readManifests(upstreamSource('argo-cd/manifests/core-install.yaml'))) {
    if (manifest.kind === 'CustomResourceDefinition') await installCrd(client, manifest);
    if (manifest.kind === 'ConfigMap')
      await client.apply({ ...manifest, metadata: { ...manifest.metadata, namespace } });
  }
  // Its API server, which does not run here, would make these two.
  await client.apply({
    ...ref(kinds.Secret, 'argocd-secret', namespace),
    stringData: { 'server.secretkey': 'unused' },
  });
  await client.apply({
    ...ref({ apiVersion, kind: 'AppProject' }, 'default', namespace),
    spec: {
      sourceRepos: ['*'],
      destinations: [{ server: '*', namespace: '*' }],
      clusterResourceWhitelist: [{ group: '*', kind: '*' }],
    },
  });

  const [redis, repository, metrics] = [await freePort(), await freePort(), await freePort()];
  await sandbox.start({
    name: 'redis-server',
    args: ['--port', String(redis), '--save', ''],
    ready: () => isListening(redis),
  });
  const KUBECONFIG = sandbox.write(
    'argo-cd-kubeconfig',
    client.kubeconfig().replace('user: test', `user: test\n      namespace: ${namespace}`),
  );
  const start = (name: string, port: number, args: string[]) =>
    sandbox.start({
      name,
      command: upstreamProgram('argocd'),
      args: [...args, `--redis=127.0.0.1:${redis}`],
      env: {
        ...env,
        KUBECONFIG,
        // Its image has the scripts of this folder on PATH.
        PATH: `${process.env.PATH}:${upstreamSource('argo-cd/hack')}`,
        ARGOCD_BINARY_NAME: name,
        ARGOCD_FAKE_IN_CLUSTER: 'true',
        ARGOCD_GPG_ENABLED: 'false',
      },
      ready: () => isListening(port),
    });
  await start('argocd-repo-server', repository, [`--port=${repository}`, `--metrics-port=${await freePort()}`]);
  // The last flag only copies each resource's health from Redis to the Application, where a test can read it.
  await start('argocd-application-controller', metrics, [
    `--repo-server=127.0.0.1:${repository}`,
    `--metrics-port=${metrics}`,
    '--persist-resource-health',
  ]);

  const refresh = () =>
    client.patch(application, { metadata: { annotations: { 'argocd.argoproj.io/refresh': 'normal' } } });
  return {
    async configure(dist) {
      await kubectl(
        '-n',
        namespace,
        'patch',
        'configmap',
        'argocd-cm',
        '--patch-file',
        join(dist, 'argo-cd/argocd-cm.patch'),
      );
      await kubectl('apply', '-f', join(dist, 'argo-cd/application.yaml'));
    },
    async fetch(revision) {
      if ((await client.get(application)).status?.sync?.revision === revision) return true;
      await refresh();
      return false;
    },
    async requireHealthy(revision) {
      const { status, operation } = await client.get(application);
      const { sync, health, operationState, conditions } = status;
      if (!operation && sync.revision === revision && sync.status === 'Synced' && health.status === 'Healthy') return;
      const behind = status.resources
        ?.filter((one) => one.status !== 'Synced')
        .map(({ kind, name }) => `${kind} ${name}`);
      throw new Error(
        JSON.stringify({ sync: sync.status, behind, health, operation: operationState?.message, conditions }),
      );
    },
    async failures() {
      const { status } = await client.get(application);
      // Health that depends on the clock is worked out again only at a refresh, which otherwise takes up to three minutes.
      if (status.health.status !== 'Degraded') return refresh().then(() => []);
      return status.resources
        .filter(({ health }) => health?.status === 'Degraded')
        .map(({ kind, name, health }) => `${kind} ${name}: ${health.message}`);
    },
  };
}
