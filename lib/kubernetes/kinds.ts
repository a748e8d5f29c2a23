import { type BuiltInSchema, loadSchema } from './built-in-schema';
import { groupKind, groupOf, type TypeName } from './manifest';
import { LABEL_NAME, type NameRule, PATH_SEGMENT_NAME, SERVICE_NAME, SUBDOMAIN_NAME } from './names';

/** A field that the API server refuses to change. */
export interface ImmutableField {
  readonly path: string;
  /** What the API server stores when the field is left out. */
  readonly default?: string;
}

/** What is known of one of Kubernetes' own kinds, as of Kubernetes 1.34. */
export interface BuiltInKind extends TypeName {
  readonly plural: string;
  readonly scope: 'Namespaced' | 'Cluster';
  /** The names with which an object of this kind works. A controller may need more than the API server demands. */
  readonly nameRule: NameRule;
  /** Fields that never change. immutable-fields.ts adds those that may change only in some ways. */
  readonly immutable: readonly ImmutableField[];
  /** The schema at this record's apiVersion. It is loaded on the first call. */
  schema(): BuiltInSchema;
}

/** The plural that English would give a kind. */
export function pluralOf(kind: string): string {
  const word = kind.toLowerCase();
  if (/[^aeiou]y$/.test(word)) return `${word.slice(0, -1)}ies`;
  return /(s|x|z|ch|sh)$/.test(word) ? `${word}es` : `${word}s`;
}

interface Details {
  readonly nameRule?: NameRule;
  readonly immutable?: readonly (string | ImmutableField)[];
}

function scoped(scope: BuiltInKind['scope']) {
  return (apiVersion: string, kind: string, details: Details = {}): BuiltInKind => {
    return {
      apiVersion,
      kind,
      plural: pluralOf(kind),
      scope,
      nameRule: details.nameRule ?? SUBDOMAIN_NAME,
      immutable: (details.immutable ?? []).map((field) => (typeof field === 'string' ? { path: field } : field)),
      schema: () => loadSchema({ apiVersion, kind }),
    };
  };
}

const namespaced = scoped('Namespaced');
const cluster = scoped('Cluster');

/** For a kind whose controller puts the name in a label. */
const NAME_IN_LABEL: NameRule = { ...SUBDOMAIN_NAME, maxLength: 63 };
/** For a kind whose controller adds a suffix to the name, and puts the result in a label. */
const SUFFIXED_NAME: NameRule = { ...LABEL_NAME, maxLength: 52 };

const RBAC = 'rbac.authorization.k8s.io/v1';
const ADMISSION = 'admissionregistration.k8s.io/v1';

/** The kinds that can be composed, and every other that is cluster-scoped. A built-in kind not listed is namespaced. */
export const builtInKinds: readonly BuiltInKind[] = [
  namespaced('v1', 'ConfigMap'),
  namespaced('v1', 'LimitRange'),
  cluster('v1', 'Namespace', { nameRule: LABEL_NAME }),
  cluster('v1', 'Node'),
  cluster('v1', 'PersistentVolume'),
  namespaced('v1', 'PersistentVolumeClaim', {
    immutable: [
      'spec.accessModes',
      // The API server lets a claim with no class get one, but a cluster's default class is filled in at creation.
      'spec.storageClassName',
      { path: 'spec.volumeMode', default: 'Filesystem' },
      'spec.selector',
      'spec.dataSource',
      'spec.dataSourceRef',
      'spec.resources.limits',
    ],
  }),
  namespaced('v1', 'Pod'),
  namespaced('v1', 'ResourceQuota'),
  namespaced('v1', 'Secret', { immutable: [{ path: 'type', default: 'Opaque' }] }),
  namespaced('v1', 'Service', { nameRule: SERVICE_NAME }),
  namespaced('v1', 'ServiceAccount'),
  namespaced('apps/v1', 'DaemonSet', { immutable: ['spec.selector'] }),
  namespaced('apps/v1', 'Deployment', { immutable: ['spec.selector'] }),
  namespaced('apps/v1', 'ReplicaSet', { immutable: ['spec.selector'] }),
  namespaced('apps/v1', 'StatefulSet', {
    nameRule: SUFFIXED_NAME,
    immutable: [
      'spec.selector',
      'spec.serviceName',
      'spec.volumeClaimTemplates',
      { path: 'spec.podManagementPolicy', default: 'OrderedReady' },
    ],
  }),
  namespaced('batch/v1', 'CronJob', { nameRule: SUFFIXED_NAME }),
  namespaced('batch/v1', 'Job', {
    nameRule: NAME_IN_LABEL,
    immutable: [
      // A suspended Job that never started takes some edits here. A manifest does not say whether it has started.
      'spec.template',
      'spec.selector',
      { path: 'spec.completionMode', default: 'NonIndexed' },
      'spec.podFailurePolicy',
      'spec.successPolicy',
      'spec.backoffLimitPerIndex',
      'spec.managedBy',
    ],
  }),
  namespaced('autoscaling/v2', 'HorizontalPodAutoscaler'),
  namespaced('policy/v1', 'PodDisruptionBudget'),
  namespaced('networking.k8s.io/v1', 'Ingress'),
  cluster('networking.k8s.io/v1', 'IngressClass', { immutable: ['spec.controller'] }),
  cluster('networking.k8s.io/v1', 'IPAddress'),
  namespaced('networking.k8s.io/v1', 'NetworkPolicy'),
  cluster('networking.k8s.io/v1', 'ServiceCIDR'),
  cluster(RBAC, 'ClusterRole', { nameRule: PATH_SEGMENT_NAME }),
  cluster(RBAC, 'ClusterRoleBinding', { nameRule: PATH_SEGMENT_NAME, immutable: ['roleRef'] }),
  namespaced(RBAC, 'Role', { nameRule: PATH_SEGMENT_NAME }),
  namespaced(RBAC, 'RoleBinding', { nameRule: PATH_SEGMENT_NAME, immutable: ['roleRef'] }),
  cluster('scheduling.k8s.io/v1', 'PriorityClass', {
    immutable: ['value', { path: 'preemptionPolicy', default: 'PreemptLowerPriority' }],
  }),
  cluster('storage.k8s.io/v1', 'CSIDriver'),
  cluster('storage.k8s.io/v1', 'CSINode'),
  cluster('storage.k8s.io/v1', 'StorageClass', {
    immutable: [
      'provisioner',
      'parameters',
      { path: 'reclaimPolicy', default: 'Delete' },
      { path: 'volumeBindingMode', default: 'Immediate' },
    ],
  }),
  cluster('storage.k8s.io/v1', 'VolumeAttachment'),
  cluster('storage.k8s.io/v1', 'VolumeAttributesClass'),
  cluster(ADMISSION, 'MutatingWebhookConfiguration'),
  cluster(ADMISSION, 'ValidatingAdmissionPolicy'),
  cluster(ADMISSION, 'ValidatingAdmissionPolicyBinding'),
  cluster(ADMISSION, 'ValidatingWebhookConfiguration'),
  cluster('apiextensions.k8s.io/v1', 'CustomResourceDefinition'),
  cluster('apiregistration.k8s.io/v1', 'APIService'),
  cluster('certificates.k8s.io/v1', 'CertificateSigningRequest'),
  cluster('flowcontrol.apiserver.k8s.io/v1', 'FlowSchema'),
  cluster('flowcontrol.apiserver.k8s.io/v1', 'PriorityLevelConfiguration'),
  cluster('node.k8s.io/v1', 'RuntimeClass'),
  cluster('resource.k8s.io/v1', 'DeviceClass'),
  cluster('resource.k8s.io/v1', 'ResourceSlice'),
];

const byGroupKind = new Map(builtInKinds.map((kind) => [groupKind(kind), kind]));

export const crdKind = 'CustomResourceDefinition.apiextensions.k8s.io';

/** The record of a kind, at any version. */
export function builtInKind(type: TypeName): BuiltInKind | undefined {
  return byGroupKind.get(groupKind(type));
}

/** Whether an API server knows the kind's group with no CRD. */
export function isBuiltIn({ apiVersion }: TypeName): boolean {
  return /^(|apps|batch|autoscaling|policy|(?!.*gateway|.*snapshot)[a-z.]+\.k8s\.io)$/.test(groupOf(apiVersion));
}

/** The names that work for any kind. Crossplane puts an XR's name in a label. */
export function nameRule(kind: TypeName & { readonly category?: string }): NameRule {
  return builtInKind(kind)?.nameRule ?? (kind.category === 'composite' ? NAME_IN_LABEL : SUBDOMAIN_NAME);
}
