import type { Manifest } from '../kubernetes/manifest';
import { disk } from '../manifests/file-tree';
import { type LoadedManifest, type ManifestInput, readInput } from '../manifests/load';
import type { ReadOptions } from '../manifests/reader';

const SOURCE = Symbol('source');

/** A manifest that was read once, and still knows its file and line. */
type SourcedManifest = Manifest & { readonly [SOURCE]?: LoadedManifest };

/** Lets these manifests be given to simulators as plain objects, with errors still naming where they came from. */
export function keepingOrigins(sources: readonly LoadedManifest[]): Manifest[] {
  // Not enumerable, so that an edited copy is not taken for the original.
  return sources.map((source) => Object.defineProperty({ ...source.manifest }, SOURCE, { value: source }));
}

/** The manifests that could be applied. A file may also hold tools' settings, such as a Kustomization, with no name. */
export function loadApplicable(input: ManifestInput, options?: ReadOptions): LoadedManifest[] {
  return applicable(readInput(input, disk, options).sources);
}

export function applicable(sources: readonly LoadedManifest[]): LoadedManifest[] {
  return sources
    .map((source) => (source.manifest as SourcedManifest)[SOURCE] ?? source)
    .filter(({ manifest, origin }) => origin.file === undefined || 'metadata' in manifest || !isToolSetting(manifest));
}

function isToolSetting({ apiVersion, kind }: Manifest): boolean {
  return (
    kind === 'Config' || /(\.config\.k8s\.io|\.x-k8s\.io|\.fn\.crossplane\.io|^k3d\.io|^skaffold)\//.test(apiVersion)
  );
}
