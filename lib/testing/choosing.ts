import { withValueAt } from '../kubernetes/field-path';
import { type KubeObject, type Manifest, matchesLabels } from '../kubernetes/manifest';
import { merge } from '../kubernetes/values';
import type { Definition } from '../simulator/xrd';

/** An XR, made to get a composition. Only that revision is in the input, whichever channel the XR follows. */
export function choosing(xr: Manifest, definition: Definition, composition: Manifest): Manifest {
  const chosen = merge(xr, definition.place({ compositionRef: { name: composition.metadata?.name ?? '' } }));
  const { compositionRevisionSelector: selector = definition.spec.defaultCompositionRevisionSelector } =
    definition.machineryOf(xr as KubeObject);
  if (matchesLabels(composition as KubeObject, selector?.matchLabels ?? {})) return chosen as Manifest;
  const path = `spec.${definition.legacy ? '' : 'crossplane.'}compositionRevisionSelector.matchLabels`;
  return withValueAt(chosen, path, composition.metadata?.labels ?? {}) as Manifest;
}
