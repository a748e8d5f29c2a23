import { crossplaneHolds, isManagedResource } from '../../kubernetes/crossplane-kinds';
import { policiesOf } from '../../kubernetes/management-policies';
import { groupOf } from '../../kubernetes/manifest';
import type { Inventory } from '../inventory';
import { type Grant, grantFor, grantsOn, pluralsOf } from '../rights';
import { describePlaced, type Placed } from '../trials/placed';
import type { Draft } from './result';

/** Verbs that Crossplane, or the account on a target, must have for a resource. */
export interface Need extends Pick<Placed, 'object' | 'target' | 'carrier'> {
  readonly verbs: readonly string[];
  readonly why: string;
}

export function needOf({ object, target, carrier }: Placed, deleting = false): Need {
  if (deleting) return { object, target, carrier, verbs: ['get', 'delete'], why: 'to delete' };
  if (!carrier) return { object, verbs: ['get', 'list', 'watch', 'create', 'patch', 'delete'], why: 'to manage' };
  const may = policiesOf(carrier);
  const verbs = [
    'get',
    ...(carrier.spec?.watch === true ? ['list', 'watch'] : []),
    ...(may.create ? ['create'] : []),
    ...(may.create || may.update ? ['patch'] : []),
    ...(may.delete ? ['delete'] : []),
  ];
  return { object, target, carrier, verbs, why: 'to manage' };
}

/** The rights that the old side grants, that the new side does not, and that something still needs. */
export function* withdrawnRights(before: Inventory, after: Inventory, needs: readonly Need[]): Generator<Draft> {
  const byTarget = new Map<string | undefined, readonly [readonly Grant[], readonly Grant[]]>();
  for (const need of needs) {
    const { object, target, verbs, why } = need;
    const [plural] = pluralsOf(before, object);
    const isGranted = isManagedResource(object) || after.xrdOf(object) !== undefined;
    if (target === undefined && (isGranted || crossplaneHolds({ ...object, plural }))) continue;
    const [had, has] = byTarget.get(target) ?? [grantsOn(before, target).grants, grantsOn(after, target).grants];
    byTarget.set(target, [had, has]);
    const granting = (grants: readonly Grant[], verb: string) => grantFor(before, grants, object, verb);
    const lost = verbs.filter((verb) => granting(had, verb) && !granting(has, verb));
    if (lost[0] === undefined) continue;
    const resource = [plural, groupOf(object.apiVersion)].filter(Boolean).join('.');
    yield {
      type: 'right-withdrawn',
      impact: 'breaking',
      at: [target ?? 'crossplane', resource],
      subject: `The right of ${target === undefined ? 'Crossplane' : `the account on ${target}`} to ${resource}`,
      message: `It loses ${lost.join(', ')}, which it needs ${why} ${describePlaced(need)}. Keep the right until nothing uses it, and withdraw it in a later change.`,
      origin: granting(had, lost[0])?.role.origin,
    };
  }
}
