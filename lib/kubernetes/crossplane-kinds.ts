import { at } from './fields';
import { groupKind, groupOf, type Manifest, type TypeName } from './manifest';
import { isMapping } from './values';

export const xrdKind = 'CompositeResourceDefinition.apiextensions.crossplane.io';
export const compositionKind = 'Composition.apiextensions.crossplane.io';
export const activationPolicyKind = 'ManagedResourceActivationPolicy.apiextensions.crossplane.io';

export const keyAnnotation = 'crossplane.io/composition-resource-name';
export const externalNameAnnotation = 'crossplane.io/external-name';
export const managedResourceFinalizer = 'finalizer.managedresource.crossplane.io';
export const compositeLabel = 'crossplane.io/composite';
export const connectionSecretType = 'connection.crossplane.io/v1alpha1';
/** On an Object whose provider config is not known at synth, the folder under `targets/` that has its rights. */
export const accountAnnotation = 'cdk8s-crossplane/account';

export function isPaused(object: Manifest): boolean {
  return object.metadata?.annotations?.['crossplane.io/paused'] === 'true';
}

export function isManagedResource(object: Manifest): boolean {
  return isMapping(object.spec) && isMapping(object.spec.forProvider);
}

/** The Objects of provider-kubernetes, namespaced and cluster-scoped. */
export const objectKinds = ['Object.kubernetes.m.crossplane.io', 'Object.kubernetes.crossplane.io'];

export function isProviderObject(type: TypeName): boolean {
  return objectKinds.includes(groupKind(type));
}

/** By the whole name, since EKS has a managed resource named IdentityProviderConfig. */
export function isProviderConfig({ kind }: TypeName): boolean {
  return kind === 'ProviderConfig' || kind === 'ClusterProviderConfig';
}

export const usageKinds = [
  'Usage.protection.crossplane.io',
  'ClusterUsage.protection.crossplane.io',
  'Usage.apiextensions.crossplane.io',
];

// The ClusterRole in Crossplane's chart.
const STOCK_GROUPS = /^(apiextensions|ops|pkg|protection)\.crossplane\.io$/;
const STOCK_KINDS = new Set([
  'configmaps',
  'secrets',
  'serviceaccounts',
  'services',
  'deployments.apps',
  'leases.coordination.k8s.io',
  'customresourcedefinitions.apiextensions.k8s.io',
  'mutatingwebhookconfigurations.admissionregistration.k8s.io',
  'validatingwebhookconfigurations.admissionregistration.k8s.io',
]);

/** A kind as RBAC knows it. */
export interface ResourceType {
  readonly apiVersion: string;
  readonly plural: string;
}

/** `<plural>.<group>`, as kubectl and activation policies name a kind. */
export function resourceName({ apiVersion, plural }: ResourceType): string {
  const group = groupOf(apiVersion);
  return group === '' ? plural : `${plural}.${group}`;
}

/** Whether a stock Crossplane may already write the kind. Its RBAC manager grants it every XR and managed resource. */
export function crossplaneHolds(kind: ResourceType & { readonly category?: string }): boolean {
  return (
    kind.category !== undefined || STOCK_GROUPS.test(groupOf(kind.apiVersion)) || STOCK_KINDS.has(resourceName(kind))
  );
}

/** The `Kind.group` that an XRD or a CRD defines. */
export function definedKind(xrd: Manifest): string {
  return `${String(at(xrd, 'spec.names.kind'))}.${String(at(xrd, 'spec.group'))}`;
}
