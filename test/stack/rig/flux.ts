import { mkdirSync } from 'node:fs';
import {
  conditionOf,
  freePort,
  installCrd,
  installCrds,
  isListening,
  readManifests,
  ref,
  type Resource,
  run,
} from '../../cluster/servers';
import { upstreamProgram, upstreamSource } from './inputs';
import { REPOSITORY_URL } from './repository';
import type { Stack } from './stack';
import type { Tool } from './tool';

const namespace = 'flux-system';
const Kustomization = { apiVersion: 'kustomize.toolkit.fluxcd.io/v1', kind: 'Kustomization' };
const HelmRelease = { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease' };
const HelmRepository = { apiVersion: 'source.toolkit.fluxcd.io/v1', kind: 'HelmRepository' };
const source = ref({ apiVersion: 'source.toolkit.fluxcd.io/v1', kind: 'GitRepository' }, namespace, namespace);

/** Flux's source and kustomize controllers, as processes beside the hub, with what `flux bootstrap` would make. */
export async function startFlux(stack: Stack): Promise<Tool> {
  const { hub, sandbox, env } = stack;
  const { client } = hub;
  await client.namespace(namespace);
  await installCrds(client, 'helm-controller');
  const storage = `127.0.0.1:${await freePort()}`;
  mkdirSync(sandbox.path('artifacts'));
  const controllers = {
    'source-controller': [
      `--storage-path=${sandbox.path('artifacts')}`,
      `--storage-addr=${storage}`,
      `--storage-adv-addr=${storage}`,
    ],
    'kustomize-controller': [],
  };
  for (const [name, args] of Object.entries(controllers)) {
    for (const crd of readManifests(upstreamSource(`${name}/config/crd/bases`))) await installCrd(client, crd);
    const port = await freePort();
    await sandbox.start({
      name,
      command: upstreamProgram(name),
      args: [...args, '--metrics-addr=0', `--health-addr=127.0.0.1:${port}`],
      env: { ...env, RUNTIME_NAMESPACE: namespace },
      ready: () => isListening(port),
    });
  }
  await standInForHelmController(stack);

  const shown = async () =>
    (await client.list(Kustomization)).map((one) => ({
      ...one.status,
      name: one.metadata.name,
      ready: conditionOf(one, 'Ready'),
    }));
  return {
    async configure() {
      await client.apply({ ...source, spec: { url: REPOSITORY_URL, ref: { branch: 'main' }, interval: '1m' } });
      await client.apply({
        ...ref(Kustomization, namespace, namespace),
        spec: { sourceRef: { kind: source.kind, name: namespace }, path: './dist', interval: '10m', prune: true },
      });
    },
    async fetch(revision) {
      const annotations = { 'reconcile.fluxcd.io/requestedAt': revision };
      return (await client.patch(source, { metadata: { annotations } })).status?.artifact?.revision.endsWith(revision);
    },
    async requireHealthy(revision) {
      const behind = (await shown()).filter(
        (one) => one.ready?.status !== 'True' || !one.lastAppliedRevision.endsWith(revision),
      );
      if (behind.length > 0) throw new Error(behind.map(({ name, ready }) => `${name}: ${ready?.message}`).join('\n'));
    },
    failures: async () =>
      (await shown())
        .filter(({ ready }) => ready?.reason.endsWith('Failed'))
        .map(({ name, ready }) => `${name}: ${ready.message}`),
  };
}

/** Helm installs each HelmRelease, with its chart and values, and the release is then marked Ready. */
async function standInForHelmController({ hub: { client }, sandbox, env }: Stack): Promise<void> {
  const seen = new Set<string>();
  async function install(release: Resource) {
    const { chart, releaseName, targetNamespace, values } = release.spec;
    const repository = await client.waitFor(ref(HelmRepository, chart.spec.sourceRef.name, namespace));
    await run(
      [
        ...['helm', 'upgrade', '--install', releaseName, chart.spec.chart, '--repo', repository.spec.url],
        ...['--version', chart.spec.version, '--namespace', targetNamespace, '--create-namespace', '--wait'],
        ...['--values', sandbox.write('values.json', JSON.stringify(values))],
      ],
      { env, timeout: 300_000 },
    );
  }
  const report = (release: Resource, ready: boolean, message: string) => {
    const condition = {
      type: 'Ready',
      status: ready ? 'True' : 'False',
      reason: 'Helm',
      message,
      lastTransitionTime: new Date(),
    };
    return client.patchStatus(release, { observedGeneration: release.metadata.generation, conditions: [condition] });
  };
  await client.watch(HelmRelease, {}, (release) => {
    const version = `${release.metadata.uid} ${release.metadata.generation}`;
    if (seen.has(version)) return;
    seen.add(version);
    void install(release).then(
      () => report(release, true, 'Installed'),
      (error) => report(release, false, error.message),
    );
  });
}
