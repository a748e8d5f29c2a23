import type { IConstruct } from 'constructs';
import { isDnsLabel } from '../schema/formats';

/** Returns `value` if Kubernetes takes it as a namespace or a label value, which also makes it safe as a folder. */
export function dnsLabel(scope: IConstruct, what: string, value: string): string {
  if (typeof value === 'string' && isDnsLabel(value)) return value;
  throw new Error(
    `${scope.node.path}: ${what} is ${JSON.stringify(value)}. ` +
      'Use at most 63 lower-case letters, digits and dashes, with no dash at either end.',
  );
}
