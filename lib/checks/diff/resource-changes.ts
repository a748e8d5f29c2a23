import { policiesOf } from '../../kubernetes/management-policies';
import { describe, groupKind, referenceTo } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import { describePlaced, idOf, type Placed } from '../trials/placed';
import type { Verdict } from './edits/edit';
import { counterparts, onlyObserves } from './pairing';
import { removalOf } from './removal';
import { reruns, withRerun } from './reruns';
import { needsAcknowledgement, type ResourceChange } from './result';
import { type Context, updateOf } from './update';

const about = (placed: Placed) => ({ key: placed.key, subject: describePlaced(placed) });

/** The resources that are not among the others. One that was deleted and created under the same name is not. */
function notAmong(resources: readonly Placed[], others: readonly Placed[]): Placed[] {
  const identity = (placed: Placed) => `${idOf(placed)} ${placed.object.metadata.uid ?? ''}`;
  const known = new Set(others.map(identity));
  return resources.filter((placed) => !known.has(identity(placed)));
}

const KEEP_KEY =
  'To keep it, list the old key in its previousKeys, or leave the key as it is in a hand-written template.';

/** The resource of the same kind that comes under a new key as this one's key goes. Items of one loop do not count. */
function likelyRename(old: Placed, before: readonly Placed[], after: readonly Placed[]): Placed | undefined {
  const isAmong = (resources: readonly Placed[], { key }: Placed) =>
    resources.some((one) => one.key.split('/')[0] === key.split('/')[0]);
  if (isAmong(after, old)) return undefined;
  return after.find((one) => groupKind(one.object) === groupKind(old.object) && !isAmong(before, one));
}

/**
 * What becomes of some resources.
 *
 * @param remains - Whether a resource that is not among `after` is still there.
 */
export function* resourceChanges(
  before: readonly Placed[],
  after: readonly Placed[],
  remains: (placed: Placed) => boolean,
  context: Context,
): Generator<ResourceChange> {
  const successors = counterparts(before, after);
  const byKey = new Map(after.map((placed) => [placed.key, placed]));
  const allReruns = [...reruns(notAmong(before, after), notAmong(after, before), context.secrets)];
  const unlistedReruns = new Set(allReruns);
  const created = new Set(after);
  for (const { now } of allReruns) created.delete(now);

  function lossOf(old: Placed, now: Placed | undefined): Verdict {
    const removal = removalOf(old);
    if (now && removal.type === 'deleted') {
      created.delete(now);
      const effect = `It is deleted, and then created anew. ${removal.message}`;
      const message =
        now.key === old.key ? effect : `Its key changes from ${old.key} to ${now.key}. ${effect} ${KEEP_KEY}`;
      return { ...removal, type: 'replaced', message };
    }
    const sameKey = byKey.get(old.key);
    if (!now && remains(old) && (removal.type === 'deleted' || sameKey)) {
      const cause = sameKey ? `${describePlaced(sameKey)} takes its place. ` : '';
      return {
        type: 'orphaned',
        impact: policiesOf(old.carrier ?? old.object).observeOnly ? 'safe' : 'breaking',
        message: `${cause}It stays, with its data, and nothing manages or ever deletes it.`,
      };
    }
    const renamed = needsAcknowledgement(removal) ? likelyRename(old, before, after) : undefined;
    const hint = renamed ? ` Its key may have been renamed from ${old.key} to ${renamed.key}. ${KEEP_KEY}` : '';
    return { ...removal, message: removal.message + hint };
  }

  for (const old of before) {
    const now = successors.get(old);
    if (now && now.object.metadata.uid === old.object.metadata.uid) {
      created.delete(now);
      for (const change of updateOf(old, now, context)) yield { ...change, ...about(now) };
      continue;
    }
    const loss = { ...lossOf(old, now), ...about(old) };
    const rerun = allReruns.find((one) => one.old === old);
    // A replacement is listed once: as its loss if that blocks, and otherwise as a rerun. An orphan is a harm apart.
    if (!rerun || loss.type === 'orphaned') yield loss;
    else if (needsAcknowledgement(loss)) {
      unlistedReruns.delete(rerun);
      yield withRerun(loss, rerun);
    }
  }
  for (const now of created) yield { type: 'created', impact: 'safe', message: 'It is new.', ...about(now) };
  for (const { change } of unlistedReruns) yield change;
}

/** The remote resources that an Object which is being deleted and a new Object both claim. */
export function* contested(before: readonly Placed[], after: readonly Placed[]): Generator<ResourceChange> {
  const writers = after.filter((placed) => !onlyObserves(placed));
  for (const old of before.filter((placed) => placed.carrier && removalOf(placed).type === 'deleted')) {
    const now = writers.find(
      (one) => idOf(one) === idOf(old) && one.carrier?.metadata.uid !== old.carrier?.metadata.uid,
    );
    if (!now) continue;
    const message =
      `Its key changes from ${old.key} to ${now.key}. The old Object deletes it and the new one creates it anew, ` +
      `which may go on for as long as both exist. ${removalOf(old).message} ${KEEP_KEY}`;
    yield { type: 'replaced', impact: 'destructive', message, ...about(old) };
  }
}

/** The resources that keep their names, each with what an XR that was created today would have in its place. */
export function keptNames(kept: readonly Placed[], fresh: readonly Placed[]): [kept: Placed, fresh: Placed][] {
  const byKey = new Map(fresh.map((placed) => [placed.key, placed]));
  const nameOf = ({ object }: Placed) => ({ ...referenceTo(object), apiVersion: '' });
  return kept.flatMap((placed): [Placed, Placed][] => {
    const other = byKey.get(placed.key);
    // Nothing can rely on a name that Crossplane made up.
    if (!other || placed.object.metadata.generateName || groupKind(other.object) !== groupKind(placed.object))
      return [];
    return equal(nameOf(placed), nameOf(other)) ? [] : [[placed, other]];
  });
}

export function renameOf([kept, fresh]: readonly [Placed, Placed]): ResourceChange {
  const message = `It keeps its name. Created today, it would be ${describe(referenceTo(fresh.object))}.`;
  return { type: 'renamed', impact: 'new-objects-only', message, ...about(kept) };
}
