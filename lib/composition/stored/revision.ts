// Format 1 of a revision: the first 16 digits of the SHA-256 of a JSON list, which holds the digest, each run-time
// value, and last the remembered inputs of a resource that has any.
import { isSecretRef } from '../../expr/inspect';
import { call, literal, type Node, type ObjectNode, type Ref } from '../../expr/node';
import { originOf, own, type ResourceEntry } from '../model';
import { digest } from './digest';
import { isRemembered } from './input-names';
import { readsOf } from './reads';
import { valueName } from './value-names';

/** In a named template that is given a resource's state, and then the list's items. */
export const REVISION_CODE = 'rest . | toJson | sha256sum | trunc 16';

/** How much of its revision ends the key and the name of a resource that is replaced on change. */
export const REVISION_SUFFIX = 8;

/** These cannot change while the XR exists. */
const CONSTANT = ['metadata.name', 'metadata.namespace'];

export interface RevisionParts {
  readonly digest: string;
  /** In the order in which they are first read, and each once. */
  readonly values: readonly Ref[];
}

export function revisionParts(entry: ResourceEntry, manifest: ObjectNode): RevisionParts {
  const trees = coveredTrees(entry, manifest);
  const values = readsOf(trees).filter(
    (read) =>
      !isSecretRef(read) &&
      !isRemembered(read) &&
      !['own', 'lastSeen'].includes(originOf(read.root)?.part ?? '') &&
      !CONSTANT.includes(valueName(read)),
  );
  return {
    digest: digest(trees),
    values: values.filter((read, index) => values.findIndex((other) => isSameField(other, read)) === index),
  };
}

function coveredTrees({ firstName: name, carrier, replaceOnChange }: ResourceEntry, manifest: ObjectNode): Node[] {
  if (!carrier) return [name, manifest];
  // A new setting of the carrier is no reason to run a Job again, and a new target is.
  if (replaceOnChange) return [name, manifest, call('format', literal(' on '), carrier.target)];
  return [name, carrier.wrap(manifest, own('name'))];
}

function isSameField(a: Ref, b: Ref): boolean {
  const [from, other] = [originOf(a.root), originOf(b.root)];
  return (
    from?.part === other?.part &&
    from?.entry === other?.entry &&
    a.path.length === b.path.length &&
    a.path.every((key, index) => key === b.path[index])
  );
}
