import { valueAt } from '../kubernetes/field-path';
import type { KubeObject } from '../kubernetes/manifest';
import type { Fields } from '../kubernetes/values';

// The statuses that Kubernetes' controllers write. As there, a count of zero is left out unless the API requires it.

export interface Situation {
  readonly object: KubeObject;
  readonly now: string;
  readonly message: string;
}

type StatusMaker = (situation: Situation) => Fields;

const ingressPoint = { loadBalancer: { ingress: [{ ip: '192.0.2.10' }] } };
const nodes = 3;

function conditions({ now }: Situation, ...list: [type: string, status: boolean, reason?: string, message?: string][]) {
  return {
    conditions: list.map(([type, status, reason, message]) => ({
      type,
      status: status ? 'True' : 'False',
      lastTransitionTime: now,
      ...(reason && { reason }),
      ...(message && { message }),
    })),
  };
}

function counts({ object }: Situation, numbers: Readonly<Record<string, number>>): Fields {
  const observedGeneration = object.metadata.generation;
  return { observedGeneration, ...Object.fromEntries(Object.entries(numbers).filter(([, count]) => count > 0)) };
}

const wanted = ({ object }: Situation, field = 'replicas'): number => Number(object.spec?.[field] ?? 1);

function deployment(at: Situation, replicas: number, updatedReplicas: number, ready: number): Fields {
  const unavailableReplicas = replicas - ready;
  return counts(at, { replicas, updatedReplicas, readyReplicas: ready, availableReplicas: ready, unavailableReplicas });
}

function statefulSet(at: Situation, updatedReplicas: number, readyReplicas: number): Fields {
  const { name, generation = 1 } = at.object.metadata;
  const replicas = wanted(at);
  const done = updatedReplicas === replicas && readyReplicas === replicas;
  return {
    ...counts(at, { readyReplicas, updatedReplicas, currentReplicas: done ? replicas : replicas - updatedReplicas }),
    replicas,
    availableReplicas: readyReplicas,
    collisionCount: 0,
    currentRevision: `${name}-${done ? generation : generation - 1}`,
    updateRevision: `${name}-${generation}`,
  };
}

function daemonSet(at: Situation, updatedNumberScheduled: number, numberReady: number): Fields {
  return {
    ...counts(at, { updatedNumberScheduled, numberAvailable: numberReady, numberUnavailable: nodes - numberReady }),
    desiredNumberScheduled: nodes,
    currentNumberScheduled: nodes,
    numberMisscheduled: 0,
    numberReady,
  };
}

/** What each Gateway that a route names says of it. */
function routeParents(at: Situation, ...accepted: [status: boolean, reason: string, message: string]): Fields {
  const observedGeneration = at.object.metadata.generation;
  const said = conditions(at, ['Accepted', ...accepted], ['ResolvedRefs', true, 'ResolvedRefs', 'All are resolved.']);
  const parents = (valueAt(at.object, 'spec.parentRefs') ?? []) as readonly Fields[];
  return {
    parents: parents.map((parentRef) => ({
      parentRef,
      controllerName: 'example.org/gateway',
      conditions: said.conditions.map((condition) => ({ ...condition, observedGeneration })),
    })),
  };
}

const minimumAvailable: [string, boolean, string, string] = [
  'Available',
  true,
  'MinimumReplicasAvailable',
  'Deployment has minimum availability.',
];

const unavailable: typeof minimumAvailable = [
  'Available',
  false,
  'MinimumReplicasUnavailable',
  'Deployment does not have minimum availability.',
];

export const healthyStatuses: Readonly<Record<string, StatusMaker>> = {
  'Deployment.apps': (at) => ({
    ...deployment(at, wanted(at), wanted(at), wanted(at)),
    ...conditions(at, minimumAvailable, ['Progressing', true, 'NewReplicaSetAvailable']),
  }),
  'StatefulSet.apps': (at) => statefulSet(at, wanted(at), wanted(at)),
  'DaemonSet.apps': (at) => daemonSet(at, nodes, nodes),
  'ReplicaSet.apps': (at) => ({
    ...counts(at, { fullyLabeledReplicas: wanted(at), readyReplicas: wanted(at), availableReplicas: wanted(at) }),
    replicas: wanted(at),
  }),
  'Job.batch': (at) => ({
    startTime: at.now,
    completionTime: at.now,
    succeeded: wanted(at, 'completions'),
    ready: 0,
    ...conditions(at, ['SuccessCriteriaMet', true, 'CompletionsReached'], ['Complete', true, 'CompletionsReached']),
  }),
  'CronJob.batch': ({ now }) => ({ lastScheduleTime: now, lastSuccessfulTime: now }),
  Pod: (at) => ({
    ...counts(at, {}),
    ...(at.object.spec?.restartPolicy === 'Always'
      ? { phase: 'Running', podIP: '10.244.0.10', ...conditions(at, ['Ready', true], ['ContainersReady', true]) }
      : { phase: 'Succeeded', ...conditions(at, ['Ready', false, 'PodCompleted']) }),
  }),
  PersistentVolumeClaim: ({ object }) => ({
    phase: 'Bound',
    accessModes: object.spec?.accessModes,
    capacity: valueAt(object, 'spec.resources.requests'),
  }),
  PersistentVolume: () => ({ phase: 'Available' }),
  Service: ({ object }) => (object.spec?.type === 'LoadBalancer' ? ingressPoint : { loadBalancer: {} }),
  'Ingress.networking.k8s.io': () => ingressPoint,
  'HTTPRoute.gateway.networking.k8s.io': (at) => routeParents(at, true, 'Accepted', 'The route is accepted.'),
  'HorizontalPodAutoscaler.autoscaling': (at) => ({
    currentReplicas: wanted(at, 'minReplicas'),
    desiredReplicas: wanted(at, 'minReplicas'),
    ...conditions(
      at,
      ['AbleToScale', true, 'ReadyForNewScale'],
      ['ScalingActive', true, 'ValidMetricFound'],
      ['ScalingLimited', false, 'DesiredWithinRange'],
    ),
  }),
  'PodDisruptionBudget.policy': (at) => ({
    ...counts(at, { currentHealthy: 2, desiredHealthy: 1, disruptionsAllowed: 1, expectedPods: 2 }),
    ...conditions(at, ['DisruptionAllowed', true, 'SufficientPods']),
  }),
  Namespace: () => ({ phase: 'Active' }),
  'CustomResourceDefinition.apiextensions.k8s.io': (at) => ({
    acceptedNames: at.object.spec?.names,
    ...conditions(at, ['NamesAccepted', true, 'NoConflicts'], ['Established', true, 'InitialNamesAccepted']),
  }),
};

/** A rollout whose first new pod never gets ready, while the old pods go on serving. */
export const stuckStatuses: Readonly<Record<string, StatusMaker>> = {
  'Deployment.apps': (at) => {
    // Here the old pods go first, so none serves.
    const isRecreated = valueAt(at.object, 'spec.strategy.type') === 'Recreate';
    return {
      ...(isRecreated ? deployment(at, wanted(at), wanted(at), 0) : deployment(at, wanted(at) + 1, 1, wanted(at))),
      ...conditions(at, isRecreated ? unavailable : minimumAvailable, ['Progressing', true, 'ReplicaSetUpdated']),
    };
  },
  'StatefulSet.apps': (at) => statefulSet(at, 1, wanted(at) - 1),
  'DaemonSet.apps': (at) => daemonSet(at, 1, nodes - 1),
};

export const failedStatuses: Readonly<Record<string, StatusMaker>> = {
  'Deployment.apps': (at) => ({
    ...deployment(at, wanted(at), wanted(at), 0),
    ...conditions(at, unavailable, ['Progressing', false, 'ProgressDeadlineExceeded', at.message]),
  }),
  'StatefulSet.apps': (at) => statefulSet(at, wanted(at), 0),
  'DaemonSet.apps': (at) => daemonSet(at, nodes, 0),
  'Job.batch': (at) => ({
    startTime: at.now,
    failed: wanted(at, 'backoffLimit') + 1,
    ready: 0,
    ...conditions(at, ['Failed', true, 'BackoffLimitExceeded', at.message]),
  }),
  Pod: (at) => ({ ...counts(at, {}), phase: 'Failed', ...conditions(at, ['Ready', false, 'PodFailed', at.message]) }),
  'CronJob.batch': ({ now }) => ({ lastScheduleTime: now }),
  PersistentVolumeClaim: () => ({ phase: 'Lost' }),
  'HTTPRoute.gateway.networking.k8s.io': (at) => routeParents(at, false, 'NotAllowedByListeners', at.message),
};
