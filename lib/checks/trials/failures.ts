import { quotesSampleValue } from '../../testing/scenarios/sample-quotes';
import type { Run } from '../runs';

/** The failures of a pass that have a rule of their own, by what Crossplane or the API server says of them. */
export const FAILURES = {
  status: /cannot apply composite resource status/,
  immutable: /immutable/i,
  clusterScoped: /cannot apply cluster scoped/,
  selectorPath: /cannot get value from field path "spec\./,
  parse: /cannot parse the provided templates/,
  assertion: /error calling fail: /,
  missingValue: /<no value>|<nil>|%!\w\(/,
} as const;

export function quotesMadeUpValue({ xr, xrd, source }: Run, message: string): boolean {
  return !source && quotesSampleValue(xr, xrd.definition, message);
}
