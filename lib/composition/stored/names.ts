// Format 1 of keys and names. In Crossplane a new key is a deletion, and a new name is another object.
import { createHash } from 'node:crypto';
import type { KindName } from '../../crossplane/kind';
import { field, required } from '../../expr/field';
import { call, invalid, literal, literalText, type Node } from '../../expr/node';
import { fitName } from '../../expr/object-name';
import { groupKind } from '../../kubernetes/manifest';
import { isValidName, type NameRule } from '../../kubernetes/names';

/** It differs from the key of the same resource composed natively, or a switch between the two would leak one. */
export const remoteKey = (id: string) => `remote-${id}`;

/** What stood in a resource's default name under its first key. */
export function firstStem(stem: string, key: string, firstKey: string): string {
  if (key === stem) return firstKey;
  return key === remoteKey(stem) && firstKey.startsWith(remoteKey('')) ? firstKey.slice(remoteKey('').length) : stem;
}

export const usageKey = (user: string, used: string) => `${user}-uses-${used}`;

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
function hashedName(prefix: Node, identity: readonly Node[], maxLength = 63): Node {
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

export const CONNECTION_SECRET_KEY = 'connection-secret';

/** It has no hash, since people write it in their own manifests. The kind keeps two APIs' XRs of one name apart. */
export function connectionSecretName(xr: Node, xrd: KindName): Node {
  return call('format', field(field(xr, 'metadata'), 'name'), literal(`-${xrd.kind.toLowerCase()}-connection`));
}

/** The provider checks no ownership. With an Object named after what it owns, Crossplane refuses a second claimant. */
export function objectName(target: Node, kind: KindName, namespace: Node, name: Node): Node {
  const owned = [target, literal(groupKind(kind)), namespace.kind === 'absent' ? literal('') : namespace, name];
  return hashedName(call('format', literal(`${kind.kind}-`), name), owned);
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
