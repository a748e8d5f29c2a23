import { isManagedResource } from '../../kubernetes/crossplane-kinds';
import type { FieldChange } from '../../kubernetes/field-path';
import { policiesOf } from '../../kubernetes/management-policies';
import { describe, groupKind, referenceTo } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import { immutableChanges } from '../immutable-fields';
import type { Secrets } from '../secrets';
import { describePlaced, idOf, type Placed } from '../trials/placed';
import { substanceOf, substanceOfXr } from './bookkeeping';
import { removalOf } from './removal';
import { reruns } from './reruns';
import type { ResourceChange } from './result';

const EXTERNAL_NAME = 'metadata.annotations[crossplane.io/external-name]';

const about = (placed: Placed) => ({ key: placed.key, subject: describePlaced(placed) });

function* updateOf(old: Placed, now: Placed, secrets: Secrets): Generator<ResourceChange> {
  const substance = now.isXr ? substanceOfXr : substanceOf;
  const managed = now.carrier ?? (isManagedResource(now.object) ? now.object : undefined);
  const updates = !managed || policiesOf(managed).update;
  const asked = secrets.compare(substance(old.wanted), substance(now.wanted));
  const frozen = immutableChanges(old.wanted, now.wanted).map(({ path }) => path);
  const isFrozen = ({ path }: FieldChange) => frozen.some((one) => path.startsWith(one) || one.startsWith(path));

  let fields = secrets.compare(substance(old.object), substance(now.object));
  if (updates && frozen.length > 0) {
    const message = 'These fields are immutable, so this update and every later one fail.';
    yield { type: 'refused', impact: 'breaking', message, fields: asked.filter(isFrozen), ...about(now) };
    fields = asked.filter((field) => !isFrozen(field));
  } else if (!updates && now.carrier && asked.length > 0) {
    const message = 'Its Object has no Update policy, so it stays as it is.';
    yield { type: 'not-updated', impact: 'new-objects-only', message, fields: asked, ...about(now) };
    fields = [];
  }

  const renamed = fields.find(({ path, before, after }) => path === EXTERNAL_NAME && before && after);
  if (renamed && !now.carrier) {
    const message = 'Its external name changes. The old external resource stays, with nothing to manage it.';
    yield { type: 'orphaned', impact: 'breaking', message, fields: [renamed], ...about(now) };
    fields = fields.filter((field) => field !== renamed);
  }
  if (old.carrier && now.carrier) {
    // The Object's own name, which is also its external name, means nothing on the target.
    const [before, after] = [old.carrier, now.carrier].map((one) => ({ Object: substanceOf(one) }));
    const own = [`Object.${EXTERNAL_NAME}`, 'Object.metadata.name'];
    fields = [...fields, ...secrets.compare(before, after).filter(({ path }) => !own.includes(path))];
  }
  const lost = fields.filter(({ path, after }) => now.isXr && path.startsWith('status.') && after === undefined);
  if (lost.length > 0) {
    const message = 'It no longer publishes these fields, so whatever reads them fails.';
    yield { type: 'output-removed', impact: 'breaking', message, fields: lost, ...about(now) };
  }
  fields = fields.filter((field) => !lost.includes(field));
  if (fields.length > 0)
    yield { type: 'changed', impact: 'safe', message: 'It is updated in place.', fields, ...about(now) };
}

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
  secrets: Secrets,
): Generator<ResourceChange> {
  const successors = new Map(after.map((placed) => [idOf(placed), placed]));
  const byKey = new Map(after.map((placed) => [placed.key, placed]));
  const kept = new Set<Placed>();
  for (const old of before) {
    const now = successors.get(idOf(old));
    const removal = removalOf(old);
    if (now && now.object.metadata.uid === old.object.metadata.uid) {
      kept.add(now);
      yield* updateOf(old, now, secrets);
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
  yield* reruns(notAmong(before, after), notAmong(after, before), secrets);
}

/** Where an XR that was created today would get another name than the one that exists keeps. */
export function* renames(kept: readonly Placed[], fresh: readonly Placed[]): Generator<ResourceChange> {
  const byKey = new Map(fresh.map((placed) => [placed.key, placed.object]));
  for (const placed of kept) {
    const [object, other] = [placed.object, byKey.get(placed.key)];
    // Nothing can rely on a name that Crossplane made up.
    if (!other || object.metadata.generateName || groupKind(other) !== groupKind(object)) continue;
    if (equal({ ...referenceTo(object), apiVersion: '' }, { ...referenceTo(other), apiVersion: '' })) continue;
    const message = `It keeps its name. Created today, it would be ${describe(referenceTo(other))}.`;
    yield { type: 'renamed', impact: 'new-objects-only', message, ...about(placed) };
  }
}
