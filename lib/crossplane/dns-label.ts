import type { IConstruct } from 'constructs';

/** Returns `value` if Kubernetes takes it as a namespace or a label value, which also makes it safe as a folder. */
export function dnsLabel(scope: IConstruct, what: string, value: string): string {
  if (typeof value === 'string' && /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(value)) return value;
  throw new Error(
    `${scope.node.path}: ${what} is ${JSON.stringify(value)}. ` +
      'Use at most 63 lower-case letters, digits and dashes, with no dash at either end.',
  );
}
