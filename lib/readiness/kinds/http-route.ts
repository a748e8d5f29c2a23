import { and, eq, every, find, flatten, gte, length, lt, map, ne, not, optional, orElse, some } from '../../expr';
import { check } from '../check';
import type { Condition } from '../conditions';

interface Route {
  metadata: { generation: number };
  spec: { parentRefs: unknown[] };
  status: { parents: { conditions: Condition[] }[] };
}

const everyGatewaySays = (type: string) =>
  check<Route>(
    ({ metadata, status }) =>
      every(optional(status.parents), (parent) =>
        some(optional(parent.conditions), (one) =>
          and(eq(one.type, type), eq(one.status, 'True'), not(lt(one.observedGeneration, metadata.generation))),
        ),
      ),
    ({ status }) => {
      const conditions = flatten(map(optional(status.parents), (parent) => optional(parent.conditions)));
      const refusal = find(conditions, (one) => and(eq(one.type, type), ne(one.status, 'True')));
      return orElse(refusal.message, 'a Gateway has not seen the current spec');
    },
  );

/** A route has no conditions of its own. Each Gateway that it names reports on it. */
export const httpRoute = [
  check<Route>(
    ({ spec, status }) =>
      and(
        gte(length(optional(status.parents)), 1),
        gte(length(optional(status.parents)), length(optional(spec.parentRefs))),
      ),
    'a Gateway that it names has not taken it up, and may not exist',
  ),
  everyGatewaySays('Accepted'),
  everyGatewaySays('ResolvedRefs'),
];
