import type { KubeObject } from '../../../kubernetes/manifest';
import { equal } from '../../../kubernetes/values';
import { at, listAt, textsAt } from '../../fields';

/** A rule of a role, as one rule for each verb, group and resource. */
function singleRights(rule: unknown): Record<string, string>[] {
  return ['verbs', 'apiGroups', 'resources', 'resourceNames', 'nonResourceURLs'].reduce<Record<string, string>[]>(
    (rights, field) => {
      const values = textsAt(rule, field);
      return values.length === 0
        ? rights
        : rights.flatMap((one) => values.map((value) => ({ ...one, [field]: value })));
    },
    [{}],
  );
}

function allows(rule: unknown, right: Record<string, string>): boolean {
  const isForAnyName = textsAt(rule, 'resourceNames').length === 0;
  const lists = ([field, value]: [string, string]) =>
    field === 'resourceNames'
      ? isForAnyName || textsAt(rule, field).includes(value)
      : textsAt(rule, field).some((one) => one === '*' || one === value);
  return (isForAnyName || 'resourceNames' in right) && Object.entries(right).every(lists);
}

/** Whether the new version of a role or a binding takes something from somebody. */
export function narrowsAccess(old: KubeObject, now: KubeObject): boolean {
  const holders = (object: KubeObject) =>
    listAt(object, 'subjects').map((one) => ['kind', 'namespace', 'name'].map((field) => at(one, field)).join('/'));
  return (
    !equal(old.aggregationRule, now.aggregationRule) ||
    holders(old).some((one) => !holders(now).includes(one)) ||
    listAt(old, 'rules')
      .flatMap(singleRights)
      .some((right) => !listAt(now, 'rules').some((rule) => allows(rule, right)))
  );
}
