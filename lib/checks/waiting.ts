import type { Manifest } from '../manifests/manifest';
import { describe, type KubeObject, referenceTo } from '../testing/model/object';
import { listed } from './rule';

/** What would get a trial's XR past waiting. A stand-in is the likely cause, since it holds nothing that is real. */
export function fixForWaiting(standIns: readonly Manifest[]): string {
  if (standIns.length === 0) return 'If a provider reports that value, add the CRD of its resource to the input.';
  const names = listed(standIns.map((one) => describe(referenceTo(one as KubeObject))));
  return `The input lacks ${names}. Add the looked-up object, or an XR that names one, to the input.`;
}
