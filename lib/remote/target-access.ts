import { ApiObject, App, Chart, Yaml } from 'cdk8s';
import type { k8s } from 'cdk8s-plus-28';
import { plus } from '../crossplane/cdk8s-plus';
import { RBAC_GROUP, type Verb } from '../crossplane/grants';
import { ARGO_CD_SKIP, emptyKustomization, kustomization } from '../crossplane/plane-files';
import type { Files } from '../crossplane/plane-output';
import type { ObjectManifest } from '../kubernetes/manifest';

/** How far the control plane may go with a kind. `keep` is `manage` without deletion, and the rest do one thing each. */
export type Access = 'manage' | 'keep' | 'create' | 'update' | 'observe';

/**
 * provider-kubernetes writes by server-side apply, which is a `patch` that also needs `create` for a new object, and
 * never an `update`. It dry-runs that patch at each observation, even of an Object that may only observe.
 */
export const VERBS: Readonly<Record<Access, readonly Verb[]>> = {
  manage: ['get', 'create', 'patch', 'delete'],
  keep: ['get', 'create', 'patch'],
  create: ['get', 'create', 'patch'],
  update: ['get', 'patch'],
  observe: ['get', 'patch'],
};

/** Helm lists and updates its own records, and watches the hooks that it runs. */
export const HELM_VERBS: readonly Verb[] = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];

/** Holds our ServiceAccount on a target. */
const NAMESPACE = 'crossplane-access';

export interface AccessSpec {
  readonly name: string;
  readonly rules: k8s.PolicyRule[];
  readonly namespaces?: readonly string[];
  /** Without one, a ServiceAccount and its token are created. */
  readonly subject?: k8s.Subject;
}

/** The objects that give the control plane its rights on a target. They are built apart from the user's app. */
export function accessObjects({ name, rules, namespaces, subject }: AccessSpec): ObjectManifest[] {
  const { k8s, ServiceAccount } = plus();
  const chart = new Chart(new App(), 'access');
  if (!subject) {
    new k8s.KubeNamespace(chart, 'namespace', { metadata: { name: NAMESPACE } });
    new ServiceAccount(chart, 'account', { metadata: { name, namespace: NAMESPACE } });
    new k8s.KubeSecret(chart, 'token', {
      metadata: { name, namespace: NAMESPACE, annotations: { 'kubernetes.io/service-account.name': name } },
      type: 'kubernetes.io/service-account-token',
    });
  }

  const subjects = [subject ?? { kind: 'ServiceAccount', name, namespace: NAMESPACE }];
  const roleRef = { apiGroup: RBAC_GROUP, kind: 'ClusterRole', name };
  new k8s.KubeClusterRole(chart, 'role', { metadata: { name }, rules });
  if (!namespaces) new k8s.KubeClusterRoleBinding(chart, 'binding', { metadata: { name }, roleRef, subjects });
  for (const namespace of namespaces ?? []) {
    new k8s.KubeRoleBinding(chart, `in-${namespace}`, { metadata: { name, namespace }, roleRef, subjects });
  }
  return chart.node.children.map((child) => ApiObject.of(child).toJson() as ObjectManifest);
}

const KEEP_FLUX_OUT = emptyKustomization('targets');
const KUSTOMIZATION = kustomization(['access.yml']);

/** A target's folder. Flux and Argo CD apply it when they are pointed at it, and not when pointed at a parent. */
export function accessFiles(target: string, objects: readonly ObjectManifest[]): Files {
  const header = `${ARGO_CD_SKIP}# Apply this to the cluster "${target}", not to the control plane.\n`;
  return {
    ...KEEP_FLUX_OUT,
    [`targets/${target}/Kustomization`]: KUSTOMIZATION,
    // `cdk8s synth --stdout` prints every *.yaml, and is usually piped into the control plane.
    [`targets/${target}/access.yml`]: header + Yaml.stringify(...objects),
  };
}
