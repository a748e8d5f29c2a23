import { Construct } from 'constructs';
import type { Kind, KindName } from '../crossplane/kind';
import { expr } from '../expr/facade';
import { ABSENT, call, literal, type Node, ref } from '../expr/node';
import { allEntries, type Dependency, type LookUpEntry, type ResourceEntry, rootFor } from './model';
import type { Placement } from './placement';
import { isRemovedFrom } from './removed';
import { addResource, isOwnNamespace } from './resource-entry';
import { usageKey } from './stored/names';
import { storedKey } from './stored/value-names';

const apiVersion = 'protection.crossplane.io/v1beta1';
const USAGE: Kind = { apiVersion, kind: 'Usage', plural: 'usages', scope: 'Namespaced' };
const CLUSTER_USAGE: Kind = { apiVersion, kind: 'ClusterUsage', plural: 'clusterusages', scope: 'Cluster' };

export const isUsage = ({ kind }: ResourceEntry) => kind.apiVersion === apiVersion;

/** One side of a Usage: an object in the control plane. */
export interface UsageSide {
  readonly key: string;
  readonly kind: KindName;
  readonly name: Node;
  readonly namespace: Node;
  readonly when?: Node;
}

/** Composes the Usage that keeps `used` until `user` is gone. */
export function addUsage(scope: Construct, placement: Placement, user: ResourceEntry, used: Dependency): void {
  if (used.type === 'loop') {
    throw new Error(
      `${user.where}: orderDeletion needs a resource or a look-up. ` +
        'To depend on a loop, call addDependency() without orderDeletion.',
    );
  }
  addUsageOf(
    scope,
    placement,
    user,
    used.type === 'resource' ? usageSideOf(used) : foundBy(used, placement, user.where),
  );
}

/** The same for any object, whether or not this XR composes it. A pair has one Usage, however often it is asked for. */
export function addUsageOf(scope: Construct, placement: Placement, user: ResourceEntry, of: UsageSide): void {
  const by = usageSideOf(user);
  const key = usageKey(by.key, of.key);
  const kind = [by, of].every((party) => party.kind.scope === 'Cluster') ? CLUSTER_USAGE : USAGE;
  const isComposed = allEntries(placement.model.entries).some(
    (one) =>
      one.type === 'resource' &&
      one.key === key &&
      one.kind === kind &&
      !isRemovedFrom(placement.composition, one.owner),
  );
  if (isComposed) return;

  const spansNamespaces = placement.xrd.scope === 'Cluster' && kind === USAGE;
  const home = by.kind.scope === 'Namespaced' ? by.namespace : of.namespace;
  // Crossplane files a Usage under its own namespace unless told otherwise, and would then protect nothing.
  const noNamespace = kind === USAGE ? literal('') : ABSENT;
  const ofNamespace = of.kind.scope === 'Cluster' ? noNamespace : spansNamespaces ? of.namespace : ABSENT;
  const conditions = [by.when, of.when].filter((when) => when !== undefined);
  addResource(new Construct(scope, key), placement, {
    key,
    stem: key,
    kind,
    when: conditions.length === 0 || expr<boolean>(call('and', ...conditions)),
    body: {
      metadata: { namespace: spansNamespaces ? expr(home) : undefined },
      spec: { of: reference(of, ofNamespace), by: reference(by, ABSENT), replayDeletion: true },
    },
  });
}

function reference({ kind: { apiVersion, kind }, name }: UsageSide, namespace: Node) {
  return { apiVersion, kind, resourceRef: { name: expr(name), namespace: expr(namespace) } };
}

function usageSideOf(entry: ResourceEntry): UsageSide {
  const root = rootFor(
    { part: 'carrier', entry },
    { kind: 'input', label: entry.carrier ? `${entry.key}.object` : entry.key },
  );
  return {
    key: storedKey(entry),
    kind: entry.carrier?.kind ?? entry.kind,
    name: ref(root, ['metadata', 'name'], 'waits'),
    namespace: ref(root, ['metadata', 'namespace'], 'waits'),
    when: entry.when,
  };
}

/** What a look-up finds. It has a Usage only while it finds something. */
function foundBy(entry: LookUpEntry, { xrd }: Placement, where: string): UsageSide {
  const { key, kind, namespace } = entry;
  if (xrd.scope === 'Namespaced' && namespace.kind !== 'absent' && !isOwnNamespace(namespace)) {
    throw new Error(
      `${where}: a namespaced XR cannot delay the deletion of ${key}, which is in another namespace. ` +
        'Remove orderDeletion.',
    );
  }
  const root = rootFor({ part: 'found', entry }, { kind: 'input', label: key });
  return {
    key,
    kind,
    name: ref(root, ['metadata', 'name'], 'waits'),
    namespace: ref(root, ['metadata', 'namespace'], 'waits'),
    when: call('isPresent', ref(root, ['metadata', 'name'], 'optional')),
  };
}
