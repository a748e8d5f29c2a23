import { and, eq, find, gte, lt, not, optional, orElse, some } from '../expr';
import type { Expr, Value } from '../expr/types';
import { type Check, check, holds } from './check';

export interface Condition {
  type: string;
  status: string;
  reason: string;
  message: string;
  observedGeneration: number;
}

/** Any object that may report conditions. */
export interface Reporting {
  metadata: { generation: number };
  status: { observedGeneration: number; conditions: Condition[] };
}

type WithConditions = { readonly status: { readonly conditions: Value<{ type: string; status: string }[]> } };

const conditionsOf = (object: WithConditions) => optional(object.status.conditions as Value<Condition[]>);

export function hasCondition(object: WithConditions, type: string, status = 'True'): Expr<boolean> {
  return some(conditionsOf(object), (one) => and(eq(one.type, type), eq(one.status, status)));
}

/** What an object says in a condition. */
export function explain(object: WithConditions, type: string): Expr<string> {
  return orElse(find(conditionsOf(object), (one) => eq(one.type, type)).message, `it does not report ${type} yet`);
}

/** A condition that is not in a bad state. */
export function never(type: string, status: string): Check {
  return {
    condition: type,
    unwanted: status,
    holds: holds<Reporting>((object) => not(hasCondition(object, type, status))),
  };
}

/** A condition that is True and, where it names a generation, is about the current one. */
export function currentCondition(type: string): Check {
  return {
    condition: type,
    holds: holds<Reporting>((object) =>
      some(optional(object.status.conditions), (one) =>
        and(eq(one.type, type), eq(one.status, 'True'), not(lt(one.observedGeneration, object.metadata.generation))),
      ),
    ),
  };
}

const NOT_SEEN = 'its controller has not seen the current spec';

/** For kinds whose controller always records the generation that it has acted on. */
export const generationSeen = check<Reporting>(
  ({ status, metadata }) => gte(status.observedGeneration, metadata.generation),
  NOT_SEEN,
);

/** For kinds whose controller may not record it. */
export const generationNotStale = check<Reporting>(
  ({ status, metadata }) => not(lt(status.observedGeneration, metadata.generation)),
  NOT_SEEN,
);
