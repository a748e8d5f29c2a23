// 0.1.0 typed the built-in kinds with the package kubernetes-types, at Kubernetes 1.30. Its programs must still compile.
import { type Composition, k8s, type Kind } from 'cdk8s-crossplane';
import type * as apiextensions from 'kubernetes-types/apiextensions/v1';
import type * as apps from 'kubernetes-types/apps/v1';
import type * as autoscaling from 'kubernetes-types/autoscaling/v2';
import type * as batch from 'kubernetes-types/batch/v1';
import type * as core from 'kubernetes-types/core/v1';
import type * as networking from 'kubernetes-types/networking/v1';
import type * as policy from 'kubernetes-types/policy/v1';
import type * as rbac from 'kubernetes-types/rbac/v1';
import type * as scheduling from 'kubernetes-types/scheduling/v1';
import type * as storage from 'kubernetes-types/storage/v1';

interface Released {
  ConfigMap: core.ConfigMap;
  LimitRange: core.LimitRange;
  Namespace: core.Namespace;
  PersistentVolume: core.PersistentVolume;
  PersistentVolumeClaim: core.PersistentVolumeClaim;
  Pod: core.Pod;
  ResourceQuota: core.ResourceQuota;
  Secret: core.Secret;
  Service: core.Service;
  ServiceAccount: core.ServiceAccount;
  DaemonSet: apps.DaemonSet;
  Deployment: apps.Deployment;
  StatefulSet: apps.StatefulSet;
  CronJob: batch.CronJob;
  Job: batch.Job;
  HorizontalPodAutoscaler: autoscaling.HorizontalPodAutoscaler;
  PodDisruptionBudget: policy.PodDisruptionBudget;
  Ingress: networking.Ingress;
  IngressClass: networking.IngressClass;
  NetworkPolicy: networking.NetworkPolicy;
  ClusterRole: rbac.ClusterRole;
  ClusterRoleBinding: rbac.ClusterRoleBinding;
  Role: rbac.Role;
  RoleBinding: rbac.RoleBinding;
  PriorityClass: scheduling.PriorityClass;
  StorageClass: storage.StorageClass;
  CustomResourceDefinition: apiextensions.CustomResourceDefinition;
}

type Name = keyof Released;
type Body<T> = Omit<T, 'apiVersion' | 'kind' | 'metadata' | 'status'>;
type Status<T> = 'status' extends keyof T ? NonNullable<T['status']> : unknown;
type Today<K extends Name> = NonNullable<(typeof k8s)[K]['types']>;

/** A type with every field present at every depth, as observed state is read, and as the fullest literal is written. */
type Full<T> = T extends (infer Item)[]
  ? Full<Item>[]
  : T extends object
    ? { -readonly [Key in keyof T]-?: Full<T[Key]> }
    : T;

/** The names of the kinds whose entry is not `true`, so that an error names them. */
type Failing<T> = { [K in keyof T]: T[K] extends true ? never : K }[keyof T];
type Fits<A, B> = [A] extends [B] ? true : false;
declare function none<Names extends never>(): Names;

// Whatever could be written then can be written now.
none<Failing<{ [K in Name]: Fits<Body<Released[K]>, Today<K>['body']> }>>();
none<Failing<{ [K in Name]: Fits<Status<Released[K]>, Today<K>['status']> }>>();

// Every field that could be read or written then is still there, and its type is no wider. A Secret's data was wider then too.
none<Failing<{ [K in Exclude<Name, 'Secret'>]: Fits<Full<Today<K>['body']>, Full<Body<Released[K]>>> }>>();
none<Failing<{ [K in Name]: Fits<Full<Today<K>['status']>, Full<Status<Released[K]>>> }>>();

// @ts-expect-error The other way round fails, since Kubernetes has gained fields.
none<Failing<{ Pod: Fits<Full<Body<core.Pod>>, Full<Today<'Pod'>['body']>> }>>();

declare const composition: Composition;
declare const spec: apps.DeploymentSpec;
declare const restartPolicy: string;

export const named: Kind<Body<apps.Deployment>, apps.DeploymentStatus> = k8s.Deployment;
composition.resource('released', k8s.Deployment, { spec });
composition.resource('pod', k8s.Pod, {
  spec: {
    containers: [{ name: 'app', resources: { limits: { cpu: '1' } } }],
    restartPolicy,
    hostAliases: [{ hostnames: ['db'] }],
    resourceClaims: [{ name: 'gpu', source: { resourceClaimName: 'gpu' } }],
    // Kubernetes 1.30 lacks this one.
    hostnameOverride: 'app',
  },
});
