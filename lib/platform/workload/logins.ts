import {
  type CompositionScope,
  type Expr,
  k8s,
  type KindName,
  merge,
  optional,
  orElse,
  Readiness,
  toMap,
  type Value,
} from '../../core';
import type { Destination } from '../destination';
import type { DataServiceStatus } from '../data-service/schema';

type SecretLocation = Pick<DataServiceStatus, 'secretName' | 'secretVersion' | 'secretVersionFrom'>;

/** The data services of one kind that a Workload uses. */
interface Bindings {
  readonly kind: KindName;
  readonly used: Value<{ prefix: string; name: string }[]>;
}

/**
 * The version of each Secret that a Workload logs in with, by the prefix of its variables. It is a resourceVersion,
 * which says nothing of the password, and is absent while the Secret is.
 *
 * The Workload looks Secrets up itself, and whether or not their services are ready. Look-ups repeat once a minute, so
 * news that went through a data service's look-up first would take two.
 */
export function secretVersions(
  scope: CompositionScope,
  destination: Destination,
  bindings: readonly Bindings[],
): Expr<Record<string, string>> {
  const versions = bindings.map(({ kind, used }) => {
    const key = `login-${kind.kind.toLowerCase()}`;
    const loop = scope.forEach(used, { key: (one) => one.prefix }, (each, { prefix, name }) => {
      const service = each.lookUp<unknown, SecretLocation>(key, kind, {
        name,
        optional: true,
        readiness: Readiness.successfulCreate(),
      });
      const { status } = service.observed;
      const secret = each.lookUp(`${key}-secret`, k8s.Secret, {
        name: optional(destination.isRemote ? status.secretVersionFrom : status.secretName),
        optional: true,
      });
      const seen = optional(secret.observed.metadata.resourceVersion);
      return { prefix, version: destination.isRemote ? orElse(status.secretVersion, seen) : seen };
    });
    return toMap(
      loop.collect(`${key}.versions`, (round) => round),
      ({ prefix, version }) => [prefix, optional(version)],
    );
  });
  return versions.reduce((all, more) => merge(all, more));
}
