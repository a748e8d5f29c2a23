import { crossplaneHolds } from '../../crossplane/grants';
import type { LoadedManifest } from '../../manifests/load';
import { isManagedResource } from '../../testing/model/kinds';
import { policiesOf } from '../../testing/model/management-policies';
import { apiGroup, type KubeObject } from '../../testing/model/object';
import { at, listAt, textAt, textsAt } from '../fields';
import { type Inventory, nameOf } from '../inventory';
import { pluralsOf } from '../rights';
import { describePlaced, type Placed } from './placed';
import type { Draft } from './result';

/** Verbs that Crossplane, or the account on a target, must have for a resource. */
export interface Need extends Pick<Placed, 'object' | 'target'> {
  readonly verbs: readonly string[];
  readonly why: string;
}

interface Grant {
  readonly rule: unknown;
  readonly role: LoadedManifest;
  /** Absent where it holds in the whole cluster. */
  readonly namespace?: string;
}

const EVERYTHING = { apiGroups: ['*'], resources: ['*'], verbs: ['*'] };

export function needOf({ object, target, carrier }: Placed, deleting = false): Need {
  if (deleting) return { object, target, verbs: ['get', 'delete'], why: 'to delete' };
  if (!carrier) return { object, verbs: ['get', 'list', 'watch', 'create', 'patch', 'delete'], why: 'to manage' };
  const may = policiesOf(carrier);
  const verbs = [
    'get',
    ...(carrier.spec?.watch === true ? ['list', 'watch'] : []),
    ...(may.create ? ['create'] : []),
    ...(may.create || may.update ? ['patch'] : []),
    ...(may.delete ? ['delete'] : []),
  ];
  return { object, target, verbs, why: 'to manage' };
}

function grantsIn(sources: readonly LoadedManifest[], holder: RegExp, aggregated = false): Grant[] {
  const roles = sources.filter(({ manifest }) => /^(Cluster)?Role$/.test(manifest.kind));
  const grants = (role: LoadedManifest, namespace?: string) =>
    listAt(role.manifest, 'rules').map((rule) => ({ rule, role, namespace }));
  const bound = sources
    .filter(({ manifest }) =>
      listAt(manifest, 'subjects').some((subject) => holder.test(textAt(subject, 'name') ?? '')),
    )
    .flatMap((source) => {
      const binding = source.manifest;
      const namespace = binding.kind === 'RoleBinding' ? (binding.metadata?.namespace ?? 'default') : undefined;
      if (at(binding, 'roleRef.name') === 'cluster-admin') return [{ rule: EVERYTHING, role: source, namespace }];
      return roles
        .filter(
          (role) => role.manifest.kind === at(binding, 'roleRef.kind') && nameOf(role) === at(binding, 'roleRef.name'),
        )
        .filter(
          ({ manifest }) =>
            manifest.kind === 'ClusterRole' || (manifest.metadata?.namespace ?? 'default') === namespace,
        )
        .flatMap((role) => grants(role, namespace));
    });
  const label = ['metadata', 'labels', 'rbac.crossplane.io/aggregate-to-crossplane'];
  const labelled = aggregated ? roles.filter(({ manifest }) => at(manifest, label) === 'true') : [];
  return [...bound, ...labelled.flatMap((role) => grants(role))];
}

function grantsOn(inventory: Inventory, target: string | undefined): Grant[] {
  if (target === undefined) return grantsIn(inventory.manifests, /^crossplane$/, true);
  const account = inventory.targetAccounts.get(target.replace(/^.*\//, ''));
  return account ? grantsIn(account, /./) : grantsIn(inventory.manifests, /provider-kubernetes|^crossplane-target/);
}

function pluralFor(inventory: Inventory, object: KubeObject): string {
  const crd = inventory
    .ofKind('CustomResourceDefinition.apiextensions.k8s.io')
    .find(
      ({ manifest }) =>
        at(manifest, 'spec.group') === apiGroup(object) && at(manifest, 'spec.names.kind') === object.kind,
    );
  return textAt(crd?.manifest, 'spec.names.plural') ?? (pluralsOf(object)[0] as string);
}

/** Whether a grant lets its holder do something to a resource. */
function allows({ rule, namespace }: Grant, object: KubeObject, plural: string, verb: string): boolean {
  const lists = (field: string, value: string) => textsAt(rule, field).some((one) => one === value || one === '*');
  // Crossplane and the provider watch a kind in all namespaces at once.
  const isWide = verb === 'list' || verb === 'watch';
  const names = textsAt(rule, 'resourceNames');
  return (
    lists('apiGroups', apiGroup(object)) &&
    lists('resources', plural) &&
    lists('verbs', verb) &&
    (namespace === undefined || (!isWide && namespace === object.metadata.namespace)) &&
    (names.length === 0 || (!isWide && names.includes(object.metadata.name)))
  );
}

/** Whether the account on a target may watch a kind. Undefined where its rights are not among the inputs. */
export function mayWatch(inventory: Inventory, { object, target }: Placed): boolean | undefined {
  const grants = grantsOn(inventory, target);
  const may = (verb: string) => grants.some((grant) => allows(grant, object, pluralFor(inventory, object), verb));
  return grants.length === 0 ? undefined : may('list') && may('watch');
}

/** The rights that the old side grants, that the new side does not, and that something still needs. */
export function* withdrawnRights(before: Inventory, after: Inventory, needs: readonly Need[]): Generator<Draft> {
  const byTarget = new Map<string | undefined, readonly [Grant[], Grant[]]>();
  for (const need of needs) {
    const { object, target, verbs, why } = need;
    const plural = pluralFor(before, object);
    const isGranted = isManagedResource(object) || after.xrdOf(object) !== undefined;
    if (target === undefined && (isGranted || crossplaneHolds({ ...object, plural, scope: 'Namespaced' }))) continue;
    const [had, has] = byTarget.get(target) ?? [grantsOn(before, target), grantsOn(after, target)];
    byTarget.set(target, [had, has]);
    const granting = (grants: Grant[], verb: string) => grants.find((one) => allows(one, object, plural, verb));
    const lost = verbs.filter((verb) => granting(had, verb) && !granting(has, verb));
    if (lost[0] === undefined) continue;
    const resource = [plural, apiGroup(object)].filter(Boolean).join('.');
    yield {
      type: 'right-withdrawn',
      impact: 'breaking',
      at: [target ?? 'crossplane', resource],
      subject: `The right of ${target === undefined ? 'Crossplane' : `the account on ${target}`} to ${resource}`,
      message: `It loses ${lost.join(', ')}, which it needs ${why} ${describePlaced(need)}. Withdraw it in a later change.`,
      origin: granting(had, lost[0])?.role.origin,
    };
  }
}
