// A sample is made from the XRD alone, and a composition often takes more for granted than its XRD says.
import { segments, valueAt, withValueAt } from '../../kubernetes/field-path';
import type { Manifest } from '../../kubernetes/manifest';
import { merge } from '../../kubernetes/values';
import { checkValue } from '../../schema/admission';
import { listAt, mapAt, textAt } from '../fields';
import type { CompositionEntry, XrdEntry } from '../inventory';
import { schemaAtPath, versionsOf } from '../schemas';
import { inputsAndCodeOf } from '../step-files';

/** The fields of the XR that a patch looks up in a map, each with the keys that all such maps have. */
function mappedFields({ steps }: CompositionEntry): Map<string, string[]> {
  const fields = new Map<string, string[]>();
  const holders = steps.flatMap(({ input }) => [...listAt(input, 'resources'), ...listAt(input, 'patchSets')]);
  for (const patch of holders.flatMap((holder) => listAt(holder, 'patches'))) {
    const path = textAt(patch, 'fromFieldPath');
    const keys = Object.keys(mapAt(patch, ['transforms', 0, 'map']));
    const isFromXr = (textAt(patch, 'type') ?? 'FromCompositeFieldPath') === 'FromCompositeFieldPath';
    if (path === undefined || !isFromXr || keys.length === 0) continue;
    fields.set(path, fields.get(path)?.filter((key) => keys.includes(key)) ?? keys);
  }
  return fields;
}

function withMappedValues(sample: Manifest, composition: CompositionEntry, xrd: XrdEntry): Manifest {
  let xr = sample;
  for (const [path, keys] of mappedFields(composition)) {
    const value = valueAt(xr, path);
    const schema = schemaAtPath(
      versionsOf(xrd).find(({ referenceable }) => referenceable)?.root.schema,
      segments(path),
    );
    // A value that the XRD itself names is not made up, and a map that lacks it is at fault.
    if (typeof value !== 'string' || keys.includes(value) || !schema || schema.enum || schema.default === value)
      continue;
    const key = keys.find((one) => checkValue(schema, one).problems.length === 0);
    if (key !== undefined) xr = withValueAt(xr, path, key) as Manifest;
  }
  return xr;
}

const readers = new WeakMap<CompositionEntry, boolean>();

function readsSelector(composition: CompositionEntry): boolean {
  const reads =
    readers.get(composition) ??
    /compositionSelector\??\.matchLabels/.test(JSON.stringify(inputsAndCodeOf(composition)));
  readers.set(composition, reads);
  return reads;
}

/** A sample that selects a composition by its labels if that reads them, and has values that its maps know. */
export function fittedSample(sample: Manifest, composition: CompositionEntry, xrd: XrdEntry): Manifest {
  const xr = withMappedValues(sample, composition, xrd);
  const matchLabels = composition.source.manifest.metadata?.labels;
  if (!matchLabels || !readsSelector(composition)) return xr;
  return merge(xrd.definition.place({ compositionSelector: { matchLabels } }), xr) as Manifest;
}
