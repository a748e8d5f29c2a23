import { compositionKind } from '../../kubernetes/crossplane-kinds';
import { groupKind, type KubeObject } from '../../kubernetes/manifest';
import type { LoadedManifest } from '../../manifests/load';
import { mapAt, textAt } from '../fields';
import { type Inventory, nameOf } from '../inventory';
import type { Secrets } from '../secrets';
import { type Placed, placedAsWritten } from '../trials/placed';
import { removalOf } from './removal';
import { resourceChanges } from './resource-changes';
import { rerun, runsToAnEnd } from './reruns';
import type { Draft, ResourceChange } from './result';
import { xrdChanges } from './xrd-changes';

/** Kinds whose removal matters only through what uses them, which is checked in its own way. */
const SETTINGS = /^(Composition|Function|DeploymentRuntimeConfig|(Cluster)?Role(Binding)?|(Cron|Watch)?Operation)$/;
const GITOPS_NOTE = /^metadata\.annotations\[(kustomize\.toolkit\.fluxcd\.io\/|argocd\.argoproj\.io\/sync-options)/;

/** Such as `Store/shop/orders`. */
export function pathOf({ kind, metadata }: LoadedManifest['manifest']): string {
  return [kind, metadata?.namespace, metadata?.name].filter(Boolean).join('/');
}

/** Manifests by what they name in a cluster. Where two name the same thing, the later wins, as in an apply. */
export function indexOf(inventory: Inventory, sources: readonly LoadedManifest[]): Map<string, LoadedManifest> {
  return new Map(sources.map((source) => [identityOf(inventory, source.manifest), source]));
}

export function identityOf({ kinds }: Inventory, manifest: LoadedManifest['manifest']): string {
  const { name, namespace = 'default', generateName } = manifest.metadata ?? {};
  return [groupKind(manifest), kinds.isNamespaced(manifest) === false ? '' : namespace, name ?? generateName].join('/');
}

function place(source: LoadedManifest | undefined, cluster: string | undefined): Placed[] {
  if (!source) return [];
  const { spec, ...rest } = { ...source.manifest, metadata: { name: '', ...source.manifest.metadata } } as KubeObject;
  // What a pipeline does shows in what it composes.
  const body = groupKind(rest) === compositionKind || spec === undefined ? rest : { ...rest, spec };
  return [{ target: cluster, ...placedAsWritten('', body) }];
}

function isPruned({ manifest }: LoadedManifest): boolean {
  const notes = mapAt(manifest, 'metadata.annotations');
  const argo = textAt(notes, ['argocd.argoproj.io/sync-options']) ?? '';
  return notes['kustomize.toolkit.fluxcd.io/prune'] !== 'disabled' && !argo.includes('Prune=false');
}

/** Whether the GitOps tool deletes and recreates it when an update is refused. */
function isForced({ manifest }: LoadedManifest): boolean {
  const notes = mapAt(manifest, 'metadata.annotations');
  const argo = textAt(notes, ['argocd.argoproj.io/sync-options']) ?? '';
  const isHook = 'argocd.argoproj.io/hook' in notes || 'helm.sh/hook' in notes;
  const flux = textAt(notes, ['kustomize.toolkit.fluxcd.io/force'])?.toLowerCase();
  return isHook || flux === 'enabled' || argo.includes('Force=true');
}

function replacement(change: ResourceChange, { manifest }: LoadedManifest): ResourceChange {
  const { impact, message } = removalOf(placedAsWritten('', manifest as KubeObject));
  return { ...change, type: 'replaced', impact, message: `It is deleted, and then created anew. ${message}` };
}

function judgeRemoval(change: ResourceChange, old: LoadedManifest, after: Inventory): ResourceChange {
  const { kind } = old.manifest;
  const user = after.compositions.find(({ steps }) => steps.some(({ functionName }) => functionName === nameOf(old)));
  if (kind === 'Function' && user) {
    return { ...change, impact: 'breaking', message: `The composition ${user.name} still uses it.` };
  }
  if (SETTINGS.test(kind)) return { ...change, impact: 'safe', message: 'It stores no data of its own.' };
  if (kind.endsWith('ProviderConfig')) {
    return { ...change, impact: 'breaking', message: 'What uses it can no longer be updated or deleted.' };
  }
  if (isPruned(old)) return change;
  return {
    ...change,
    message: `It is marked not to be pruned, so it stays until someone deletes it. ${change.message}`,
  };
}

/**
 * The changes to manifests that are applied as they are.
 *
 * @param cluster - The target that they are for, if not the control plane.
 */
export function* staticChanges(
  sides: { readonly before: Inventory; readonly after: Inventory },
  sourcesOf: (inventory: Inventory) => readonly LoadedManifest[],
  secrets: Secrets,
  cluster?: string,
): Generator<Draft> {
  const { before, after } = sides;
  const [olds, news] = [indexOf(before, sourcesOf(before)), indexOf(after, sourcesOf(after))];
  for (const id of new Set([...olds.keys(), ...news.keys()])) {
    const [old, now] = [olds.get(id), news.get(id)];
    const source = (now ?? old) as LoadedManifest;
    const [oldXrd, newXrd] = [before, after].map(({ xrds }) =>
      xrds.find((one) => one.source === old || one.source === now),
    );
    if (oldXrd && newXrd) {
      const only = (side: Inventory) => {
        const [first, second] = side.compositionsOf(oldXrd.type);
        return second ? undefined : first?.name;
      };
      yield* xrdChanges(oldXrd.source, newXrd.source, { before: only(before), after: only(after) });
    }
    const bare = (one: LoadedManifest | undefined) =>
      one && oldXrd && newXrd ? { ...one, manifest: { ...one.manifest, apiVersion: '', spec: undefined } } : one;
    const changes = resourceChanges(place(bare(old), cluster), place(bare(now), cluster), () => !!now, secrets);
    for (const found of changes) {
      const judged = found.type === 'deleted' && old ? judgeRemoval(found, old, after) : found;
      const { key, ...change } = found.type === 'refused' && isForced(source) ? replacement(found, source) : judged;
      // Our constructs guard what they emit against pruning and substitution. Only losing such a guard is news.
      const fields = change.fields?.filter((field) => !GITOPS_NOTE.test(field.path) || field.before !== undefined);
      if (fields?.length === 0) continue;
      const draft = { ...change, fields, at: [cluster, pathOf(source.manifest)], origin: source.origin };
      yield draft;
      if (draft.type === 'replaced' && runsToAnEnd(source.manifest))
        yield { ...draft, ...rerun(source.manifest, 'manifest') };
    }
  }
}
