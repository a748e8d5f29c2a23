import { isProviderConfig } from '../kubernetes/crossplane-kinds';
import type { Check } from './check';
import { currentCondition } from './conditions';
import { certificate } from './kinds/certificate';
import { composite } from './kinds/composite';
import { cronJob } from './kinds/cron-job';
import { customResourceDefinition } from './kinds/custom-resource-definition';
import { daemonSet } from './kinds/daemon-set';
import { deployment } from './kinds/deployment';
import { horizontalPodAutoscaler } from './kinds/horizontal-pod-autoscaler';
import { httpRoute } from './kinds/http-route';
import { job } from './kinds/job';
import { ingress, service } from './kinds/load-balancer';
import { managed } from './kinds/managed';
import { namespace, persistentVolume, persistentVolumeClaim } from './kinds/phase';
import { pod } from './kinds/pod';
import { statefulSet } from './kinds/stateful-set';

export interface KindIdentity {
  readonly apiVersion: string;
  readonly kind: string;
  readonly category?: 'managed' | 'composite';
}

const EXISTS: readonly Check[] = [];
const usage = [currentCondition('Ready')];

const BY_GROUP: Readonly<Record<string, Readonly<Record<string, readonly Check[]>>>> = {
  '': {
    Pod: pod,
    Service: service,
    Namespace: namespace,
    PersistentVolume: persistentVolume,
    PersistentVolumeClaim: persistentVolumeClaim,
    ConfigMap: EXISTS,
    Secret: EXISTS,
    ServiceAccount: EXISTS,
    LimitRange: EXISTS,
    ResourceQuota: EXISTS,
  },
  apps: { Deployment: deployment, StatefulSet: statefulSet, DaemonSet: daemonSet },
  batch: { Job: job, CronJob: cronJob },
  autoscaling: { HorizontalPodAutoscaler: horizontalPodAutoscaler },
  policy: { PodDisruptionBudget: EXISTS },
  'networking.k8s.io': { Ingress: ingress, IngressClass: EXISTS, NetworkPolicy: EXISTS },
  'gateway.networking.k8s.io': { HTTPRoute: httpRoute },
  'cert-manager.io': { Certificate: certificate },
  'rbac.authorization.k8s.io': { Role: EXISTS, RoleBinding: EXISTS, ClusterRole: EXISTS, ClusterRoleBinding: EXISTS },
  'scheduling.k8s.io': { PriorityClass: EXISTS },
  'storage.k8s.io': { StorageClass: EXISTS },
  'apiextensions.k8s.io': { CustomResourceDefinition: customResourceDefinition },
  'apiextensions.crossplane.io': { EnvironmentConfig: EXISTS },
  'protection.crossplane.io': { Usage: usage, ClusterUsage: usage },
};

/** The checks that we know for a kind, and a name for them. */
export function kindRule({ apiVersion, kind, category }: KindIdentity): [string, readonly Check[]] | undefined {
  if (category) return [category, category === 'managed' ? managed : composite];
  const checks = isProviderConfig({ apiVersion, kind })
    ? EXISTS
    : BY_GROUP[apiVersion.replace(/\/?[^/]*$/, '')]?.[kind];
  return checks && [kind, checks];
}
