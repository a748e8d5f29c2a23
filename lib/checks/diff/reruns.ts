import { groupKind, type Manifest } from '../../kubernetes/manifest';
import type { Secrets } from '../secrets';
import { describePlaced, type Placed } from '../trials/placed';
import { keyWithoutRevision, comparedPartOf } from './bookkeeping';
import type { Verdict } from './edits/edit';
import type { ResourceChange } from './result';

type RerunCause = NonNullable<ResourceChange['cause']>;

const BECAUSE: Readonly<Record<RerunCause, string>> = {
  manifest: 'its manifest changes.',
  revision: 'its revision changes, although its manifest does not: it is written another way, or reads other inputs.',
  key: 'its key changes, although its manifest does not.',
};

export function runsToAnEnd(object: Manifest): boolean {
  return ['Job.batch', 'Pod'].includes(groupKind(object));
}

export function rerun(object: Manifest, cause: RerunCause): Verdict & { readonly cause: RerunCause } {
  const effect = runsToAnEnd(object) ? 'It runs again' : 'It is created anew';
  return { type: 'rerun', impact: 'safe', cause, message: `${effect}, because ${BECAUSE[cause]}` };
}

/** A new resource that takes the place of an old one. */
export interface Rerun {
  readonly old: Placed;
  readonly now: Placed;
  readonly change: ResourceChange & { readonly cause: RerunCause };
}

/** The removal of a rerun's old resource, worded so that it tells of the new one too. */
export function withRerun(removal: ResourceChange, { now, change: { cause, fields } }: Rerun): ResourceChange {
  const message = `${describePlaced(now)} replaces it, because ${BECAUSE[cause]} ${removal.message}`;
  return { ...removal, message, cause, fields };
}

/** What was asked for, and where. A name that is made from the key changes with it, so it tells nothing more. */
function requestOf({ wanted, target }: Placed, withName: boolean): object {
  const name = withName ? wanted.metadata.name : '';
  return { ...comparedPartOf({ ...wanted, metadata: { ...wanted.metadata, name } }), target };
}

/**
 * The new resources that take the place of an old one: the next revision of whatever is replaced on change, and a Job
 * or Pod that only has another key or name.
 */
export function* reruns(gone: readonly Placed[], made: readonly Placed[], secrets: Secrets): Generator<Rerun> {
  const differences = (old: Placed, now: Placed) =>
    secrets.compare(requestOf(old, old.key === now.key), requestOf(now, old.key === now.key));
  const byKey = new Map(gone.map((old) => [keyWithoutRevision(old), old]));
  const madeKeys = new Set(made.map(keyWithoutRevision));
  const unpaired = gone.filter((old) => runsToAnEnd(old.object) && !madeKeys.has(keyWithoutRevision(old)));

  for (const now of made) {
    const key = keyWithoutRevision(now);
    if (key === now.key && !runsToAnEnd(now.object)) continue;
    const old = byKey.get(key) ?? unpaired.find((one) => differences(one, now).length === 0);
    if (!old || groupKind(old.object) !== groupKind(now.object)) continue;
    const fields = differences(old, now);
    const cause = fields.length > 0 ? 'manifest' : keyWithoutRevision(old) === key ? 'revision' : 'key';
    yield { old, now, change: { ...rerun(now.object, cause), key, subject: describePlaced(now), fields } };
  }
}
