import { inspect } from 'node:util';
import { InputError } from '../manifests/input-error';

/** Jest seldom checks types, and a kind's name alone does not tell its API group. */
export function requireKind(method: string, given: unknown): void {
  const { apiVersion, kind } = (given ?? {}) as Record<string, unknown>;
  if ([apiVersion, kind].every((part) => typeof part === 'string' && part !== '')) return;
  throw new InputError(
    `${method}() takes a kind, and got ${inspect(given, { depth: 0, breakLength: Infinity })}. ` +
      "Pass an Xrd, an imported kind, a built-in one such as k8s.ConfigMap, or { apiVersion: 'v1', kind: 'ConfigMap' }.",
  );
}
