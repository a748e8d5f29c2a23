import type { FieldPath } from '../kubernetes/field-path';
import type { Manifest } from '../kubernetes/manifest';
import type { LoadedManifest } from '../manifests/origin';

/** A place in a manifest. */
export interface Site {
  readonly source: LoadedManifest;
  readonly path?: FieldPath;
  /** A line of the text at `path`, from 1. */
  readonly line?: number;
  /** Set for what a template makes. Many XRs pass the same line, and it is reported once. */
  readonly rendered?: boolean;
  /** A resource inside `source`, whose own annotations may suppress the finding. */
  readonly inner?: Manifest;
}
