import { childPath } from '../../kubernetes/field-path';
import { groupKind, type KubeObject } from '../../kubernetes/manifest';
import { fromBase64 } from '../../kubernetes/values';
import { mapAt } from '../fields';
import { SECRET_FIELD } from '../trials/generated-values';
import { breaking, type Verdict } from './edits/edit';

const REGENERATED = breaking(
  'secret-regenerated',
  'A secret that is in use gets another value. Whatever was set up with the old one, such as a database, keeps that.',
);
const KEY_REMOVED = breaking('output-removed', 'The Secret loses keys, so whatever reads them fails.');

/**
 * The verdicts on the keys of a Secret that go, or whose secret value is lost, by path.
 *
 * @param generated - What templates have made up. Absent for a Secret that is written out, whose author rotates it.
 */
export function lostSecrets(old: KubeObject, now: KubeObject, generated?: ReadonlySet<string>): Map<string, Verdict> {
  const verdicts = new Map<string, Verdict>();
  if (groupKind(now) !== 'Secret') return verdicts;
  const data = mapAt(now, 'data');
  for (const [key, value] of Object.entries(mapAt(old, 'data'))) {
    if (data[key] === value) continue;
    const [before, after] = [value, data[key] ?? ''].map((one) => fromBase64(String(one))) as [string, string];
    const isLost = [...(generated ?? [])].some((secret) => before.includes(secret) && !after.includes(secret));
    const isStillThere = Object.values(data).includes(value);
    const isGone = !Object.hasOwn(data, key);
    if (isGone) verdicts.set(childPath('data', key), isLost && !isStillThere ? REGENERATED : KEY_REMOVED);
    else if (isLost || (generated && SECRET_FIELD.test(key))) verdicts.set(childPath('data', key), REGENERATED);
  }
  const [first] = verdicts.values();
  return first && !now.data ? new Map([['data', first]]) : verdicts;
}
