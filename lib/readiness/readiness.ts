import { and, eq, every, gt, length } from '../expr';
import { type Check, check, type Reason, type Test } from './check';
import { currentCondition, generationNotStale, type Reporting } from './conditions';
import { type KindIdentity, kindRule } from './kind-rules';

declare const JUDGES: unique symbol;

/** provider-kubernetes' readiness policies. */
export type Policy = 'SuccessfulCreate' | 'DeriveFromObject' | 'AllTrue' | 'DeriveFromCelQuery';

export interface ReadinessRule {
  /** Names the rule in a template, so that resources share it. */
  readonly name?: string;
  readonly checks: readonly Check[];
  readonly policy: Policy;
  /** CEL as its author wrote it. Such a rule has no template form. */
  readonly cel?: string;
}

/**
 * What it means for an object to be working. One rule serves a native resource, where it becomes part of the template,
 * and a remote one, where it becomes provider-kubernetes' readiness policy.
 *
 * @typeParam T - The type of the object that the rule reads.
 */
export class Readiness<in T = unknown> {
  /** The rule that a kind has by default. */
  static of(kind: KindIdentity & { readonly readiness?: Readiness<never> }): Readiness {
    return ruleFor(kind, undefined, 'Readiness.of');
  }

  /** The object exists, at its current spec. On a target this is the `SuccessfulCreate` policy. */
  static successfulCreate(): Readiness {
    return Readiness._from([]);
  }

  /** The object has `Ready=True`. On a target this is the `DeriveFromObject` policy. */
  static deriveFromObject(): Readiness {
    return new Readiness({ ...Readiness.condition('Ready')._rule, policy: 'DeriveFromObject' });
  }

  /** The object has conditions, and all are True. On a target this is the `AllTrue` policy. */
  static allTrue(): Readiness {
    const allTrue = check<Reporting>(
      ({ status }) =>
        and(
          gt(length(status.conditions), 0),
          every(status.conditions, (one) => eq(one.status, 'True')),
        ),
      'not all of its conditions are True',
    );
    return new Readiness({ name: 'all-true', checks: [generationNotStale, allTrue], policy: 'AllTrue' });
  }

  /** Raw CEL over `object`, for remote objects only. This is the `DeriveFromCelQuery` policy. */
  static deriveFromCelQuery(query: string): Readiness {
    return new Readiness({ checks: [], policy: 'DeriveFromCelQuery', cel: query });
  }

  /** The object has a condition that is True, and that is not about an older generation. */
  static condition(type = 'Ready'): Readiness {
    return Readiness._from([generationNotStale, currentCondition(type)], `condition-${type}`);
  }

  /**
   * A typed rule of your own. A comparison that reads a missing field is false.
   *
   * @param reason - What the XR says while the rule does not hold.
   */
  static rule<T>(test: Test<T>, reason: Reason<T> = 'its readiness rule does not hold'): Readiness<T> {
    return Readiness._from([generationNotStale, check(test, reason)]);
  }

  /** All of several rules. The first that does not hold gives the reason. */
  static all<T>(...rules: Readiness<T>[]): Readiness<T> {
    if (rules.some((rule) => rule._rule.cel !== undefined)) {
      throw new Error('Readiness.all: raw CEL cannot be combined. Join the queries with &&, or use Readiness.rule().');
    }
    return Readiness._from([...new Set(rules.flatMap((rule) => rule._rule.checks))]);
  }

  /** @internal */
  static _from(checks: readonly Check[], name?: string): Readiness {
    return new Readiness({ name, checks, policy: checks.length === 0 ? 'SuccessfulCreate' : 'DeriveFromCelQuery' });
  }

  /** Only tells TypeScript the type of the object. It never has a value. */
  declare readonly [JUDGES]?: (object: T) => void;

  /** @internal */
  readonly _rule: ReadinessRule;

  private constructor(rule: unknown) {
    this._rule = rule as ReadinessRule;
  }
}

/** The rule that was given, or else the kind's, if it has one. */
export function findRule(kind: KindIdentity & { readonly readiness?: Readiness<never> }, given?: Readiness<never>) {
  const chosen = given ?? kind.readiness;
  if (chosen) return chosen as Readiness;
  const known = kindRule(kind);
  return known && Readiness._from(known[1], known[0]);
}

/**
 * The rule that was given, or else the kind's. There is no fallback, because "it exists" would call a broken resource
 * ready.
 */
export function ruleFor(kind: KindIdentity, given: Readiness<never> | undefined, where: string): Readiness {
  const rule = findRule(kind, given);
  if (rule) return rule;
  throw new Error(
    `${where}: ${kind.kind} (${kind.apiVersion}) has no readiness rule. Set readiness to Readiness.condition() if it ` +
      'reports Ready, Readiness.successfulCreate() if it only needs to exist, or a Readiness.rule() of your own.',
  );
}
