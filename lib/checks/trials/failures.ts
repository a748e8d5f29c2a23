import { leavesOf } from '../fields';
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

/** Whether a message quotes a text that was made up for a sample. One that the XRD itself lists is as real as any. */
export function quotesMadeUpValue({ xr, xrd, source }: Run, message: string): boolean {
  const listed = leavesOf(xrd.definition.spec.versions).flatMap(([path, value]) =>
    path.some((step) => step === 'enum' || step === 'default' || step === 'example') ? [value] : [],
  );
  const quoted = message.match(/"[^"]*"/g) ?? [];
  const own = leavesOf(source ? {} : xr.spec).flatMap(([path, value]) => [
    value,
    ...(path.length > 1 ? path.slice(-1) : []),
  ]);
  const isIn = (text: string) =>
    text === '' ? /Required value|""/.test(message) : quoted.some((one) => one.includes(text));
  return own.some((value) =>
    typeof value === 'string'
      ? !listed.includes(value) && isIn(value)
      : typeof value === 'number' && !listed.includes(value) && message.includes(`value: ${value}:`),
  );
}
