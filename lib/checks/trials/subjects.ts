import type { Manifest } from '../../kubernetes/manifest';
import { InputError } from '../../manifests/input-error';
import type { LoadedManifest } from '../../manifests/origin';
import { sampleXr } from '../../testing/scenarios/sample-xr';
import type { CompositionEntry, Inventory, XrdEntry } from '../inventory';

/** An XR to run through a composition. */
export interface Subject {
  readonly composition: CompositionEntry;
  readonly xrd: XrdEntry;
  readonly xr: Manifest;
  /** Where the XR is written. Absent for a sample. */
  readonly source?: LoadedManifest;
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

/** A sample with only its required fields, and one with all of them. Throws an InputError if neither can be made. */
export function sampleSubjects(composition: CompositionEntry): Subject[] {
  const { xrd } = composition;
  if (!xrd) return [];
  const samples = new Map<string, Subject>();
  for (const fields of ['all', 'required'] as const) {
    try {
      const xr = sampleXr(xrd.source.manifest, { fields });
      samples.set(JSON.stringify(xr), { composition, xrd, xr });
    } catch (error) {
      if (!(error instanceof InputError) || (fields === 'required' && samples.size === 0)) throw error;
    }
  }
  return [...samples.values()].reverse();
}
