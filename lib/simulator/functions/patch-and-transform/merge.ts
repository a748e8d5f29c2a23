import { deepEqual, isDict, isList, lookup, truthy, type Value } from '../../../go-template/engine/go/values';
import { Fatal } from '../responses';

interface Policy {
  readonly overwrites: boolean;
  readonly appends: boolean;
}

const POLICIES: Readonly<Record<string, Policy>> = {
  MergeObject: { overwrites: false, appends: false },
  MergeObjects: { overwrites: false, appends: false },
  MergeObjectsAppendArrays: { overwrites: false, appends: true },
  ForceMergeObjects: { overwrites: true, appends: false },
  ForceMergeObjectsAppendArrays: { overwrites: true, appends: true },
  AppendArray: { overwrites: true, appends: true },
};

export const mergePolicy = (name = 'Replace'): Policy | undefined => POLICIES[name];

/** One entry of a map, as mergo merges it. Without `overwrites` it still replaces what is empty. */
function mergeEntry(present: Value, incoming: Value, policy: Policy): Value {
  if (incoming === null) return policy.overwrites ? null : present;
  if (isList(incoming) && present !== undefined && present !== null) {
    if (!policy.appends) return policy.overwrites || !truthy(present) ? incoming : present;
    if (!isList(present)) throw new Fatal('failed to merge values: cannot append two slices with different type');
    return [...present, ...incoming];
  }
  if (isDict(incoming) && isDict(present)) {
    const isEmpty = !truthy(present);
    for (const [key, value] of Object.entries(incoming)) {
      const merged = mergeEntry(lookup(present, key), value, policy);
      if (merged !== undefined) present[key] = merged;
    }
    return isEmpty && !truthy(present) ? incoming : present;
  }
  return policy.overwrites || !truthy(present) ? incoming : present;
}

/** Only the outermost list leaves out the items that it has already, and it becomes null if it is empty. */
export function merged(present: Value, incoming: Value, policy: Policy): Value {
  if (present === undefined || present === null || incoming === null) return incoming;
  if (!policy.appends || !isList(present) || !isList(incoming)) return mergeEntry(present, incoming, policy);
  const all = [...present, ...incoming.filter((item) => !present.some((other) => deepEqual(item, other)))];
  return all.length > 0 ? all : null;
}
