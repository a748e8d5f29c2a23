import { groupKind, type Manifest, type TypeName } from './manifest';
import { isMapping } from './values';

export const xrdKind = 'CompositeResourceDefinition.apiextensions.crossplane.io';
export const compositionKind = 'Composition.apiextensions.crossplane.io';
export const activationPolicyKind = 'ManagedResourceActivationPolicy.apiextensions.crossplane.io';

export const keyAnnotation = 'crossplane.io/composition-resource-name';
export const externalNameAnnotation = 'crossplane.io/external-name';
export const compositeLabel = 'crossplane.io/composite';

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

export const usageKinds = [
  'Usage.protection.crossplane.io',
  'ClusterUsage.protection.crossplane.io',
  'Usage.apiextensions.crossplane.io',
];
