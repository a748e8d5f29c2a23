import { toNode } from '../expr/facade';
import { describe, findNode } from '../expr/inspect';

/** cdk8s would write an expression out as if it were a value. `why` ends the sentence "… is an expression, which". */
export function refuseExpressions(value: unknown, where: string, why: string): void {
  const computed = findNode(
    toNode(value),
    ({ kind }) => !['literal', 'absent', 'list', 'object', 'invalid'].includes(kind),
  );
  if (computed) throw new Error(`${where}: ${describe(computed)} is an expression, which ${why}`);
}
