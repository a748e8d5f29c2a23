import { compositionKind, isProviderObject, xrdKind } from '../../kubernetes/crossplane-kinds';
import { isBuiltIn } from '../../kubernetes/kinds';
import { groupKind, type Manifest } from '../../kubernetes/manifest';
import { at } from '../fields';
import { WRAPPED } from '../resources';
import type { StaticRule } from '../rule';

const KIB = 1024;
/** The default of etcd's `--max-request-bytes`. */
const LIMIT = 1536 * KIB;
/** Room for the metadata and the status that a cluster adds, and for Crossplane's additions to a revision or a CRD. */
const ADDED = 16 * KIB;

function jsonSize(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value ?? null));
}

/** A custom resource is stored as Go's JSON, in which each of `<`, `>` and `&` takes six bytes. */
function customSize(value: unknown): number {
  return jsonSize(value) + 5 * (JSON.stringify(value ?? null).match(/[<>&]/g)?.length ?? 0);
}

/** About how many bytes etcd must take for a manifest, what those are, and how to need fewer. */
function stored(manifest: Manifest): { size: number; what: string; fix?: string } {
  const size = (isBuiltIn(manifest) ? jsonSize(manifest) : customSize(manifest)) + ADDED;
  if (groupKind(manifest) === compositionKind) {
    const fix = 'Repeat resources with a loop, move some to an XR of their own, or keep large data in a ConfigMap.';
    return { size, what: 'The revision that Crossplane makes of it', fix };
  }
  if (groupKind(manifest) === xrdKind) {
    const fix = 'Shorten its descriptions, serve fewer versions, or split the API.';
    return { size, what: 'The CRD that Crossplane makes of it', fix };
  }
  if (isProviderObject(manifest)) {
    return {
      size: size + customSize(at(manifest, WRAPPED)),
      what: 'With the copy of its manifest that the provider keeps in its status, it',
      fix: 'Split the manifest into smaller objects, or apply it to its cluster by other means.',
    };
  }
  return { size, what: 'With what a cluster adds, it' };
}

export const objectTooLarge: StaticRule = {
  id: 'object-too-large',
  level: 'error',
  finds: 'An object that is too large for etcd, or whose revision, CRD or status would be.',
  because:
    'etcd refuses a write of over 1.5 MiB. Where only the copy is too large, the object is applied and never works.',
  fix: 'Split it into smaller objects.',

  *check({ inventory }) {
    for (const source of inventory.manifests) {
      const { size, what, fix } = stored(source.manifest);
      if (size <= LIMIT) continue;
      const message = `${what} takes about ${Math.ceil(size / KIB)} KiB, and etcd's limit is ${LIMIT / KIB} KiB.`;
      yield { at: { source }, message, fix };
    }
  },
};
