import { changedFieldsByKey } from '../../kubernetes/field-path';
import { equal } from '../../kubernetes/values';
import { masked } from '../../testing/snapshot';
import type { Secrets } from '../secrets';
import { describePlaced, type Placed } from '../trials/placed';
import { comparedPartOf, comparedPartOfXr } from './bookkeeping';
import { DESCRIPTIVE, notUpdated } from './edits/edit';
import type { ResourceChange } from './result';

/**
 * The values that an XR's resources keep from their creation, such as a generated secret, and that a new XR would get
 * in another form.
 *
 * @param fresh - What the XR would have if it were created today.
 * @param generated - The random strings of both runs. Only their lengths are compared.
 */
export function* keptValues(
  existing: readonly Placed[],
  fresh: readonly Placed[],
  generated: ReadonlySet<string>,
  secrets: Secrets,
): Generator<ResourceChange> {
  const specOf = ([xr]: readonly Placed[]) => xr && comparedPartOfXr(xr.object).spec;
  // A new default, or an edit that is refused, is reported itself and explains whatever differs.
  if (!equal(specOf(existing), specOf(fresh))) return;

  const lengthsIn = (value: unknown) => {
    const found = [...generated].filter((one) => !equal(masked(value, new Set([one])), value));
    // The two runs draw the same characters, so a short string may be the start of a long one.
    return found
      .filter((one) => !found.some((other) => other !== one && other.includes(one)))
      .map(({ length }) => length);
  };
  const formOf = (value: unknown) => [masked(value, generated), lengthsIn(value).sort()];
  const byKey = new Map(fresh.map((placed) => [placed.key, placed]));

  for (const placed of existing.filter(({ key }) => key !== '')) {
    const other = byKey.get(placed.key);
    if (!other || equal(placed.wanted, other.wanted)) continue;
    const [kept, created] = [comparedPartOf(placed.wanted), comparedPartOf(other.wanted)];
    // A new name is reported as a rename, and an annotation may hold the checksum of a random value.
    const differing = changedFieldsByKey(kept, created).filter(
      ({ path, before, after }) =>
        !path.startsWith('metadata.') && !DESCRIPTIVE.test(path) && !equal(formOf(before), formOf(after)),
    );
    if (differing.length === 0) continue;
    const [was, is] = [
      lengthsIn(differing.map(({ before }) => before)),
      lengthsIn(differing.map(({ after }) => after)),
    ].map((lengths) => [...new Set(lengths)].sort().join(' or '));
    const what = was && is && was !== is ? `a generated secret of ${is} characters instead of ${was}` : 'other values';
    yield {
      ...notUpdated(`It keeps the values that it has. Created today, it would get ${what}.`),
      key: placed.key,
      detail: ['kept-values'],
      subject: describePlaced(placed),
      fields: secrets.compare(kept, created).filter(({ path }) => differing.some((one) => one.path === path)),
    };
  }
}
