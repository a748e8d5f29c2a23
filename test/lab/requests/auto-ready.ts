import type { Dice } from '../../runner/dice';
import { composite, fieldsOf } from './parts';

const KINDS = [
  ...['ConfigMap', 'Secret', 'ServiceAccount', 'Namespace', 'Service', 'PersistentVolumeClaim', 'Pod'].map(
    (kind) => `v1 ${kind}`,
  ),
  ...['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'].map((kind) => `apps/v1 ${kind}`),
  ...['batch/v1 Job', 'batch/v1 CronJob', 'networking.k8s.io/v1 Ingress', 'example.org/v1 Bucket'],
  ...['autoscaling/v2 HorizontalPodAutoscaler', 'autoscaling/v1 HorizontalPodAutoscaler'],
];
const COUNTS = [
  ...['replicas', 'updatedReplicas', 'availableReplicas', 'readyReplicas', 'currentReplicas', 'observedGeneration'],
  ...['desiredNumberScheduled', 'numberReady', 'updatedNumberScheduled', 'numberAvailable'],
];
const CONDITIONS = [
  ...['Ready', 'Available', 'ReplicaFailure', 'Complete', 'Failed', 'Suspended', 'AbleToScale', 'ScalingActive'],
  ...['ScalingLimited', 'FailedGetScale', 'FailedUpdateScale', 'FailedGetResourceMetric', 'InvalidSelector'],
];
const TIMES = ['2024-01-01T00:00:00Z', '2024-01-02T00:00:00Z'];

export function readinessRequest(roll: Dice) {
  const { pick, chance } = roll;
  const [apiVersion, kind] = pick(KINDS).split(' ');
  const status = {
    ...fieldsOf(roll, Object.fromEntries(COUNTS.map((count) => [count, [1, 1, 1, 1, 1, 0, 2]])), 90),
    ...fieldsOf(roll, {
      phase: ['Bound', 'Pending', 'Running', 'Succeeded', 'Failed'],
      loadBalancer: [{}, { ingress: [] }, { ingress: [{ ip: '192.0.2.1' }] }],
      currentRevision: ['a', 'a', 'b'],
      updateRevision: ['a'],
      lastScheduleTime: TIMES,
      lastSuccessfulTime: TIMES,
      ...(kind === 'CronJob' && { active: [[], [{ name: 'run' }]] }),
    }),
    conditions: (chance(50) ? CONDITIONS : CONDITIONS.toReversed())
      .filter((type) => chance(type === 'Available' ? 80 : 25))
      .map((type) => ({
        type,
        status: pick(['True', 'True', 'False']),
      })),
  };
  const spec = fieldsOf(roll, {
    replicas: [0, 1, 1, 2],
    type: ['ClusterIP', 'LoadBalancer', 'ExternalName'],
    suspend: [true, false, false],
    restartPolicy: ['Always', 'Never'],
  });
  const resource = {
    apiVersion,
    kind,
    metadata: { name: 'one', generation: pick([1, 2]) },
    spec,
    ...(chance(95) && { status }),
  };
  const ready = chance(90) ? undefined : pick(['READY_TRUE', 'READY_FALSE']);
  return {
    observed: { composite, resources: chance(95) ? { one: { resource } } : {} },
    desired: { resources: { one: { resource: { apiVersion, kind }, ready } } },
  };
}
