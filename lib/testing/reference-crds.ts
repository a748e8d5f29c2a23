import { crdKind } from '../kubernetes/kinds';
import { groupKind, type KubeObject } from '../kubernetes/manifest';
import { disk } from '../manifests/file-tree';
import { InputError } from '../manifests/input-error';
import { describeOrigin, type LoadedManifest, type ManifestInput, readInput } from '../manifests/load';
import { crdFault } from '../simulator/definition-faults';

/** The CRDs in an input that is only for reference. Whatever else it holds is passed over. */
export function loadReferenceCrds(input: ManifestInput = []): LoadedManifest[] {
  return [input as unknown].flat().flatMap((part, _, parts) => {
    const { sources } = readInput(part as ManifestInput, disk, { fixtures: true });
    const crds = sources.filter(({ manifest }) => groupKind(manifest) === crdKind);
    if (crds.length === 0 && (typeof part === 'string' || parts.length === 1)) {
      throw new InputError(`${typeof part === 'string' ? part : 'The option crds'} holds no CustomResourceDefinition.`);
    }
    for (const source of crds) {
      const fault = crdFault(source.manifest as KubeObject);
      if (fault) throw new InputError(`${describeOrigin(source)}: ${fault.message}.`);
    }
    return crds;
  });
}
