import { isPartOf, releaseKinds } from '../../kubernetes/helm';
import { policiesOf } from '../../kubernetes/management-policies';
import { referenceTo } from '../../kubernetes/manifest';
import type { PlaneState } from '../../simulator/plane-state';
import { attempt } from '../../simulator/reconcile-error';
import { wrappedManifest } from '../../simulator/targets';

/**
 * Creates what Objects only read on their targets, as its real owner would have, and says whether any was missing. An
 * object that is only updated has such a reader too. A release's workloads come when the release is deployed.
 */
export function supplyTargets(plane: PlaneState): boolean {
  const releases = releaseKinds.flatMap((kind) => plane.server.index.ofKind(kind));
  let added = false;
  for (const object of plane.objects().filter((one) => policiesOf(one).observeOnly)) {
    attempt(() => {
      const manifest = wrappedManifest(object);
      const target = plane.targets.of(object);
      if (target.get(referenceTo(manifest)) || releases.some((release) => isPartOf(release, manifest))) return;
      target.apply('stand-in', manifest);
      added = true;
    });
  }
  return added;
}
