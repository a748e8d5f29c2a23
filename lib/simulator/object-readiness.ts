import { available, type Condition, conditionsOf, isTrue, unavailable } from '../kubernetes/conditions';
import type { KubeObject } from '../kubernetes/manifest';
import { InputError } from '../manifests/input-error';
import { type CelInspection, evaluateCel, inspectCel } from '../schema/cel';
import { ReconcileError } from './reconcile-error';

export interface ReadinessPolicy {
  readonly policy?: string;
  readonly celQuery?: string;
}

const verdict = (ready: boolean): Condition => (ready ? available : unavailable);

// Parsing a query costs more than running it.
const inspections = new Map<string, CelInspection>();

function ask(query: string, object: KubeObject): Condition {
  if (!query) return { ...unavailable, message: 'cel query cannot be empty' };
  const inspection = inspections.get(query) ?? inspectCel(query);
  inspections.set(query, inspection);
  const result = evaluateCel(query, { object });
  if (result.kind === 'unsupported') throw new InputError(`The simulator ${result.message}, in the query: ${query}`);
  const compiles = result.kind === 'value' || !result.whileCompiling;
  // The provider wants a query whose static type is bool, and says nothing of one that is not.
  if (compiles && !inspection.isBoolean) return unavailable;
  if (result.kind === 'value') return verdict(result.value === true);
  return { ...unavailable, message: `failed to ${compiles ? 'eval the program' : 'compile query'}: ${result.message}` };
}

/** An Object's Ready condition, from the live resource. There is none under the default policy. */
export function derivedReadiness({ policy, celQuery: query = '' }: ReadinessPolicy, live: KubeObject) {
  switch (policy ?? 'SuccessfulCreate') {
    case 'SuccessfulCreate':
      return undefined;
    case 'DeriveFromObject':
      return verdict(isTrue(live.status, 'Ready'));
    case 'AllTrue': {
      const conditions = conditionsOf(live.status);
      return verdict(conditions.length > 0 && conditions.every(({ status }) => status === 'True'));
    }
    case 'DeriveFromCelQuery':
      return ask(query, live);
    default:
      throw new ReconcileError(`unknown readiness policy ${JSON.stringify(policy)}`);
  }
}
