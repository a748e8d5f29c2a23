import type { Manifest } from '../manifests/manifest';
import type { LoadedManifest } from '../manifests/origin';
import { apiGroup, type TypeName } from '../testing/model/object';
import { at, listAt, textAt, textsAt } from './fields';

/** A manifest does not give its plural, so these are the regular ones. */
export function pluralsOf({ kind }: TypeName): string[] {
  const word = kind.toLowerCase();
  return [/s$/.test(word) ? `${word}es` : word.replace(/([^aeiou])y$/, '$1ie') + 's', `${word}s`, `${word}es`, word];
}

/** The verbs that some roles do not give on a kind. */
export function missingVerbs(roles: readonly Manifest[], type: TypeName, verbs: readonly string[]): string[] {
  const covers = (rule: unknown, field: string, wanted: readonly string[]) =>
    textsAt(rule, field).some((one) => one === '*' || wanted.includes(one));
  const rules = roles
    .flatMap((role) => listAt(role, 'rules'))
    .filter((rule) => covers(rule, 'apiGroups', [apiGroup(type)]) && covers(rule, 'resources', pluralsOf(type)))
    .filter((rule) => listAt(rule, 'resourceNames').length === 0);
  return verbs.filter((verb) => !rules.some((rule) => covers(rule, 'verbs', [verb])));
}

const CLUSTER_ADMIN = { apiVersion: '', kind: '', rules: [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }] };

/** The ClusterRoles that are bound cluster-wide to a subject. `complete` is false if one of them is not in `sources`. */
export function boundClusterRoles(sources: readonly LoadedManifest[], isSubject: (subject: unknown) => boolean) {
  const ofKind = (kind: string) => sources.map(({ manifest }) => manifest).filter((one) => one.kind === kind);
  const known = new Map(ofKind('ClusterRole').map((role) => [role.metadata?.name, role]));
  const bound = ofKind('ClusterRoleBinding')
    .filter((binding) => listAt(binding, 'subjects').some(isSubject))
    .map((binding) => textAt(binding, 'roleRef.name'))
    .map((name) => (name === 'cluster-admin' ? CLUSTER_ADMIN : known.get(name)));
  const roles: Manifest[] = bound.filter((role) => role !== undefined);
  return { roles, complete: roles.length === bound.length && !roles.some((role) => at(role, 'aggregationRule')) };
}
