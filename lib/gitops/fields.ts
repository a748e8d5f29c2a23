import type { ObjectManifest } from '../kubernetes/manifest';
import { isMapping, own } from '../kubernetes/values';

/** The value at a path, in a manifest whose shape is not known. */
export function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, key) => (isMapping(parent) ? own(parent, key) : undefined), value);
}

/** The `Kind.group` that an XRD defines. */
export function definedKind(xrd: ObjectManifest): string {
  return `${String(at(xrd, 'spec', 'names', 'kind'))}.${String(at(xrd, 'spec', 'group'))}`;
}

export function annotated(manifest: ObjectManifest, annotations: Record<string, string | undefined>): ObjectManifest {
  const added = Object.entries(annotations).filter((entry): entry is [string, string] => entry[1] !== undefined);
  if (added.length === 0) return manifest;
  const { annotations: given, ...metadata } = manifest.metadata;
  return { ...manifest, metadata: { annotations: { ...given, ...Object.fromEntries(added) }, ...metadata } };
}
