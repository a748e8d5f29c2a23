import { childPath, type FieldChange, leavesOf } from '../../../kubernetes/field-path';
import { groupKind, type KubeObject } from '../../../kubernetes/manifest';
import { groupBy } from '../../fields';
import { breaking, type Edit, firstMatch, type ResourceFacts, UNKNOWN, type Verdict } from './edit';
import { PLACE } from './place';
import { PROTECTION } from './protection';
import { SAFE } from './safe';
import { SERVICE } from './service';
import { VERSIONS } from './versions';

/** The first rule that fits an edit gives the verdict, so the known harms come before what is known to be safe. */
const RULES = [...PROTECTION, ...VERSIONS, ...PLACE, ...SERVICE, ...SAFE];

export interface JudgedField {
  readonly field: FieldChange;
  readonly verdict: Verdict;
}

/** The single values in a field that comes or goes as a whole. */
function valuesIn({ path, before, after }: FieldChange): FieldChange[] {
  if (before !== undefined && after !== undefined) return [{ path, before, after }];
  const values = leavesOf(before ?? after).map(([steps, value]) => ({
    path: steps.reduce<string>(childPath, path),
    before: before === undefined ? undefined : value,
    after: after === undefined ? undefined : value,
  }));
  return values.length > 0 ? values : [{ path, before, after }];
}

function verdictOn(edit: Edit): Verdict {
  const unknown = `What an edit of these fields does to a ${edit.kind} is not known. It may be refused, or replace or break something. Check the kind's documentation before you acknowledge it.`;
  const { type, impact, message } = firstMatch(RULES, edit) ?? breaking(UNKNOWN, unknown);
  return { type, impact, message };
}

/** Gives each field the verdict on the worst value in it. */
export function judgeFields(
  fields: readonly FieldChange[],
  resource: ResourceFacts & { readonly old: KubeObject; readonly now: KubeObject },
): JudgedField[] {
  const kind = groupKind(resource.now);
  const rank = ({ type, impact }: Verdict) => (impact === 'safe' ? 0 : type === UNKNOWN ? 1 : 2);
  return fields.map((field) => ({
    field,
    verdict: valuesIn(field)
      .map((value) => verdictOn({ ...resource, ...value, kind, path: value.path.replace(/\[\d+\]/g, '[]') }))
      .reduce((worst, verdict) => (rank(verdict) > rank(worst) ? verdict : worst)),
  }));
}

/** Groups fields into one change for each type of verdict, because a resource has one id for each type. */
export function byVerdict(judged: readonly JudgedField[]): (Verdict & { fields: FieldChange[] })[] {
  return [...groupBy(judged, ({ verdict }) => verdict.type).values()].map((group) => ({
    ...(group[0] as JudgedField).verdict,
    message: [...new Set(group.map(({ verdict }) => verdict.message))].join(' '),
    fields: group.map(({ field }) => field),
  }));
}
