import { Construct } from 'constructs';
import type { Kind } from '../crossplane/kind';
import { expr } from '../expr/facade';
import { call, ref } from '../expr/node';
import { type Dependency, type ResourceEntry, rootFor } from './model';
import type { Placement } from './placement';
import { addResource } from './resource-entry';
import { usageKey } from './stored/names';
import { storedKey } from './stored/value-names';

const apiVersion = 'protection.crossplane.io/v1beta1';
const USAGE: Kind = { apiVersion, kind: 'Usage', plural: 'usages', scope: 'Namespaced' };
const CLUSTER_USAGE: Kind = { apiVersion, kind: 'ClusterUsage', plural: 'clusterusages', scope: 'Cluster' };

/** Composes the Usage that keeps `used` until `user` is gone. */
export function addUsage(scope: Construct, placement: Placement, user: ResourceEntry, used: Dependency): void {
  if (used.type !== 'resource') {
    throw new Error(
      `${user.where}: orderDeletion works between two resources. Give look-ups and loops to addDependency() without it.`,
    );
  }
  const [by, of] = [side(user), side(used)];
  if (by.kind.scope !== of.kind.scope) {
    throw new Error(
      `${user.where}: a Usage cannot join a namespaced and a cluster-scoped resource. Remove orderDeletion.`,
    );
  }

  const key = usageKey(storedKey(user), storedKey(used));
  const spansNamespaces = placement.xrd.scope === 'Cluster' && by.kind.scope === 'Namespaced';
  const conditions = [user.when, used.when].filter((when) => when !== undefined);
  const reference = ({ kind: { apiVersion, kind }, read }: typeof by, namespaced: boolean) => ({
    apiVersion,
    kind,
    resourceRef: { name: read('name'), namespace: namespaced ? read('namespace') : undefined },
  });
  addResource(new Construct(scope, `uses-${used.key}`), placement, {
    key,
    stem: key,
    kind: by.kind.scope === 'Cluster' ? CLUSTER_USAGE : USAGE,
    when: conditions.length === 0 || expr<boolean>(call('and', ...conditions)),
    body: {
      metadata: { namespace: spansNamespaces ? by.read('namespace') : undefined },
      spec: { of: reference(of, spansNamespaces), by: reference(by, false), replayDeletion: true },
    },
  });
}

function side(entry: ResourceEntry) {
  const root = rootFor(
    { part: 'carrier', entry },
    { kind: 'input', label: entry.carrier ? `${entry.key}.object` : entry.key },
  );
  return {
    kind: entry.carrier?.kind ?? entry.kind,
    read: (name: string) => expr(ref(root, ['metadata', name], 'waits')),
  };
}
