import { externalNameAnnotation } from './crossplane-kinds';
import { groupKind, type KubeObject, type TypeName } from './manifest';
import { isMapping } from './values';

/** The Releases of provider-helm, namespaced and cluster-scoped. */
export const releaseKinds = ['Release.helm.m.crossplane.io', 'Release.helm.crossplane.io'];

export function isHelmRelease(type: TypeName): boolean {
  return releaseKinds.includes(groupKind(type));
}

/** The annotations by which Helm marks an object as a release's. */
export function helmOwner<T>(name: T, namespace: T): Record<string, T> {
  return { 'meta.helm.sh/release-name': name, 'meta.helm.sh/release-namespace': namespace };
}

/** Whether a manifest is marked as a part of a Release. */
export function isPartOf(release: KubeObject, { metadata: { annotations } }: KubeObject): boolean {
  const { metadata, spec } = release;
  const name = metadata.annotations?.[externalNameAnnotation] ?? metadata.name;
  const namespace = (isMapping(spec?.forProvider) ? spec.forProvider.namespace : undefined) ?? metadata.namespace;
  return Object.entries(helmOwner(name, namespace)).every(([key, value]) => annotations?.[key] === value);
}
