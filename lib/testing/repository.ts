// A repository holds more than any one cluster gets, so a fault in one corner must not stop the tests of another.
import { groupOf } from '../kubernetes/manifest';
import { disk, isAmongExamples } from '../manifests/file-tree';
import { type LoadedManifest, readInput } from '../manifests/load';
import type { ControlPlane } from '../simulator/control-plane';
import { applicable } from './input';

/** Applies what a cluster would accept, and warns of the rest. */
export function applyRepository(plane: ControlPlane, root: string, exclude?: readonly string[]): void {
  const { sources, reader } = readInput(root, disk, { exclude, goesOn: true });
  // An XRD, a Composition or an XR that a Kustomization lists is certain to be applied, as all of dist/ is.
  const isNeeded = ({ kustomized, manifest }: LoadedManifest) =>
    kustomized !== undefined &&
    !isAmongExamples(reader.placeOf(kustomized.by[0] ?? '')) &&
    (groupOf(manifest.apiVersion) === 'apiextensions.crossplane.io' || plane.server.kinds.get(manifest) !== undefined);
  const { refusals } = plane.applyAccepted(applicable(sources), isNeeded);
  const leftOut = [...[...reader.broken.values()].map(({ message }) => message), ...refusals];
  if (leftOut.length > 0) console.warn(`The simulator left out what a cluster would refuse:\n${leftOut.join('\n')}`);
}
