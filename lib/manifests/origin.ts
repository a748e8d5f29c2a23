import type { FieldPath } from '../kubernetes/field-path';
import type { Manifest } from '../kubernetes/manifest';

/** Where a manifest, or a field of it, came from. A manifest that was passed as an object has none of these. */
export interface Origin {
  /** The file, as it was named, or the URL. */
  readonly file?: string;
  /** The line of the file, from 1. */
  readonly line?: number;
  /** The path of the cdk8s ApiObject. */
  readonly constructPath?: string;
}

/** A manifest, and where it came from. */
export interface LoadedManifest {
  readonly manifest: Manifest;
  readonly origin: Origin;
  /**
   * The paths of the Kustomizations through which it is applied, the outermost first, and whether one of them has
   * settings that were not built, such as patches.
   */
  readonly kustomized?: { readonly by: readonly string[]; readonly unfinished: boolean };
  /** The claim that is written there, where the manifest is the XR that Crossplane makes for it. */
  readonly claim?: LoadedManifest;

  /**
   * The origin of a field, or of its nearest parent that exists. Lines are worked out on the first call.
   *
   * @param lineInValue - A line of the field's own text, from 1, such as that of an error in an inline template.
   */
  locate(path: FieldPath, lineInValue?: number): Origin;
}

/** A manifest that has no lines to point to. */
export function withoutLines(manifest: Manifest, origin: Origin = {}): LoadedManifest {
  return { manifest, origin, locate: () => origin };
}

/** How a message names a place: `file:line`, else the construct path, else the kind and name. */
export function describeOrigin(loaded: LoadedManifest, path: FieldPath = [], lineInValue?: number): string {
  const { file, line, constructPath } = loaded.locate(path, lineInValue);
  if (file !== undefined) return line === undefined ? file : `${file}:${line}`;
  return constructPath ?? `${loaded.manifest.kind} ${loaded.manifest.metadata?.name ?? '(unnamed)'}`;
}
