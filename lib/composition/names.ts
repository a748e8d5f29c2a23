import { groupOf, type KindName } from '../crossplane/kind';
import { field, required } from '../expr/field';
import { call, invalid, literal, literalText, type Node } from '../expr/node';
import { fitName, isValidName, LABEL_NAME, type NameRule, SERVICE_NAME, SUBDOMAIN_NAME } from '../expr/object-name';

// Their controllers add a suffix, and put the result in a label.
const SUFFIXED: NameRule = { ...LABEL_NAME, maxLength: 52 };
const IN_LABELS: NameRule = { ...SUBDOMAIN_NAME, maxLength: 63 };
const PATH_SEGMENT: NameRule = { pattern: '^[^/%]*[^/%.][^/%]*$', maxLength: 253 };

const RULES: Readonly<Record<string, NameRule>> = {
  Service: SERVICE_NAME,
  Namespace: LABEL_NAME,
  'StatefulSet.apps': SUFFIXED,
  'CronJob.batch': SUFFIXED,
  'Job.batch': IN_LABELS,
};

export function groupKind({ apiVersion, kind }: Pick<KindName, 'apiVersion' | 'kind'>): string {
  return [kind, groupOf(apiVersion)].filter(Boolean).join('.');
}

export function nameRule(kind: KindName): NameRule {
  if (groupOf(kind.apiVersion) === 'rbac.authorization.k8s.io') return PATH_SEGMENT;
  return RULES[groupKind(kind)] ?? (kind.category === 'composite' ? IN_LABELS : SUBDOMAIN_NAME);
}

/** A name that the author gave. A fixed one must be valid, and a computed one is made valid if it is not. */
export function givenName(name: Node, rule: NameRule): Node {
  const text = literalText(name);
  if (text === undefined) return isAlwaysValid(name, rule) ? name : fitName(required(name, 'part of a name'), rule);
  if (isValidName(text, rule)) return name;
  return invalid(
    `"${text}" is not a valid name here. Use at most ${rule.maxLength} characters that match ${rule.pattern}.`,
  );
}

/** Spares the template a check for the XR's own name or namespace with a fixed prefix or suffix. */
function isAlwaysValid(name: Node, rule: NameRule): boolean {
  const parts = name.kind === 'call' && name.fn === 'format' ? name.args : [name];
  const worstCases = ['0', '0.0', '0'.repeat(63)].map((worst) =>
    parts.map((part) => {
      const path = part.kind === 'ref' && part.root.kind === 'xr' ? part.path.join('.') : '';
      if (path === 'metadata.namespace') return worst.replace('.', '-');
      return path === 'metadata.name' ? worst : (literalText(part) ?? '%');
    }),
  );
  return worstCases.every((texts) => isValidName(texts.join(''), rule));
}

/** A readable prefix and a hash of whatever must tell this name from others. Valid for any kind. */
export function hashedName(prefix: Node, identity: readonly Node[], maxLength = 63): Node {
  return call('hashedName', prefix, literal(maxLength), ...identity);
}

/**
 * The name of a resource that was given none. It differs between XRDs and namespaces, as cloud names must, and unlike
 * Crossplane's own it has no uid in it, so an XR that is made again finds what it retained.
 */
export function defaultName(xr: Node, xrd: KindName, key: string, fullKey: Node, maxLength: number): Node {
  const metadata = field(xr, 'metadata');
  const name = field(metadata, 'name');
  const namespace = xrd.scope === 'Namespaced' ? [field(metadata, 'namespace')] : [];
  const prefix = call('format', name, literal(`-${key}`));
  return hashedName(prefix, [literal(groupKind(xrd)), ...namespace, name, fullKey], Math.min(maxLength, 63));
}
