import type * as apiextensions from '../../imports/kubernetes/apiextensions';
import type * as apps from '../../imports/kubernetes/apps';
import type * as autoscaling from '../../imports/kubernetes/autoscaling';
import type * as batch from '../../imports/kubernetes/batch';
import type * as core from '../../imports/kubernetes/core';
import type * as networking from '../../imports/kubernetes/networking';
import type * as policy from '../../imports/kubernetes/policy';
import type * as rbac from '../../imports/kubernetes/rbac';
import type * as scheduling from '../../imports/kubernetes/scheduling';
import type * as storage from '../../imports/kubernetes/storage';
import type { Kind } from '../crossplane/kind';
import type { SecretText } from '../expr/types';
import { builtInKind } from '../kubernetes/kinds';

interface Described {
  apiVersion?: string;
  kind?: string;
  status?: unknown;
}

type BuiltIn<T extends Described> = Kind<
  Omit<T, 'apiVersion' | 'kind' | 'metadata' | 'status'>,
  'status' extends keyof T ? NonNullable<T['status']> : unknown
> & { readonly apiVersion: NonNullable<T['apiVersion']> };

function builtIn<T extends Described>(
  apiVersion: NonNullable<T['apiVersion']>,
  kind: NonNullable<T['kind']>,
): BuiltIn<T> {
  const known = builtInKind({ apiVersion, kind });
  if (!known) throw new Error(`${kind} has no record in kubernetes/kinds.ts.`);
  return { apiVersion, kind, plural: known.plural, scope: known.scope };
}

interface SecretObject extends Omit<core.Secret, 'data' | 'stringData'> {
  /** Values in base64. */
  data?: Record<string, string | SecretText>;
  /** Values in plain text. They are written to `data`. */
  stringData?: Record<string, string | SecretText>;
}

const RBAC = 'rbac.authorization.k8s.io/v1';

export const ConfigMap = builtIn<core.ConfigMap>('v1', 'ConfigMap');
export const LimitRange = builtIn<core.LimitRange>('v1', 'LimitRange');
export const Namespace = builtIn<core.Namespace>('v1', 'Namespace');
export const PersistentVolume = builtIn<core.PersistentVolume>('v1', 'PersistentVolume');
export const PersistentVolumeClaim = builtIn<core.PersistentVolumeClaim>('v1', 'PersistentVolumeClaim');
export const Pod = builtIn<core.Pod>('v1', 'Pod');
export const ResourceQuota = builtIn<core.ResourceQuota>('v1', 'ResourceQuota');
export const Secret = builtIn<SecretObject>('v1', 'Secret');
export const Service = builtIn<core.Service>('v1', 'Service');
export const ServiceAccount = builtIn<core.ServiceAccount>('v1', 'ServiceAccount');
export const DaemonSet = builtIn<apps.DaemonSet>('apps/v1', 'DaemonSet');
export const Deployment = builtIn<apps.Deployment>('apps/v1', 'Deployment');
export const StatefulSet = builtIn<apps.StatefulSet>('apps/v1', 'StatefulSet');
export const CronJob = builtIn<batch.CronJob>('batch/v1', 'CronJob');
export const Job = builtIn<batch.Job>('batch/v1', 'Job');
export const HorizontalPodAutoscaler = builtIn<autoscaling.HorizontalPodAutoscaler>(
  'autoscaling/v2',
  'HorizontalPodAutoscaler',
);
export const PodDisruptionBudget = builtIn<policy.PodDisruptionBudget>('policy/v1', 'PodDisruptionBudget');
export const Ingress = builtIn<networking.Ingress>('networking.k8s.io/v1', 'Ingress');
export const IngressClass = builtIn<networking.IngressClass>('networking.k8s.io/v1', 'IngressClass');
export const NetworkPolicy = builtIn<networking.NetworkPolicy>('networking.k8s.io/v1', 'NetworkPolicy');
export const ClusterRole = builtIn<rbac.ClusterRole>(RBAC, 'ClusterRole');
export const ClusterRoleBinding = builtIn<rbac.ClusterRoleBinding>(RBAC, 'ClusterRoleBinding');
export const Role = builtIn<rbac.Role>(RBAC, 'Role');
export const RoleBinding = builtIn<rbac.RoleBinding>(RBAC, 'RoleBinding');
export const PriorityClass = builtIn<scheduling.PriorityClass>('scheduling.k8s.io/v1', 'PriorityClass');
export const StorageClass = builtIn<storage.StorageClass>('storage.k8s.io/v1', 'StorageClass');
export const CustomResourceDefinition = builtIn<apiextensions.CustomResourceDefinition>(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
);
