import type { KubeObject, OwnerReference } from '../kubernetes/manifest';
import { equal, type Fields, isMapping, mapValues, merge, own } from '../kubernetes/values';

/**
 * Server-side apply's bookkeeping: the fields that each manager has set. An object is the sum of them. Maps are owned
 * key by key and lists whole, apart from owner references and finalizers, to which every manager can add.
 */
export type Ownership = ReadonlyMap<string, Fields>;

const sharedLists = new Set(['ownerReferences', 'finalizers']);

/** What is left to a manager once another has forced `taken`. A field set to the same value stays shared. */
function without(owned: Fields, taken: Fields, inMetadata = false): Fields {
  return Object.fromEntries(
    Object.entries(owned).flatMap(([key, value]): [string, unknown][] => {
      const other = own(taken, key);
      if (other === undefined || (inMetadata && other !== null && sharedLists.has(key))) return [[key, value]];
      if (isMapping(value) && isMapping(other)) return [[key, without(value, other, key === 'metadata')]];
      return equal(value, other) ? [[key, value]] : [];
    }),
  );
}

/** Gives a manager `fields` in place of what it had, and takes from the others whatever `forced` contradicts. */
export function takeOwnership(old: Ownership | undefined, manager: string, fields: Fields, forced = fields): Ownership {
  const next = new Map<string, Fields>();
  for (const [name, owned] of old ?? []) if (name !== manager) next.set(name, without(owned, forced));
  return next.set(manager, fields);
}

/** The object that all managers' fields make together. */
export function sum(ownership: Ownership): KubeObject {
  const parts = [...ownership.values()] as Partial<KubeObject>[];
  const object = parts.reduce(merge) as KubeObject;
  if (parts.length === 1) return object;
  const owners = new Map<unknown, OwnerReference>();
  for (const owner of parts.flatMap(({ metadata }) => metadata?.ownerReferences ?? [])) {
    owners.set(owner.uid, { ...owners.get(owner.uid), ...owner });
  }
  const finalizers = new Set(parts.flatMap(({ metadata }) => metadata?.finalizers ?? []));
  const metadata = {
    ...object.metadata,
    ...(owners.size > 0 && { ownerReferences: [...owners.values()] }),
    ...(finalizers.size > 0 && { finalizers: [...finalizers] }),
  };
  return { ...object, metadata };
}

/** Carries over the defaults of the stored object, which no manager owns, for as long as their parent stays. */
export function keepDefaults(next: Fields, stored: Fields, storedSum: Fields): Fields {
  const defaults = Object.entries(stored).filter(([key]) => !Object.hasOwn(storedSum, key));
  return {
    ...Object.fromEntries(defaults),
    ...mapValues(next, (value, key) => {
      const [before, owned] = [own(stored, key), own(storedSum, key)];
      return isMapping(value) && isMapping(before) ? keepDefaults(value, before, isMapping(owned) ? owned : {}) : value;
    }),
  };
}
