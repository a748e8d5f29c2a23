import { and, eq, gte, lt, not, optional, some } from '../expr';
import type { Expr, Value } from '../expr/types';
import { type Check, holds } from './check';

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

/** A condition that is not in a bad state. */
export function never(type: string, status: string): Check {
  return {
    shared: ['unwanted', type, status],
    holds: holds<Reporting>((object) => not(hasCondition(object, type, status))),
  };
}

/** A condition that is True and, where it names a generation, is about the current one. */
export function currentCondition(type: string): Check {
  return {
    shared: ['condition', type],
    holds: holds<Reporting>((object) =>
      some(optional(object.status.conditions), (one) =>
        and(eq(one.type, type), eq(one.status, 'True'), not(lt(one.observedGeneration, object.metadata.generation))),
      ),
    ),
  };
}

/** For kinds whose controller always records the generation that it has acted on. */
export const generationSeen: Check = {
  shared: ['generation', true],
  holds: holds<Reporting>(({ status, metadata }) => gte(status.observedGeneration, metadata.generation)),
};

/** For kinds whose controller may not record it. */
export const generationNotStale: Check = {
  shared: ['generation', false],
  holds: holds<Reporting>(({ status, metadata }) => not(lt(status.observedGeneration, metadata.generation))),
};
