import type { Manifest } from '../../kubernetes/manifest';
import type { LoadedManifest } from '../../manifests/origin';
import type { CompositionEntry, Inventory, XrdEntry } from '../inventory';

/** An XR to run through a composition. */
export interface Subject {
  readonly composition: CompositionEntry;
  readonly xrd: XrdEntry;
  readonly xr: Manifest;
  /** Where the XR is written. Absent for a sample. */
  readonly source?: LoadedManifest;
  /** Whether it is a sample that was made to take some branch, and so may have values that nobody would choose. */
  readonly isGrown?: boolean;
}

/** The XRs among the inputs that may get a composition. */
export function givenSubjects(inventory: Inventory, composition: CompositionEntry): Subject[] {
  const { xrd } = composition;
  if (!xrd) return [];
  return inventory
    .xrsOf(xrd.type)
    .filter((source) => inventory.compositionsFor(source).includes(composition))
    .map((source) => ({ composition, xrd, xr: source.manifest, source }));
}
