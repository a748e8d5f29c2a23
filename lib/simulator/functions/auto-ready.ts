import { conditionsOf, isTrue } from '../../kubernetes/conditions';
import { valueAt } from '../../kubernetes/field-path';
import type { KubeObject } from '../../kubernetes/manifest';
import { type Fields, mapValues, own } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import { passingThrough } from './responses';

type Check = (status: Fields, spec: Fields, object: KubeObject) => boolean;

const exists: Check = () => true;
const hasIngressPoint: Check = (status) => valueAt(status, 'loadBalancer.ingress[0]') !== undefined;
const allEqual = (wanted: unknown, ...counts: unknown[]) => counts.every((n) => n !== undefined && n === wanted);

/** The first of these conditions that is True decides. */
const firstTrue =
  (good: string[], bad: string[]): Check =>
  (status) =>
    good.includes(
      conditionsOf(status).find((c) => c.status === 'True' && [...good, ...bad].includes(c.type))?.type ?? '',
    );

const checks: Readonly<Record<string, Check>> = {
  'v1 ConfigMap': exists,
  'v1 Secret': exists,
  'v1 ServiceAccount': exists,
  'v1 Namespace': exists,
  'v1 Service': (status, spec, object) => spec.type !== 'LoadBalancer' || hasIngressPoint(status, spec, object),
  'v1 PersistentVolumeClaim': ({ phase }) => phase === 'Bound',
  'v1 Pod': ({ phase }) => phase === 'Succeeded',
  'networking.k8s.io/v1 Ingress': hasIngressPoint,
  'apps/v1 Deployment': (status, { replicas = 1 }) =>
    allEqual(replicas, status.updatedReplicas, status.availableReplicas) && isTrue(status, 'Available'),
  'apps/v1 StatefulSet': (status, { replicas = 1 }) =>
    allEqual(replicas, status.readyReplicas, status.currentReplicas) &&
    allEqual(status.currentRevision, status.updateRevision),
  'apps/v1 DaemonSet': (status) =>
    allEqual(status.desiredNumberScheduled, status.numberReady, status.updatedNumberScheduled, status.numberAvailable),
  'apps/v1 ReplicaSet': (status, { replicas = 1 }, { metadata }) =>
    Number(status.observedGeneration ?? 0) >= (metadata.generation ?? 0) &&
    !isTrue(status, 'ReplicaFailure') &&
    Number(status.availableReplicas ?? 0) >= Number(replicas),
  'batch/v1 Job': firstTrue(['Complete'], ['Failed', 'Suspended']),
  'batch/v1 CronJob': (status, { suspend }) =>
    suspend === true ||
    (status.lastScheduleTime !== undefined &&
      (valueAt(status, 'active[0]') !== undefined ||
        Date.parse(String(status.lastSuccessfulTime)) >= Date.parse(status.lastScheduleTime as string))),
  'autoscaling/v2 HorizontalPodAutoscaler': firstTrue(
    ['ScalingActive', 'ScalingLimited'],
    ['FailedGetScale', 'FailedUpdateScale', 'FailedGetResourceMetric', 'InvalidSelector'],
  ),
};

function looksReady(object: KubeObject): boolean {
  const check = checks[`${object.apiVersion} ${object.kind}`];
  return check?.(object.status ?? {}, object.spec ?? {}, object) === true || isTrue(object.status, 'Ready');
}

/** function-auto-ready v0.7.0, with its faults: it calls a stuck rollout of one replica ready. */
export const autoReady = passingThrough(({ input = {}, observed, desired }) => {
  const setting = Object.keys(input).find((field) => field.startsWith('celHealthCheckCustomization'));
  if (setting) {
    const fix = 'Send the step to the real function with the `functions` option.';
    throw new InputError(`The simulator does not model function-auto-ready's ${setting}. ${fix}`);
  }
  if (!desired?.resources) return {};
  const resources = mapValues(desired.resources, (entry, key) => {
    const object = own(observed?.resources, key)?.resource as KubeObject | undefined;
    const undecided = (entry.ready ?? 'READY_UNSPECIFIED') === 'READY_UNSPECIFIED';
    return undecided && object && looksReady(object) ? { ...entry, ready: 'READY_TRUE' as const } : entry;
  });
  return { desired: { ...desired, resources } };
});
