import { merge } from '../../lib/kubernetes/values';

const pods = (spec = {}) => ({
  metadata: { labels: { app: 'a', tier: 'b' } },
  spec: { containers: [{ name: 'main', image: 'a' }], ...spec },
});
const workload = { spec: { selector: { matchLabels: { app: 'a' } }, template: pods() } };
const otherSelector = { spec: { selector: { matchLabels: { tier: 'b' } } } };
const storage = (size) => ({ spec: { resources: { requests: { storage: size } } } });
const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' };

const smallest = {
  ConfigMap: { apiVersion: 'v1', data: { a: 'one' } },
  Secret: { apiVersion: 'v1', data: { a: 'b25l' } },
  Service: { apiVersion: 'v1', spec: { ports: [{ port: 80 }] } },
  PersistentVolumeClaim: merge({ apiVersion: 'v1', spec: { accessModes: ['ReadWriteOnce'] } }, storage('2Gi')),
  Deployment: { apiVersion: 'apps/v1', ...workload },
  DaemonSet: { apiVersion: 'apps/v1', ...workload },
  ReplicaSet: { apiVersion: 'apps/v1', ...workload },
  StatefulSet: { apiVersion: 'apps/v1', ...workload },
  Job: { apiVersion: 'batch/v1', spec: { template: pods({ restartPolicy: 'Never' }) } },
  RoleBinding: { apiVersion: 'rbac.authorization.k8s.io/v1', roleRef },
  StorageClass: { apiVersion: 'storage.k8s.io/v1', provisioner: 'example.org/a' },
  PriorityClass: { apiVersion: 'scheduling.k8s.io/v1', value: 1 },
  IngressClass: { apiVersion: 'networking.k8s.io/v1', spec: { controller: 'example.org/a' } },
};

const spec = (fields) => ({ spec: fields });
const indexed = spec({ completionMode: 'Indexed', completions: 2, parallelism: 2 });
const onExitCode = { action: 'FailJob', onExitCodes: { operator: 'In', values: [1] } };

// The kind, what it is created with, the edit, and the field for which the edit is refused.
const table: [keyof typeof smallest, any, any, string?][] = [
  ['Deployment', {}, otherSelector, 'spec.selector'],
  ['DaemonSet', {}, otherSelector, 'spec.selector'],
  ['ReplicaSet', {}, otherSelector, 'spec.selector'],
  ['StatefulSet', {}, spec({ serviceName: 'b' }), 'spec.serviceName'],
  ['StatefulSet', {}, spec({ podManagementPolicy: 'Parallel' }), 'spec.podManagementPolicy'],
  ['StatefulSet', {}, spec({ podManagementPolicy: 'OrderedReady', revisionHistoryLimit: 2 })],
  ['Job', {}, spec({ template: { spec: { hostname: 'b' } } }), 'spec.template'],
  ['Job', spec({ completions: 2 }), spec({ completionMode: 'Indexed' }), 'spec.completionMode'],
  ['Job', {}, spec({ completionMode: 'NonIndexed', completions: 1, backoffLimit: 1 })],
  ['Job', {}, spec({ parallelism: 2 })],
  ['Job', {}, spec({ completions: 2 }), 'spec.completions'],
  ['Job', indexed, spec({ completions: 3 }), 'spec.completions'],
  ['Job', indexed, spec({ completions: 3, parallelism: 3 })],
  ['Job', {}, spec({ podFailurePolicy: { rules: [onExitCode] } }), 'spec.podFailurePolicy'],
  ['Job', indexed, spec({ successPolicy: { rules: [{ succeededCount: 1 }] } }), 'spec.successPolicy'],
  ['Job', indexed, spec({ backoffLimitPerIndex: 1 }), 'spec.backoffLimitPerIndex'],
  ['Job', {}, spec({ managedBy: 'example.org/a' }), 'spec.managedBy'],
  ['PersistentVolumeClaim', {}, spec({ accessModes: ['ReadWriteMany'] }), 'spec.accessModes'],
  ['PersistentVolumeClaim', spec({ storageClassName: 'a' }), spec({ storageClassName: 'b' }), 'spec.storageClassName'],
  ['PersistentVolumeClaim', {}, spec({ volumeMode: 'Block' }), 'spec.volumeMode'],
  ['PersistentVolumeClaim', {}, spec({ volumeMode: 'Filesystem', volumeName: 'a' })],
  ['PersistentVolumeClaim', spec({ volumeName: 'a' }), spec({ volumeName: 'b' }), 'spec.volumeName'],
  ['PersistentVolumeClaim', {}, otherSelector, 'spec.selector'],
  ['PersistentVolumeClaim', {}, spec({ dataSource: { kind: 'PersistentVolumeClaim', name: 'a' } }), 'spec.dataSource'],
  ['PersistentVolumeClaim', {}, storage('1Gi'), 'spec.resources.requests.storage'],
  ['PersistentVolumeClaim', {}, storage('2048Mi')],
  ['Secret', {}, { type: 'example.org/b' }, 'type'],
  ['Secret', {}, { type: 'Opaque', immutable: true, data: { a: 'dHdv' } }],
  ['Secret', { immutable: true }, { data: { a: 'dHdv' } }, 'data'],
  ['ConfigMap', { immutable: true }, { data: { a: 'two' } }, 'data'],
  ['ConfigMap', { immutable: true }, { immutable: false }, 'immutable'],
  ['Service', {}, spec({ clusterIP: 'None' }), 'spec.clusterIP'],
  ['Service', spec({ clusterIP: 'None' }), spec({ clusterIP: undefined })],
  ['Service', {}, spec({ type: 'ExternalName', externalName: 'example.org' })],
  ['RoleBinding', {}, { roleRef: { name: 'edit' } }, 'roleRef'],
  ['StorageClass', {}, { parameters: { a: 'b' } }, 'parameters'],
  ['StorageClass', {}, { reclaimPolicy: 'Retain' }, 'reclaimPolicy'],
  ['StorageClass', {}, { volumeBindingMode: 'WaitForFirstConsumer' }, 'volumeBindingMode'],
  ['StorageClass', {}, { reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate', allowVolumeExpansion: true }],
  ['PriorityClass', {}, { value: 2 }, 'value'],
  ['PriorityClass', {}, { preemptionPolicy: 'Never' }, 'preemptionPolicy'],
  ['PriorityClass', {}, { preemptionPolicy: 'PreemptLowerPriority' }],
  ['IngressClass', {}, spec({ controller: 'example.org/b' }), 'spec.controller'],
];

/** Updates of Kubernetes' own kinds. test/cluster/immutable-fields.test.ts puts the same ones to a real API server. */
export const updates = table.map(([kind, created, edit, refused], index) => {
  const metadata = { name: `update-${index}`, ...(!kind.endsWith('Class') && { namespace: 'default' }) };
  const before: any = merge({ ...smallest[kind], kind, metadata }, created);
  const after = JSON.parse(JSON.stringify(merge(before, edit)));
  return { title: `${kind} ${refused ? 'refuses' : 'takes'} ${JSON.stringify(edit)}`, before, after, refused };
});
