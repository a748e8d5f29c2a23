import { isProviderObject } from '../kubernetes/crossplane-kinds';
import { isBuiltIn } from '../kubernetes/kinds';
import { groupKind, groupOf, type KubeObject } from '../kubernetes/manifest';
import { equal, type Fields, isMapping, mapValues, merge, toBase64 } from '../kubernetes/values';
import { sha256 } from './identity';

// Of the API server's defaults, these are the ones that readiness rules read.

const rollingUpdate = { type: 'RollingUpdate' };

const specDefaults: Readonly<Record<string, Fields>> = {
  'Deployment.apps': { replicas: 1, progressDeadlineSeconds: 600, strategy: rollingUpdate },
  'StatefulSet.apps': { replicas: 1, podManagementPolicy: 'OrderedReady', updateStrategy: rollingUpdate },
  'DaemonSet.apps': { updateStrategy: rollingUpdate },
  'ReplicaSet.apps': { replicas: 1 },
  'Job.batch': { parallelism: 1, backoffLimit: 6, suspend: false },
  'CronJob.batch': { suspend: false, concurrencyPolicy: 'Allow' },
  'HorizontalPodAutoscaler.autoscaling': { minReplicas: 1 },
  Pod: { restartPolicy: 'Always' },
  Service: { type: 'ClusterIP' },
  'Object.kubernetes.m.crossplane.io': {
    managementPolicies: ['*'],
    providerConfigRef: { kind: 'ClusterProviderConfig', name: 'default' },
    watch: false,
  },
  'Object.kubernetes.crossplane.io': {
    managementPolicies: ['*'],
    deletionPolicy: 'Delete',
    providerConfigRef: { name: 'default' },
    watch: false,
  },
};

const initialStatuses: Readonly<Record<string, Fields>> = {
  'Deployment.apps': {},
  'StatefulSet.apps': { replicas: 0, availableReplicas: 0 },
  'DaemonSet.apps': { currentNumberScheduled: 0, desiredNumberScheduled: 0, numberMisscheduled: 0, numberReady: 0 },
  'Job.batch': {},
  'CronJob.batch': {},
  'HorizontalPodAutoscaler.autoscaling': { desiredReplicas: 0 },
  'Ingress.networking.k8s.io': { loadBalancer: {} },
  Service: { loadBalancer: {} },
  Namespace: { phase: 'Active' },
  PersistentVolumeClaim: { phase: 'Pending' },
  Pod: { phase: 'Pending' },
};

/** Kubernetes stores its own kinds as Go structs, which keep neither a null nor an empty list. */
function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (!isMapping(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null && !equal(item, []));
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutBlanks(item)]));
}

export function withBuiltInDefaults(given: KubeObject, old?: KubeObject): KubeObject {
  if (!isBuiltIn(given) && !isProviderObject(given)) return given;
  const kind = groupKind(given);
  const plain = isProviderObject(given) || given.kind === 'CustomResourceDefinition';
  const object = plain ? given : (withoutBlanks(given) as KubeObject);
  if (kind === 'Secret') {
    const { stringData, ...secret } = object;
    const data = isMapping(stringData) ? mapValues(stringData, (value) => toBase64(String(value))) : undefined;
    return merge({ type: 'Opaque', ...secret }, data ? { data } : {}) as KubeObject;
  }
  const defaults = kind === 'Service' ? { ...specDefaults[kind], ...addressOf(object, old) } : specDefaults[kind];
  return defaults ? { ...object, spec: merge(defaults, object.spec ?? {}) } : object;
}

/** The API server gives a Service its address as it is created, and an update that names none keeps it. */
function addressOf({ metadata: { namespace = '', name }, spec }: KubeObject, old: KubeObject | undefined): Fields {
  if (spec?.type === 'ExternalName') return {};
  const hashed = Buffer.from(sha256(`${namespace}/${name}`), 'hex').subarray(0, 2);
  const clusterIP = spec?.clusterIP ?? old?.spec?.clusterIP ?? `10.96.${hashed.join('.')}`;
  return { clusterIP, clusterIPs: [clusterIP] };
}

export function initialStatus(object: KubeObject): Fields | undefined {
  return initialStatuses[groupKind(object)];
}

/** Whether the API server counts this kind's generations. */
export function hasGeneration(object: KubeObject): boolean {
  const group = groupOf(object.apiVersion);
  return group === '' ? object.kind === 'Pod' : !['autoscaling', 'rbac.authorization.k8s.io'].includes(group);
}
