export interface KindRef {
  readonly apiVersion: string;
  readonly kind: string;
}

/** Names one object. Any manifest or live object does. A namespaced one without a namespace is in `default`. */
export interface Ref extends KindRef {
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

/** A manifest or a live object. Tests read whichever fields they know it to have. */
export interface Resource extends KindRef {
  readonly metadata: { name: string; namespace?: string; [field: string]: any };
  [field: string]: any;
}

export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
  readonly message?: string;
  readonly observedGeneration?: number;
}

const kind = (apiVersion: string, name: string): KindRef => ({ apiVersion, kind: name });

export const kinds = {
  ConfigMap: kind('v1', 'ConfigMap'),
  Namespace: kind('v1', 'Namespace'),
  Node: kind('v1', 'Node'),
  PersistentVolume: kind('v1', 'PersistentVolume'),
  PersistentVolumeClaim: kind('v1', 'PersistentVolumeClaim'),
  Pod: kind('v1', 'Pod'),
  Secret: kind('v1', 'Secret'),
  Service: kind('v1', 'Service'),
  ServiceAccount: kind('v1', 'ServiceAccount'),
  Deployment: kind('apps/v1', 'Deployment'),
  StatefulSet: kind('apps/v1', 'StatefulSet'),
  Job: kind('batch/v1', 'Job'),
  EndpointSlice: kind('discovery.k8s.io/v1', 'EndpointSlice'),
  ClusterRole: kind('rbac.authorization.k8s.io/v1', 'ClusterRole'),
  ClusterRoleBinding: kind('rbac.authorization.k8s.io/v1', 'ClusterRoleBinding'),
  CustomResourceDefinition: kind('apiextensions.k8s.io/v1', 'CustomResourceDefinition'),
};

export function ref({ apiVersion, kind }: KindRef, name: string, namespace?: string): Resource {
  return { apiVersion, kind, metadata: { name, namespace } };
}

export function conditionOf(resource: Resource, type: string): Condition | undefined {
  return resource.status?.conditions?.find((condition: Condition) => condition.type === type);
}

/** A predicate for `waitFor`. */
export function hasCondition(type: string, status = 'True') {
  return (resource: Resource) => conditionOf(resource, type)?.status === status;
}

export function label({ kind, metadata: { name, namespace } }: Ref): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}
