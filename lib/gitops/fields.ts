import { groupOf } from '../crossplane/kind';
import type { ObjectManifest } from '../crossplane/plane';
import { isMapping } from '../manifests/manifest';

/** The value at a path, in a manifest whose shape is not known. */
export function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, key) => (isMapping(parent) ? parent[key] : undefined), value);
}

/** `Kind.group`, or a bare kind for the core group. */
export function groupKind({ apiVersion, kind }: Pick<ObjectManifest, 'apiVersion' | 'kind'>): string {
  const group = groupOf(apiVersion);
  return group === '' ? kind : `${kind}.${group}`;
}

export const XRD = 'CompositeResourceDefinition.apiextensions.crossplane.io';
export const COMPOSITION = 'Composition.apiextensions.crossplane.io';
export const ACTIVATION_POLICY = 'ManagedResourceActivationPolicy.apiextensions.crossplane.io';

/** The `Kind.group` that an XRD defines. */
export function definedKind(xrd: ObjectManifest): string {
  return `${String(at(xrd, 'spec', 'names', 'kind'))}.${String(at(xrd, 'spec', 'group'))}`;
}

export function isManagedResource(manifest: ObjectManifest): boolean {
  return at(manifest, 'spec', 'forProvider') !== undefined;
}

export function annotated(manifest: ObjectManifest, annotations: Record<string, string | undefined>): ObjectManifest {
  const added = Object.entries(annotations).filter((entry): entry is [string, string] => entry[1] !== undefined);
  if (added.length === 0) return manifest;
  const { annotations: own, ...metadata } = manifest.metadata;
  return { ...manifest, metadata: { annotations: { ...own, ...Object.fromEntries(added) }, ...metadata } };
}
