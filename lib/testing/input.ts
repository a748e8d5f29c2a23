import type { Manifest } from '../kubernetes/manifest';
import { type LoadedManifest, loadManifests, type ManifestInput } from '../manifests/load';

// A manifest that was read once and is then passed as an object still knows its file and line.
const origins = new WeakMap<Manifest, LoadedManifest>();

/** Lets these manifests be given to simulators as plain objects, with errors still naming where they came from. */
export function keepingOrigins(sources: readonly LoadedManifest[]): Manifest[] {
  for (const source of sources) origins.set(source.manifest, source);
  return sources.map(({ manifest }) => manifest);
}

/** The manifests that could be applied. A file may also hold tools' settings, such as a Kustomization, with no name. */
export function loadApplicable(input: ManifestInput): LoadedManifest[] {
  return loadManifests(input)
    .map((source) => origins.get(source.manifest) ?? source)
    .filter(({ manifest, origin }) => origin.file === undefined || 'metadata' in manifest || !isToolSetting(manifest));
}

function isToolSetting({ apiVersion, kind }: Manifest): boolean {
  return (
    kind === 'Config' || /(\.config\.k8s\.io|\.x-k8s\.io|\.fn\.crossplane\.io|^k3d\.io|^skaffold)\//.test(apiVersion)
  );
}
