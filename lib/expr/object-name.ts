import { call, literal, type Node } from './node';

/** What a name must look like. The pattern means the same in JavaScript and in Go. */
export interface NameRule {
  readonly pattern: string;
  readonly maxLength: number;
}

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';

export const SUBDOMAIN_NAME: NameRule = { pattern: `^${LABEL}([.]${LABEL})*$`, maxLength: 253 };
export const LABEL_NAME: NameRule = { pattern: `^${LABEL}$`, maxLength: 63 };
export const SERVICE_NAME: NameRule = { pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$', maxLength: 63 };

export function isValidName(name: string, rule: NameRule): boolean {
  return name.length <= rule.maxLength && new RegExp(rule.pattern).test(name);
}

/** The text itself where it keeps the rule, and otherwise a cleaned prefix of it with its hash. */
export function fitName(text: Node, rule: NameRule): Node {
  return call('fitName', text, literal(rule.maxLength), literal(rule.pattern));
}
