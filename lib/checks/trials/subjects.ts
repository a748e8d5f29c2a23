import type { Manifest } from '../../kubernetes/manifest';
import { merge } from '../../kubernetes/values';
import type { LoadedManifest } from '../../manifests/origin';
import { claimedXr } from '../../simulator/claimed-xr';
import type { CompositionEntry, Inventory, XrdEntry } from '../inventory';
import { fittedSample } from './fitted-sample';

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

/** The XR to apply. Where an API offers claims, that is how it is used, so a sample is bound to one. */
export function appliedXr({ xr: given, composition, xrd, source }: Subject): Manifest {
  if (source) return given;
  const { definition } = xrd;
  const { apiVersion, claimKind: kind } = definition;
  const xr = fittedSample(given, composition, xrd);
  if (kind === undefined) return xr;
  const { metadata, spec } = claimedXr({ apiVersion, kind, metadata: { name: 'sample' } }, definition);
  return merge({ metadata: { labels: metadata.labels }, spec }, xr) as Manifest;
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
