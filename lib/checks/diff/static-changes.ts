import { leavesOf } from '../../kubernetes/field-path';
import { groupKind, type KubeObject, type Manifest } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import type { LoadedManifest } from '../../manifests/load';
import { at, listAt, mapAt, textAt } from '../fields';
import { type Inventory, nameOf } from '../inventory';
import { grantsOn } from '../rights';
import type { Secrets } from '../secrets';
import { type Placed, placedAsWritten } from '../trials/placed';
import { foreignStep } from '../trials/platform-for';
import { danglingLinks, withdrawnUsages } from './dangling';
import { breaking, PROVIDER_CONFIG, RBAC, RUNTIME_CONFIG, type ResourceFacts } from './edits/edit';
import { removalOf } from './removal';
import { resourceChanges } from './resource-changes';
import { rerun, runsToAnEnd } from './reruns';
import type { Draft, ResourceChange } from './result';
import { indexOf, neighboursOf, place, type Sides } from './sides';
import { xrdChanges } from './xrd-changes';

/** Kinds whose removal matters only through what uses them. */
const SETTINGS =
  /^(Composition\.apiextensions|(Function|DeploymentRuntimeConfig)\.pkg|(Cron|Watch)?Operation\.ops)\.crossplane\.io$|^Project\.(meta\.dev\.upbound|dev\.crossplane)\.io$/;
const GITOPS_NOTE = /^metadata\.annotations\[(kustomize\.toolkit\.fluxcd\.io\/|argocd\.argoproj\.io\/sync-options)/;

function factsAbout(
  { before, after, functions }: Sides,
  { manifest }: LoadedManifest,
  cluster: string | undefined,
): ResourceFacts {
  const { name } = manifest.metadata ?? {};
  if (groupKind(manifest) === 'Secret') {
    const configs = before.manifests.filter((one) => PROVIDER_CONFIG.test(groupKind(one.manifest)));
    const names = ([path, value]: [readonly unknown[], unknown]) =>
      /secretRef,name$/i.test(path.join()) && value === name;
    return { holdsCredentials: configs.some((config) => leavesOf(config.manifest.spec).some(names)) };
  }
  // What a pipeline needs is known only if it was run.
  if (!RBAC.test(groupKind(manifest)) || after.compositions.some((one) => foreignStep(one, functions))) return {};
  const roles = [grantsOn(before), grantsOn(before, '')].flatMap(({ grants }) =>
    grants.map(({ role }) => role.manifest),
  );
  const isBound = (role: Manifest) =>
    role.metadata?.name === at(manifest, 'roleRef.name') && listAt(manifest, 'subjects').length === 1;
  return { grantsKnownRights: cluster !== undefined || roles.some((role) => role === manifest || isBound(role)) };
}

/** What still names a Function or a runtime config that goes. */
function userOf(old: LoadedManifest, after: Inventory): string | undefined {
  const [kind, name] = [groupKind(old.manifest), nameOf(old)];
  const runs = ({ manifest }: LoadedManifest) =>
    [...listAt(manifest, 'spec.pipeline'), ...listAt(manifest, 'spec.operationTemplate.spec.pipeline')].some(
      (step) => at(step, 'functionRef.name') === name,
    );
  const user = RUNTIME_CONFIG.test(kind)
    ? after.packages.find((one) => one.kind !== 'Configuration' && one.runtimeConfigName === name)?.source
    : kind === 'Function.pkg.crossplane.io' && after.manifests.find(runs);
  return user ? `The ${user.manifest.kind.toLowerCase()} ${nameOf(user)}` : undefined;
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
  if (impact === 'safe' && runsToAnEnd(manifest)) return { ...change, ...rerun(manifest, 'manifest') };
  const cause = runsToAnEnd(manifest) ? ({ cause: 'manifest' } as const) : {};
  return { ...change, ...cause, type: 'replaced', impact, message: `It is deleted, and then created anew. ${message}` };
}

/** An ImageConfig acts on packages that exist, as soon as it does. */
function judgeArrival(change: ResourceChange, { manifest }: LoadedManifest): ResourceChange {
  const redirects = groupKind(manifest) === 'ImageConfig.pkg.crossplane.io' && at(manifest, 'spec.rewriteImage');
  if (change.type !== 'created' || !redirects) return change;
  return { ...change, ...breaking('package-replaced', 'The packages that it matches come from another place.') };
}

function judgeRemoval(
  change: ResourceChange,
  old: LoadedManifest,
  after: Inventory,
  facts: ResourceFacts,
): ResourceChange {
  const kind = groupKind(old.manifest);
  const breaks = (message: string): ResourceChange => ({ ...change, impact: 'breaking', message });
  const user = userOf(old, after);
  if (user) return breaks(`${user} still uses it.`);
  if (SETTINGS.test(kind) || facts.grantsKnownRights)
    return { ...change, impact: 'safe', message: 'It stores no data of its own.' };
  if (RBAC.test(kind)) return breaks('Whoever holds it loses its rights. Check that they no longer need them.');
  if (PROVIDER_CONFIG.test(kind)) return breaks('What uses it can no longer be updated or deleted.');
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
  sides: Sides,
  sourcesOf: (inventory: Inventory) => readonly LoadedManifest[],
  secrets: Secrets,
  cluster?: string,
): Generator<Draft> {
  const { before, after } = sides;
  const [olds, news] = [indexOf(before, sourcesOf(before)), indexOf(after, sourcesOf(after))];
  for (const id of new Set([...olds.keys(), ...news.keys()])) {
    const [old, now] = [olds.get(id), news.get(id)];
    if (equal(old?.manifest, now?.manifest) && !after.xrds.some((xrd) => xrd.source === now)) continue;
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
    // One side may spell out the namespace that the other leaves to the default.
    const namespace = now?.manifest.metadata?.namespace ?? old?.manifest.metadata?.namespace;
    const [from, to] = [old, now].map((one) => {
      const manifest = one && {
        ...one.manifest,
        metadata: { ...one.manifest.metadata, ...(namespace && { namespace }) },
      };
      return place(
        manifest && oldXrd && newXrd
          ? { ...manifest, apiVersion: source.manifest.apiVersion, spec: undefined }
          : manifest,
        cluster,
      );
    }) as [Placed[], Placed[]];
    const facts = old ? factsAbout(sides, old, cluster) : {};
    const changes = resourceChanges(from, to, () => !!now, { secrets, kinds: after.kinds, facts });
    for (const found of changes) {
      const judged =
        found.type === 'deleted' && old ? judgeRemoval(found, old, after, facts) : judgeArrival(found, source);
      const {
        key,
        detail = [],
        ...change
      } = found.type === 'refused' && isForced(source) ? replacement(found, source) : judged;
      // Our constructs guard what they emit against pruning and substitution. Only the loss of such a guard is reported.
      const fields = change.fields?.filter((field) => !GITOPS_NOTE.test(field.path) || field.before !== undefined);
      if (fields?.length === 0 && change.type === 'changed') continue;
      yield { ...change, fields, at: [cluster, sides.nameOf(source.manifest), ...detail], origin: source.origin };
    }
  }

  const [was, is] = [
    neighboursOf(before, [...olds.values()], cluster),
    neighboursOf(after, [...news.values()], cluster),
  ];
  for (const { key, ...change } of [...danglingLinks(was, is), ...withdrawnUsages(was, is)]) {
    const { manifest, origin } = (news.get(key) ?? olds.get(key)) as LoadedManifest;
    yield { ...change, at: [cluster, sides.nameOf(manifest)], origin };
  }
}
