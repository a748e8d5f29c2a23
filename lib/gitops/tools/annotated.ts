import type { ObjectManifest } from '../../kubernetes/manifest';

/** A copy of a manifest with more annotations. Those that are undefined are left out. */
export function annotated(manifest: ObjectManifest, annotations: Record<string, string | undefined>): ObjectManifest {
  const added = Object.entries(annotations).filter((entry): entry is [string, string] => entry[1] !== undefined);
  if (added.length === 0) return manifest;
  const { annotations: given, ...metadata } = manifest.metadata;
  return { ...manifest, metadata: { annotations: { ...given, ...Object.fromEntries(added) }, ...metadata } };
}
