// Conditions and events, in the form that function-status-transformer and function-kcl take them.
import type { FunctionCondition, FunctionResult, ResultTarget } from './protocol';
import { Fatal } from './responses';

export interface SetCondition {
  readonly target?: string;
  readonly force?: boolean;
  readonly condition?: { type?: string; status?: string; reason?: string; message?: string };
}

export interface CreateEvent {
  readonly target?: string;
  readonly event?: { type?: string; reason?: string; message?: string };
}

const targetOf = (target?: string): ResultTarget =>
  target === 'CompositeAndClaim' ? 'TARGET_COMPOSITE_AND_CLAIM' : 'TARGET_COMPOSITE';

/** The first condition of a type wins, unless a later one has `force`. */
export const isOvertaken = ({ force, condition }: SetCondition, earlier: readonly FunctionCondition[]): boolean =>
  !force && earlier.some(({ type }) => type === condition?.type);

export function conditionOf({ target, condition = {} }: SetCondition): FunctionCondition {
  const { type, status, reason, message } = condition;
  const known = status === 'True' ? 'TRUE' : status === 'False' ? 'FALSE' : 'UNKNOWN';
  return { type, status: `STATUS_CONDITION_${known}`, reason, message, target: targetOf(target) };
}

export function eventOf({ target, event = {} }: CreateEvent): FunctionResult {
  const { type = 'Normal', reason, message } = event;
  if (type !== 'Normal' && type !== 'Warning')
    throw new Fatal(`invalid type ${type}, must be one of [Normal, Warning]`);
  return {
    severity: type === 'Normal' ? 'SEVERITY_NORMAL' : 'SEVERITY_WARNING',
    reason,
    message,
    target: targetOf(target),
  };
}
