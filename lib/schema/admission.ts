import { applyDefaults, prune } from './defaulting';
import type { OpenApiSchema, Problem } from './openapi';
import { checkRules, hasRules } from './rules';
import { validate, type Findings } from './validation';

export { applyDefaults, checkRules, prune, validate };
export type { Findings, Problem };

export interface Admission<T> extends Findings {
  /** What the API server would store. The input is left as it was. */
  readonly object: T;
  /** The paths of undeclared fields. They are dropped, or refused under strict field validation. */
  readonly pruned: string[];
}

/** The API server runs no rule after one of these, since a rule's types and cost rest on the schema. */
const blocksRules = /^(Required value|Unsupported value|Too long|Too many)|in body must be of type /;

/**
 * Does to a resource what the API server does with its CRD's `openAPIV3Schema`: prunes, fills defaults, validates and
 * runs the CEL rules. Of `metadata` it checks only what the schema says. Schemas are cached by identity, so do not change
 * one after use.
 *
 * @param old - The stored resource, for an update.
 */
export function admit<T>(schema: OpenApiSchema, object: T, old?: unknown): Admission<T> {
  const { object: known, pruned } = prune(schema, object);
  const filled = applyDefaults(schema, known);
  // The stored form is defaulted as it is read.
  const previous = old === undefined ? undefined : applyDefaults(schema, prune(schema, old).object);
  return { object: filled, pruned, ...checkValue(schema, filled, previous) };
}

/** `validate`, then `checkRules` if the API server would get that far. */
export function checkValue(schema: OpenApiSchema, value: unknown, old?: unknown, path = ''): Findings {
  const shape = validate(schema, value, old, path);
  if (!hasRules(schema) || shape.problems.some(({ message }) => blocksRules.test(message))) return shape;
  const rules = checkRules(schema, value, old, path);
  return { problems: [...shape.problems, ...rules.problems], unchecked: [...shape.unchecked, ...rules.unchecked] };
}
