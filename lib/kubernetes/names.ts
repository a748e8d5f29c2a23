import type { IConstruct } from 'constructs';

/** What a name must look like. The pattern means the same in JavaScript and in Go. */
export interface NameRule {
  readonly pattern: string;
  readonly maxLength: number;
}

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';

export const SUBDOMAIN_NAME: NameRule = { pattern: `^${LABEL}([.]${LABEL})*$`, maxLength: 253 };
export const LABEL_NAME: NameRule = { pattern: `^${LABEL}$`, maxLength: 63 };
export const SERVICE_NAME: NameRule = { pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$', maxLength: 63 };
export const PATH_SEGMENT_NAME: NameRule = { pattern: '^[^/%]*[^/%.][^/%]*$', maxLength: 253 };

export function isValidName(name: string, rule: NameRule): boolean {
  return name.length <= rule.maxLength && new RegExp(rule.pattern).test(name);
}

const labelName = new RegExp(LABEL_NAME.pattern);
const subdomainName = new RegExp(SUBDOMAIN_NAME.pattern);

export const isDnsLabel = (text: string): boolean => text.length <= LABEL_NAME.maxLength && labelName.test(text);
export const isDnsSubdomain = (text: string): boolean =>
  text.length <= SUBDOMAIN_NAME.maxLength && subdomainName.test(text);

export const isLabelValue = (text: string): boolean => /^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$/.test(text);

/** Whether a text can be the key of a label or an annotation: `[prefix/]name`. */
export function isQualifiedName(key: string): boolean {
  const slash = key.indexOf('/');
  const name = key.slice(slash + 1);
  return name !== '' && isLabelValue(name) && (slash < 0 || isDnsSubdomain(key.slice(0, slash)));
}

/** Returns `value` if Kubernetes takes it as a namespace or a label value, which also makes it safe as a folder. */
export function dnsLabel(scope: IConstruct, what: string, value: string): string {
  if (typeof value === 'string' && isDnsLabel(value)) return value;
  throw new Error(
    `${scope.node.path}: ${what} is ${JSON.stringify(value)}. ` +
      'Use at most 63 lower-case letters, digits and dashes, with no dash at either end.',
  );
}
