import { createHash } from 'node:crypto';
import { KubernetesObject } from '../../imports/object-kubernetes.m.crossplane.io';
import type { KindName } from '../crossplane/kind';
import { printCel } from '../expr/cel';
import { assertValid } from '../expr/inspect';
import { call } from '../expr/node';
import { SUBJECT } from '../readiness/check';
import type { Rule } from '../readiness/readiness';
import { inspectCel } from '../schema/cel';
import type { Access } from './target-access';

export const OBJECT: KindName = {
  ...KubernetesObject.GVK,
  plural: 'objects',
  scope: 'Namespaced',
  category: 'managed',
};

/** Shows the active policy in `kubectl get objects -L cdk8s-crossplane/readiness`. */
export const POLICY_LABEL = 'cdk8s-crossplane/readiness';

export const POLICIES: Readonly<Record<Access, readonly string[] | undefined>> = {
  manage: undefined,
  keep: ['Observe', 'Create', 'Update'],
  create: ['Observe', 'Create'],
  observe: ['Observe'],
};

/** A rule as an Object's `spec.readiness`. */
export function readinessSpec({ policy, checks, cel }: Rule, where: string): { policy: string; celQuery?: string } {
  if (policy !== 'DeriveFromCelQuery') return { policy };
  if (cel !== undefined) return { policy, celQuery: checked(cel, where) };
  const tree = call('and', ...checks.map(({ holds }) => holds));
  assertValid(tree, where);
  return { policy, celQuery: printCel(tree, SUBJECT, where) };
}

/** Nothing checks a query at admission, and one that is not a bool is never ready and gives no message. */
function checked(query: string, where: string): string {
  const { syntaxError, extensions, variables, isBoolean } = inspectCel(query);
  const unknown = variables.filter((name) => name !== 'object');
  const refuse = (text: string) => new Error(`${where}: the readiness query ${text}`);
  if (syntaxError !== undefined) throw refuse(`is not valid CEL: ${syntaxError}`);
  if (extensions.length > 0)
    throw refuse(`uses ${extensions.join(', ')}, which provider-kubernetes lacks. Use standard CEL.`);
  if (unknown.length > 0) throw refuse(`reads ${unknown.join(', ')}. Its only variable is "object".`);
  if (!isBoolean)
    throw refuse('is not known to be a bool, so it would never be ready. Compare it, as in "... == true".');
  return query;
}

/** The name that `hashedName` gives in a template, worked out at synth. */
export function staticObjectName(prefix: string, identity: readonly string[]): string {
  const clean = prefix
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 54)
    .replace(/-$/, '');
  return `${clean}-${createHash('sha256').update(identity.join('/')).digest('hex').slice(0, 8)}`;
}
