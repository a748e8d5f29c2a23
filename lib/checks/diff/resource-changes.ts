import { policiesOf } from '../../kubernetes/management-policies';
import { describe, groupKind, referenceTo } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import { describePlaced, idOf, type Placed } from '../trials/placed';
import { counterparts, onlyObserves } from './pairing';
import { removalOf } from './removal';
import { reruns } from './reruns';
import type { ResourceChange } from './result';
import { type Setting, updateOf } from './update';

const about = (placed: Placed) => ({ key: placed.key, subject: describePlaced(placed) });

/** The resources that are not among the others. One that was deleted and created under the same name is not. */
function notAmong(resources: readonly Placed[], others: readonly Placed[]): Placed[] {
  const identity = (placed: Placed) => `${idOf(placed)} ${placed.object.metadata.uid ?? ''}`;
  const known = new Set(others.map(identity));
  return resources.filter((placed) => !known.has(identity(placed)));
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
  setting: Setting,
): Generator<ResourceChange> {
  const successors = counterparts(before, after);
  const byKey = new Map(after.map((placed) => [placed.key, placed]));
  const kept = new Set<Placed>();
  for (const old of before) {
    const now = successors.get(old);
    const removal = removalOf(old);
    if (now && now.object.metadata.uid === old.object.metadata.uid) {
      kept.add(now);
      for (const change of updateOf(old, now, setting)) yield { ...change, ...about(now) };
    } else if (now && removal.type === 'deleted') {
      kept.add(now);
      const cause = now.key === old.key ? '' : `Its key changes from ${old.key} to ${now.key}. `;
      const message = `${cause}It is deleted, and then created anew. ${removal.message}`;
      yield { ...removal, type: 'replaced', message, ...about(old) };
    } else if (!now && remains(old) && (removal.type === 'deleted' || byKey.has(old.key))) {
      const heir = byKey.get(old.key);
      const cause = heir ? `${describePlaced(heir)} takes its place. ` : '';
      const message = `${cause}It stays, with its data, and nothing manages or ever deletes it.`;
      yield {
        type: 'orphaned',
        impact: policiesOf(old.carrier ?? old.object).observeOnly ? 'safe' : 'breaking',
        message,
        ...about(old),
      };
    } else {
      yield { ...removal, ...about(old) };
    }
  }
  for (const now of after.filter((placed) => !kept.has(placed))) {
    yield { type: 'created', impact: 'safe', message: 'It is new.', ...about(now) };
  }
  yield* reruns(notAmong(before, after), notAmong(after, before), setting.secrets);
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
      `which may go on for as long as both exist. ${removalOf(old).message}`;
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
