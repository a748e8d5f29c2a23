import { type Dict, typeOf } from '../../../go-template/engine/go/values';
import { findCondition } from '../../../kubernetes/conditions';
import { explaining, Fatal } from '../responses';
import type { ReadinessCheck } from './input';
import { find, parsePath } from './paths';

const READY: ReadinessCheck = { type: 'MatchCondition' };

function passes(check: ReadinessCheck, observed: Dict): boolean {
  const { type, fieldPath = '', matchCondition = { type: 'Ready', status: 'True' } } = check;
  if (type === 'None') return true;
  if (type === 'MatchCondition') {
    const status = findCondition(observed.status, matchCondition.type)?.status ?? 'Unknown';
    return status === matchCondition.status;
  }
  const value = find(observed, parsePath(fieldPath));
  if (value === undefined || type === 'NonEmpty') return value !== undefined;
  // An observed number is always a float, so MatchInteger never passes.
  const wanted = { MatchString: check.matchString, MatchInteger: check.matchInteger }[type] ?? type === 'MatchTrue';
  if (typeOf(value) !== typeOf(wanted)) throw new Fatal(`${fieldPath}: not a ${typeOf(wanted)}`);
  return value === wanted;
}

export function isReady(checks: readonly ReadinessCheck[] = [], observed: Dict): boolean {
  return (checks.length > 0 ? checks : [READY]).every((check, index) =>
    explaining(`cannot run readiness check at index ${index}`, () => passes(check, observed)),
  );
}
