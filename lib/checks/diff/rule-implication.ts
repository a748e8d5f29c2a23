import { callOf, type CelExpr, childrenOf, parseCel } from '../../schema/cel-syntax';

const textOf = (expr: CelExpr | undefined) =>
  JSON.stringify(expr, (key, value: unknown) =>
    key === 'id' ? undefined : typeof value === 'bigint' ? `${value}` : value,
  );

function numberOf(expr: CelExpr | undefined): number {
  const constant = expr?.exprKind.case === 'constExpr' ? expr.exprKind.value.constantKind : undefined;
  return constant?.case === 'int64Value' || constant?.case === 'doubleValue' ? Number(constant.value) : NaN;
}

/** For two tests of the same value by the same operator: whether passing the first bound means passing the second. */
function isLooser(operator: string, strict: CelExpr, loose: CelExpr): boolean {
  if (/^_<=?_$/.test(operator)) return numberOf(strict) <= numberOf(loose);
  if (/^_>=?_$/.test(operator)) return numberOf(strict) >= numberOf(loose);
  if (operator !== '@in' || [strict, loose].some(({ exprKind }) => exprKind.case !== 'listExpr')) return false;
  const allowed = childrenOf(loose).map(textOf);
  return childrenOf(strict).every((item) => allowed.includes(textOf(item)));
}

/** Whether `second` has an outcome whenever `first` has it. An error is neither outcome, and refuses the XR. */
function follows(first: CelExpr, second: CelExpr, outcome: boolean): boolean {
  if (textOf(first) === textOf(second)) return true;
  const [one, other] = [callOf(first), callOf(second)];
  const [all, any] = outcome ? ['_&&_', '_||_'] : ['_||_', '_&&_'];
  if (other?.name === all) return other.operands.every((part) => follows(first, part, outcome));
  if (one?.name === any) return one.operands.every((part) => follows(part, second, outcome));
  if (one?.name === all && one.operands.some((part) => follows(part, second, outcome))) return true;
  if (other?.name === any) return other.operands.some((part) => follows(first, part, outcome));

  const [[value, bound], [otherValue, otherBound]] = [one?.operands ?? [], other?.operands ?? []];
  if (!one || one.name !== other?.name || !value || !otherValue) return false;
  if (one.name === '!_') return follows(value, otherValue, !outcome);
  if (!bound || !otherBound || textOf(value) !== textOf(otherValue)) return false;
  return outcome ? isLooser(one.name, bound, otherBound) : isLooser(one.name, otherBound, bound);
}

/** Whether it can be proved that a validation rule admits all that an earlier one did. */
export function admitsAsMuch(earlier: string, rule: string): boolean {
  const [before, after] = [parseCel(earlier), parseCel(rule)];
  // A rule that reads oldSelf is not run when an XR is created.
  if (earlier.includes('oldSelf') && !rule.includes('oldSelf')) return false;
  return 'expr' in before && 'expr' in after && follows(before.expr, after.expr, true);
}
