import type { NameRule } from '../kubernetes/names';
import { call, literal, type Node } from './node';

/** The text itself where it keeps the rule, and otherwise a cleaned prefix of it with its hash. */
export function fitName(text: Node, rule: NameRule): Node {
  return call('fitName', text, literal(rule.maxLength), literal(rule.pattern));
}
