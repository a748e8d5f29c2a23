import { isProviderObject } from '../kubernetes/crossplane-kinds';
import { refusedChanges } from '../kubernetes/immutable-fields';
import { isBuiltIn, nameRule } from '../kubernetes/kinds';
import { groupKind, groupOf, type KubeObject } from '../kubernetes/manifest';
import { isValidName } from '../kubernetes/names';
import { equal, type Fields, isMapping, mapValues, merge, toBase64 } from '../kubernetes/values';
import { sha256 } from './identity';

// The simulator has no full schemas for Kubernetes' own kinds. These are the defaults that readiness rules read, and the
// refusals that compositions commonly meet.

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

/** The maps of an object whose values must all be strings. */
export function stringMaps(object: KubeObject): string[] {
  const data = ['Secret', 'ConfigMap'].includes(groupKind(object)) ? ['data', 'stringData', 'binaryData'] : [];
  return ['metadata.labels', 'metadata.annotations', ...data];
}

export function builtInProblems(object: KubeObject, old: KubeObject | undefined): string[] {
  const kind = groupKind(object);
  const refused = old ? refusedChanges(old, object) : [];
  const problems = refused.map(({ path }) => `${path}: Invalid value: field is immutable`);
  const { name } = object.metadata;
  if ((kind === 'Service' || kind === 'Namespace') && !isValidName(name, nameRule(object))) {
    problems.push(`metadata.name: Invalid value: "${name}": must be a DNS label of no more than 63 characters`);
  }
  if (kind !== 'Secret' && kind !== 'ConfigMap') return problems;
  for (const [key, value] of Object.entries(object.data ?? {})) {
    if (!/^[-.\w]{1,253}$/.test(key)) {
      const rule = "a valid config key must consist of alphanumeric characters, '-', '_' or '.'";
      problems.push(`data[${key}]: Invalid value: ${JSON.stringify(key)}: ${rule}`);
    }
    const encoded = String(value).replace(/[\r\n]/g, '');
    if (kind === 'Secret' && (encoded.length % 4 !== 0 || !/^[A-Za-z0-9+/]*={0,2}$/.test(encoded))) {
      problems.push(`data[${key}]: Invalid value: illegal base64 data`);
    }
  }
  return problems;
}
