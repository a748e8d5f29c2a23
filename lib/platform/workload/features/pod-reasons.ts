import {
  and,
  concat,
  type Expr,
  eq,
  find,
  first,
  flatten,
  gt,
  ifPresent,
  isPresent,
  k8s,
  type Kind,
  map,
  not,
  optional,
  or,
  orElse,
  Readiness,
  some,
  str,
} from '../../../core';
import type { Pod } from '../../../../imports/kubernetes/core';
import { defineWorkloadFeature, type WorkloadParts } from '../feature';

/** An EndpointSlice has a generated name, so only this older kind can be read without a list. */
const ENDPOINTS: Kind<{ subsets?: { notReadyAddresses?: { targetRef?: { name?: string } }[] }[] }> = {
  apiVersion: 'v1',
  kind: 'Endpoints',
  plural: 'endpoints',
  scope: 'Namespaced',
};

/** How long a rollout may make no progress before it counts as stalled. Kubernetes only reports that, and goes on. */
const DEADLINE_SECONDS = 60;

/** A watch would copy every pod of the target into the provider. */
const READ = { observeOnly: true, watch: false };

type Conditions = Expr<{ type: string; status: string; reason?: string; message?: string }[] | undefined>;

const has = (conditions: Conditions, type: string, status: string) =>
  some(optional(conditions), (one) => and(eq(one.type, type), eq(one.status, status)));

const POD_WORKS = Readiness.rule<Pod>(
  ({ status }) => has(status.conditions, 'Ready', 'True'),
  ({ status }) => {
    const all = concat(optional(status.initContainerStatuses), optional(status.containerStatuses));
    const container = find(all, ({ ready }) => not(eq(ready, true)));
    const ended = ifPresent(
      orElse(container.state.terminated, optional(container.lastState.terminated)),
      ({ exitCode, reason }) =>
        str`its last run ended with exit code ${orElse(exitCode, 0)} (${orElse(reason, 'Error')})`,
    );
    // The message of a crash loop gives only its back-off delay, and not its cause.
    const waiting = ifPresent(
      optional(container.state.waiting.reason),
      (reason) => str`${reason}: ${orElse(ended, orElse(optional(container.state.waiting.message), 'no details'))}`,
    );
    return orElse(waiting, orElse(ended, 'it runs, but its readiness probe does not pass'));
  },
);

/**
 * Makes a stalled Workload on a target report why one of its pods is not ready, such as ImagePullBackOff. It adds no
 * field.
 */
export function podReasons() {
  return defineWorkloadFeature({ extend: readUnreadyPod });
}

/** Only while the Deployment is stalled, one Object finds a pod's name in the Service's Endpoints, and another reads it. */
function readUnreadyPod({ deployment, service, destination }: WorkloadParts): void {
  // Crossplane can read a pod of its own cluster only by caching them all.
  if (!destination.isRemote) return;
  deployment.patch({ spec: { progressDeadlineSeconds: DEADLINE_SECONDS } });

  const { conditions } = deployment.lastSeen.status;
  const hasRolledOut = some(optional(conditions), ({ reason }) => eq(reason, 'NewReplicaSetAvailable'));
  const isStalled = and(
    or(has(conditions, 'Progressing', 'False'), hasRolledOut),
    gt(orElse(deployment.lastSeen.status.unavailableReplicas, 0), 0),
  );
  const endpoints = destination.resource(
    'endpoints',
    ENDPOINTS,
    { metadata: { name: service.name } },
    { ...READ, when: and(isStalled, isPresent(service.lastSeen)), readiness: Readiness.successfulCreate() },
  );

  const subsets = orElse(endpoints.lastSeen.subsets, []);
  const unready = flatten(map(subsets, ({ notReadyAddresses }) => orElse(optional(notReadyAddresses), [])));
  const name = optional(first(unready).targetRef.name);
  destination.resource(
    'unready-pod',
    k8s.Pod,
    { metadata: { name: orElse(name, 'none') } },
    {
      ...READ,
      when: and(isStalled, isPresent(name)),
      readiness: POD_WORKS,
    },
  );
}
