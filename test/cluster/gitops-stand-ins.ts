import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml } from '../../lib/manifests/yaml';
import type { ReleaseName } from '../../scripts/crd-sources';
import { type Client, type Cluster, installCrd, installCrds, installXrd, kinds, type Resource, run } from './servers';

export const parse = (text: string): Resource[] => parseYaml(text) as any[];

/** A cluster on which Flux and Argo CD have been bootstrapped, and nothing else. */
export async function bootstrap(client: Client): Promise<void> {
  await Promise.all(
    (['kustomize-controller', 'helm-controller', 'argo-cd'] as const).map((one) => installCrds(client, one)),
  );
  await Promise.all(['flux-system', 'argocd'].map((name) => client.namespace(name)));
  // source-controller's CRDs are not pinned, so a HelmRepository is taken unchecked.
  const openAPIV3Schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  await installCrd(client, {
    ...kinds.CustomResourceDefinition,
    metadata: { name: 'helmrepositories.source.toolkit.fluxcd.io' },
    spec: {
      group: 'source.toolkit.fluxcd.io',
      scope: 'Namespaced',
      names: { kind: 'HelmRepository', plural: 'helmrepositories' },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  });
}

/** Does what a controller would for the next stage's sake: it brings the real CRDs that the object stands for. */
export async function bringCrds(client: Client, object: Resource): Promise<void> {
  if (object.kind === 'HelmRelease' || object.kind === 'Application') {
    await client.namespace(object.spec.targetNamespace ?? object.spec.destination.namespace);
    await installCrds(client, 'crossplane');
  }
  if (object.kind === 'CompositeResourceDefinition') await installXrd(client, object);
  if (object.kind !== 'Provider') return;
  const [, cloud, service] = /provider-(?:family-)?(aws|gcp|azure)(?:-(\w+))?:/.exec(object.spec.package) ?? [];
  if (!cloud) await installCrds(client, 'provider-kubernetes', /^kubernetes\.m\./);
  else await installCrds(client, `provider-upjet-${cloud}` as ReleaseName, new RegExp(`^${service ?? cloud}\\.`));
}

/**
 * Applies the stages under a Flux output's control-plane/ as Flux does: built by kustomize, and dry-run as a whole
 * before anything is applied. Gives the stages that could not have gone with the one before them.
 */
export async function applyStages({ client }: Cluster, controlPlane: string): Promise<string[]> {
  const folders = readdirSync(controlPlane)
    .filter((name) => /^\d-/.test(name))
    .sort();
  const stages = await Promise.all(
    folders.map(async (name) => parse(await run(['kubectl', 'kustomize', join(controlPlane, name)]))),
  );
  const dryRun = (objects: Resource[]) => Promise.all(objects.map((object) => client.dryRun(object)));
  const dependent: string[] = [];
  for (const [index, objects] of stages.entries()) {
    await dryRun(objects);
    await dryRun(stages[index + 1] ?? []).catch(() => dependent.push(folders[index + 1]!));
    for (const object of objects) await client.apply(object);
    for (const object of objects) await bringCrds(client, object);
  }
  return dependent;
}
