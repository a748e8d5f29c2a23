import { describe, type KubeObject, type Manifest, referenceTo } from '../../kubernetes/manifest';
import { listed } from '../rule';

/** What would get a trial's XR past waiting. A stand-in is the likely cause, since it holds nothing that is real. */
export function fixForWaiting(standIns: readonly Manifest[]): string {
  if (standIns.length === 0) {
    return (
      "For a field of a looked-up object, set it in the input. For a resource's status, add its CRD. " +
      "A provider's own connection details cannot be made up, so test those with become() in the simulator."
    );
  }
  const names = listed(standIns.map((one) => describe(referenceTo(one as KubeObject))));
  return `The input lacks ${names}. Add the looked-up object, or an XR that names one, to the input.`;
}
