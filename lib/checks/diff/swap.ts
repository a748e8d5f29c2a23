import { compositionKind, isProviderObject } from '../../kubernetes/crossplane-kinds';
import { contentOf, controllerOf, type KubeObject, type Manifest, matchesLabels } from '../../kubernetes/manifest';
import { equal, type Fields, isMapping, merge } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import { prune } from '../../schema/admission';
import { attempt } from '../../simulator/reconcile-error';
import { choosing } from '../../testing/choosing';
import { keepingOrigins } from '../../testing/input';
import type { CompositionEntry, Inventory } from '../inventory';
import { appliedXr, type Subject } from '../trials/subjects';
import type { Trial } from '../trials/trial';
import type { Sides } from './sides';

const STORAGE = 'storage';

/** The merge patch that turns one value into another. */
function patchFrom(from: Fields, to: Fields): Fields {
  const keys = Object.keys({ ...from, ...to }).filter((key) => !equal(from[key], to[key]));
  return Object.fromEntries(
    keys.map((key) => {
      const [old, now] = [from[key], to[key]];
      return [key, isMapping(old) && isMapping(now) ? patchFrom(old, now) : (now ?? null)];
    }),
  );
}

/** An XR without the fields that the new side's XRD does not declare. */
export function prunedFor<T extends Manifest>({ kinds }: Inventory, xr: T): T {
  const { xrd, schemas } = kinds.get(xr) ?? {};
  const schema = xrd && schemas?.get(xrd.apiVersion);
  return schema ? { ...xr, spec: prune(schema, xr).object.spec } : xr;
}

/**
 * An XR as it is applied on the new side. A sample takes the new revision whatever its XRD's defaults say, since every
 * XR does in the end. So does an XR that had to be moved to the old one.
 */
export function xrForNewSide(old: Subject, next: Subject): Manifest {
  const { composition, source } = next;
  const [xr, { definition }] = [appliedXr(next), next.xrd];
  const { compositionRevisionSelector: channel = old.xrd.definition.spec.defaultCompositionRevisionSelector } =
    definition.machineryOf(xr as KubeObject);
  if (source && matchesLabels(old.composition.source.manifest as KubeObject, channel?.matchLabels ?? {})) {
    return merge(xr, definition.place({ compositionRef: { name: composition.name } })) as Manifest;
  }
  const moved = choosing(xr, definition, composition.source.manifest);
  return source ? moved : (merge(moved, definition.place({ compositionUpdatePolicy: 'Automatic' })) as Manifest);
}

/** What a trial has brought in for look-ups. */
export function lookedUpIn({ sim, xr }: Trial): KubeObject[] {
  return [...sim._server.index.objects.values()].filter(
    (object) =>
      !controllerOf(object) &&
      object.metadata.uid !== xr._object.metadata.uid &&
      !/^Composit|^CustomResourceDefinition$/.test(object.kind) &&
      !object.apiVersion.startsWith('pkg.crossplane.io/'),
  );
}

function refusalOf(action: () => unknown): string | undefined {
  try {
    return attempt(action)?.message;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

/** Updates, adds and removes what the XR looks up. */
function swapLookedUp(trial: Trial, fresh: Trial | undefined, { before, after, olds, news }: Sides): void {
  const { sim } = trial;
  const handle = (object: KubeObject) => sim.get(object, object.metadata.name, object.metadata.namespace);
  for (const object of lookedUpIn(trial)) {
    const id = before.identityOf(object);
    const now = news.get(id)?.manifest;
    // A refusal is reported where that manifest is compared.
    if (now) refusalOf(() => sim.apply(merge(now, { metadata: { namespace: object.metadata.namespace } }) as Manifest));
    else if (olds.has(id)) refusalOf(() => handle(object).delete());
  }
  // Nothing shows that a Secret which a step newly names as its credentials exists, and without it no pass runs.
  const unproven = [...(fresh?.madeUp.credentials.values() ?? [])].map((secret) => after.identityOf(secret));
  for (const object of fresh ? lookedUpIn(fresh) : []) {
    const id = after.identityOf(object);
    if (handle(object).exists || (olds.has(id) && !news.has(id)) || unproven.includes(id)) continue;
    const runs = sim._server.kinds.get(object)?.xrd !== undefined || isProviderObject(object);
    refusalOf(() => sim.apply({ ...contentOf(object), ...(!runs && { status: object.status }) }));
  }
}

/**
 * Does to a settled trial what merging the pull request does to a cluster, and lets it settle again.
 *
 * @param xr - The XR's new manifest.
 * @param fresh - A trial of it on the new side alone, which tells what the new composition looks up.
 * @returns Why the API server refuses the XR, if it does.
 */
export async function swap(
  trial: Trial,
  next: { readonly composition: CompositionEntry; readonly xr: Manifest; readonly fresh: Trial | undefined },
  sides: Sides,
): Promise<string | undefined> {
  const { sim } = trial;
  const { _server: server, _plane: plane } = sim;
  // An API server prunes and defaults a stored XR as it reads it. The simulator does so on a write, and it lets go
  // of a defaulted field only if some manager has owned it.
  const stored = plane.xrs().map((xr) => [xr, prunedFor(sides.after, xr as Manifest) as KubeObject] as const);
  for (const [xr, pruned] of stored) attempt(() => server.patch(xr, STORAGE, patchFrom(pruned, xr)));
  sim.apply(keepingOrigins(sides.definitionsOf(next.composition)));
  for (const composition of server.index.ofKind(compositionKind)) {
    if (!sides.news.has(sides.before.identityOf(composition))) plane.compositions.remove(composition.metadata.name);
  }
  for (const [xr, pruned] of stored) {
    const apiVersion = sides.after.xrdOf(xr)?.type.apiVersion ?? xr.apiVersion;
    attempt(() => server.patch(xr, STORAGE, patchFrom(xr, { ...pruned, apiVersion })));
  }

  swapLookedUp(trial, next.fresh, sides);
  const refusal = refusalOf(() => sim.apply(next.xr));
  await trial.runOn();
  return refusal;
}
