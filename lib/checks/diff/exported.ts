import { compositeLabel } from '../../kubernetes/crossplane-kinds';
import { contentOf, type KubeObject, type Manifest } from '../../kubernetes/manifest';
import { isMapping } from '../../kubernetes/values';
import type { Definition } from '../../simulator/xrd';
import { at, listAt, mapAt } from '../fields';
import type { Inventory } from '../inventory';
import { isManifest } from '../resources';

function asWritten(xr: KubeObject, definition: Definition): Manifest {
  const { metadata, spec = {}, ...type } = contentOf(xr);
  const { resourceRefs, compositionRevisionRef, ...machinery } = definition.machineryOf(xr);
  if (!resourceRefs && !compositionRevisionRef && !metadata.finalizers && !xr.status && !xr.metadata.uid) return xr;
  const { finalizers, ...names } = metadata;
  const { [compositeLabel]: _root, ...labels } = mapAt(metadata, 'labels') as Record<string, string>;
  return {
    ...type,
    metadata: { ...names, labels },
    spec: definition.legacy ? machinery : { ...spec, crossplane: machinery },
  };
}

/**
 * A side without what an export from a cluster adds to it: what Crossplane and the API server have written on each XR,
 * and the resources that XRs have composed. The simulator makes its own.
 */
export function withoutClusterState(inventory: Inventory): Inventory {
  const manifests = inventory.manifests.flatMap((source) => {
    const object = source.manifest as KubeObject;
    const owner = listAt(object, 'metadata.ownerReferences').find((one) => at(one, 'controller') === true);
    if (isManifest(owner) && inventory.xrdOf(owner)) return [];
    const xrd = isMapping(object.metadata) ? inventory.xrdOf(object) : undefined;
    const manifest = xrd ? asWritten(object, xrd.definition) : object;
    return manifest === object ? source : { ...source, manifest, locate: source.locate.bind(source) };
  });
  const isPlain = inventory.manifests.every((source, index) => source === manifests[index]);
  return isPlain ? inventory : inventory.with(manifests);
}
