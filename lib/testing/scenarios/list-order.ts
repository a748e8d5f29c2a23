import { brief, changedFields, valueAt } from '../../kubernetes/field-path';
import { contentOf, type KubeObject } from '../../kubernetes/manifest';
import { equal, isMapping, mapValues, sortBy } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import { canonicalJson } from '../../schema/identity';
import { type Changes, describeChange } from '../../simulator/journal';

export function reversedLists(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(reversedLists).reverse();
  return isMapping(value) ? mapValues(value, reversedLists) : value;
}

function sortedLists(value: unknown): unknown {
  if (Array.isArray(value)) return sortBy(value.map(sortedLists), canonicalJson);
  return isMapping(value) ? mapValues(value, sortedLists) : value;
}

/** A resource may show a list in its new order. It may not be replaced, or take over the values of another. */
export function requireOrderIgnored(before: ReadonlyMap<string, KubeObject>, changes: Changes): void {
  const old = [...before].map(([key, object]) => ({ key, content: sortedLists(contentOf(object)) }));
  const swaps = changes.changed.flatMap(({ key, manifest }) => {
    const own = old.find((one) => one.key === key && valueAt(one.content, 'metadata.name') === manifest.metadata?.name);
    const fields = own ? changedFields(own.content, sortedLists(contentOf(manifest as KubeObject))) : [];
    const taken = fields.flatMap(({ path, before: was, after }) => {
      const donor = old.find(({ content }) => after !== undefined && equal(valueAt(content, path), after));
      const from = changes.changed.find((change) => change.key === donor?.key);
      const gaveItUp = from && !equal(valueAt(sortedLists(from.manifest), path), after);
      return gaveItUp
        ? [`"${String(key)}" takes ${path} from "${String(from.key)}": ${brief(was)} -> ${brief(after)}`]
        : [];
    });
    return taken.slice(-1);
  });
  const faults = [
    ...changes.deleted.map((change) => `deletes ${describeChange(change)}`),
    ...changes.created.map((change) => `creates ${describeChange(change)}`),
    ...swaps,
  ];
  if (faults.length === 0) return;
  const fix = "Key each resource by its item's content, and not by its position.";
  throw new InputError(`Reversing the XR's lists changes which resource is which:\n  ${faults.join('\n  ')}\n${fix}`);
}
