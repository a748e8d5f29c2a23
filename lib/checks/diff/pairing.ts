import { policiesOf } from '../../kubernetes/management-policies';
import { groupBy } from '../fields';
import { idOf, type Placed } from '../trials/placed';

/** Whether it is an Object that only reads what is on a target. */
export const onlyObserves = ({ carrier }: Placed): boolean => carrier !== undefined && policiesOf(carrier).observeOnly;

const BEST_MATCH_FIRST: readonly ((one: Placed, other: Placed) => boolean)[] = [
  (one, other) => one.key === other.key && onlyObserves(one) === onlyObserves(other),
  (one, other) => onlyObserves(one) === onlyObserves(other),
  (one, other) => one.key === other.key,
  () => true,
];

/**
 * Pairs each resource with the one of `others` that has its identity. Several Objects may name one remote resource, as when
 * one manages it and another observes it. Each then gets the most alike of those that are left.
 */
export function counterparts(resources: readonly Placed[], others: readonly Placed[]): Map<Placed, Placed> {
  const byId = groupBy(others, idOf);
  const pairs = new Map<Placed, Placed>();
  const taken = new Set<Placed>();
  for (const isAlike of BEST_MATCH_FIRST) {
    for (const placed of resources.filter((one) => !pairs.has(one))) {
      const other = byId.get(idOf(placed))?.find((one) => !taken.has(one) && isAlike(placed, one));
      if (!other) continue;
      pairs.set(placed, other);
      taken.add(other);
    }
  }
  return pairs;
}
