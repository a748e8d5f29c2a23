import { groupOf, type TypeName } from '../kubernetes/manifest';
import type { LoadedManifest } from '../manifests/origin';
import { at, listAt, textAt, textsAt } from './fields';
import { type Inventory, nameOf } from './inventory';

/** One rule of a role that somebody holds. */
export interface Grant {
  readonly rule: unknown;
  readonly role: LoadedManifest;
  /** Absent where it holds in the whole cluster. */
  readonly namespace?: string;
}

export interface Rights {
  readonly grants: readonly Grant[];
  /** False where a role that is bound is not among the inputs, or gathers its rules from others. */
  readonly complete: boolean;
}

/** An object, or without a name and a namespace, every object of a kind. */
type Wanted = TypeName & { readonly metadata?: { readonly name?: string; readonly namespace?: string } };

const EVERYTHING = { apiGroups: ['*'], resources: ['*'], verbs: ['*'] };
const AGGREGATED = ['metadata', 'labels', 'rbac.crossplane.io/aggregate-to-crossplane'];

const rulesOf = (role: LoadedManifest, namespace?: string): Grant[] =>
  listAt(role.manifest, 'rules').map((rule) => ({ rule, role, namespace }));

const homeOf = ({ manifest }: LoadedManifest) =>
  manifest.kind.startsWith('Cluster') ? undefined : (manifest.metadata?.namespace ?? 'default');

/** What the bindings among some manifests give to the subjects whose names match. */
export function boundRights(sources: readonly LoadedManifest[], holder: RegExp): Rights {
  const grants: Grant[] = [];
  let complete = true;
  for (const binding of sources) {
    if (!listAt(binding.manifest, 'subjects').some((subject) => holder.test(textAt(subject, 'name') ?? ''))) continue;
    const [kind = 'ClusterRole', name] = ['kind', 'name'].map((field) => textAt(binding.manifest, ['roleRef', field]));
    const namespace = homeOf(binding);
    const role = sources.findLast(
      (one) => one.manifest.kind === kind && nameOf(one) === name && [undefined, namespace].includes(homeOf(one)),
    );
    if (name === 'cluster-admin') grants.push({ rule: EVERYTHING, role: binding, namespace });
    else if (role) grants.push(...rulesOf(role, namespace));
    const isKnown = name === 'cluster-admin' || (role && !at(role.manifest, 'aggregationRule'));
    if (!isKnown && namespace === undefined) complete = false;
  }
  return { grants, complete };
}

/** The rights of the account on a target, or with no target, those of Crossplane beyond what its chart gives. */
export function grantsOn(inventory: Inventory, target?: string): Rights {
  if (target !== undefined) {
    const account = inventory.targetAccounts.get(target.replace(/^.*\//, ''));
    return account
      ? boundRights(account, /./)
      : boundRights(inventory.manifests, /provider-kubernetes|^crossplane-target/);
  }
  const { grants, complete } = boundRights(inventory.manifests, /^crossplane$/);
  const aggregated = inventory
    .ofKind('ClusterRole.rbac.authorization.k8s.io')
    .filter(({ manifest }) => at(manifest, AGGREGATED) === 'true');
  return { grants: [...grants, ...aggregated.flatMap((role) => rulesOf(role))], complete };
}

/** A kind's plural from its CRD, or else the regular ones, the likeliest first. */
export function pluralsOf(inventory: Inventory, type: TypeName): [string, ...string[]] {
  const crd = inventory.crds.find(
    ({ manifest }) =>
      at(manifest, 'spec.group') === groupOf(type.apiVersion) && at(manifest, 'spec.names.kind') === type.kind,
  );
  const declared = textAt(crd?.manifest, 'spec.names.plural');
  if (declared !== undefined) return [declared];
  const word = type.kind.toLowerCase();
  // Endpoints is a plural already, and Ingress is not.
  if (word.endsWith('s')) return /[siu]s$/.test(word) ? [`${word}es`, word] : [word, `${word}es`];
  return [`${word.replace(/([^aeiou])y$/, '$1ie')}s`, `${word}s`, `${word}es`, word];
}

/** The grant that allows a verb, if there is one. */
export function grantFor(inventory: Inventory, grants: readonly Grant[], wanted: Wanted, verb: string) {
  const plurals = pluralsOf(inventory, wanted);
  // Crossplane and the provider watch a kind in all namespaces at once.
  const { name = '', namespace } = verb === 'list' || verb === 'watch' ? {} : (wanted.metadata ?? {});
  return grants.find(({ rule, namespace: only }) => {
    const lists = (field: string, values: readonly string[]) =>
      textsAt(rule, field).some((one) => one === '*' || values.includes(one));
    const names = textsAt(rule, 'resourceNames');
    return (
      lists('apiGroups', [groupOf(wanted.apiVersion)]) &&
      lists('resources', plurals) &&
      lists('verbs', [verb]) &&
      (only === undefined || only === namespace) &&
      (names.length === 0 || names.includes(name))
    );
  });
}

/** The verbs that are not granted on every object of a kind. */
export function missingVerbs(
  inventory: Inventory,
  grants: readonly Grant[],
  { apiVersion, kind }: TypeName,
  verbs: readonly string[],
): string[] {
  return verbs.filter((verb) => !grantFor(inventory, grants, { apiVersion, kind }, verb));
}
