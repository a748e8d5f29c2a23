import { type FieldChange, valueAt } from './field-path';
import { builtInKind } from './kinds';
import { groupKind, type Manifest } from './manifest';
import { parseQuantity } from './quantity';
import { equal } from './values';

/** The fields of one of Kubernetes' own kinds for which the API server refuses an update from `before` to `after`. */
export function refusedChanges(before: Manifest, after: Manifest): FieldChange[] {
  const change = (path: string, fallback?: unknown): FieldChange => ({
    path,
    before: valueAt(before, path) ?? fallback,
    after: valueAt(after, path) ?? fallback,
  });
  const always = (builtInKind(after)?.immutable ?? []).map((field) => change(field.path, field.default));
  return [...always, ...conditionallyImmutable(groupKind(after), change)].filter(
    (field) => !equal(field.before, field.after),
  );
}

/** The fields that cannot change in this update, though they can in others. */
function conditionallyImmutable(
  kind: string,
  change: (path: string, fallback?: unknown) => FieldChange,
): FieldChange[] {
  if (kind === 'Secret' || kind === 'ConfigMap') {
    if (change('immutable').before !== true) return [];
    return [change('data', {}), change('binaryData', {}), change('immutable')];
  }
  if (kind === 'Service') {
    const [type, address] = [change('spec.type'), change('spec.clusterIP')];
    if (type.before === 'ExternalName' || type.after === 'ExternalName') return [];
    // A Service that names no address is given one, and keeps it. That may be the address that it now names.
    const isKnownToDiffer = address.after === 'None' || (address.before && address.after);
    return isKnownToDiffer ? [address] : [];
  }
  if (kind === 'PersistentVolumeClaim') {
    const [volume, size] = [change('spec.volumeName'), change('spec.resources.requests.storage')];
    const [oldSize, newSize] = [parseQuantity(String(size.before)), parseQuantity(String(size.after))];
    const shrinks = oldSize !== undefined && newSize !== undefined && newSize < oldSize;
    return [...(volume.before ? [volume] : []), ...(shrinks ? [size] : [])];
  }
  if (kind === 'Job.batch') {
    const completions = change('spec.completions', 1);
    const isIndexed = change('spec.completionMode').after === 'Indexed';
    return isIndexed && completions.after === change('spec.parallelism', 1).after ? [] : [completions];
  }
  return [];
}
