import { changedFields } from '../../kubernetes/field-path';
import { describe, type KubeObject, referenceTo } from '../../kubernetes/manifest';
import type { LoadedManifest } from '../../manifests/load';
import type { Inventory } from '../inventory';
import { breaking, notUpdated, safe, UNKNOWN, type Verdict } from './edits/edit';
import type { Draft } from './result';
import type { Sides } from './sides';

function machineryOf(side: Inventory, { manifest }: LoadedManifest, defaults: Inventory) {
  const definition = side.xrdOf(manifest)?.definition;
  const spec = defaults.xrdOf(manifest)?.definition.spec;
  return (
    definition && {
      compositionUpdatePolicy: spec?.defaultCompositionUpdatePolicy ?? 'Automatic',
      compositionRevisionSelector: spec?.defaultCompositionRevisionSelector,
      ...definition.machineryOf(manifest as KubeObject),
      path: definition.legacy ? 'spec' : 'spec.crossplane',
    }
  );
}

/** Edits to how XRs choose a composition and its revision. A run cannot show these, since it has no history. */
export function* machineryChanges(sides: Sides): Generator<Draft> {
  const { before, after } = sides;
  for (const { old, now, manifest } of sides.revised) {
    const [was, is] = [old && machineryOf(before, old, before), now && machineryOf(after, now, before)];
    if (!old || !now || !was || !is || !manifest.metadata) continue;
    const written = now.claim?.manifest ?? manifest;
    const subject = describe(referenceTo(written as KubeObject));
    const edit = (field: keyof typeof is, verdict: Verdict): Draft[] => {
      const fields = changedFields(was[field], is[field], `${is.path}.${field}`);
      const about = { at: [sides.nameOf(written)], subject, xr: subject, origin: now.origin };
      return fields.length > 0 ? [{ ...verdict, ...about, fields }] : [];
    };

    const kept = before.compositionsFor(old).map(({ name }) => name);
    const composition = is.compositionRef?.name ?? kept.join(' or ');
    yield* edit(
      'compositionSelector',
      notUpdated(
        `Crossplane chooses once, so it keeps the composition ${composition}. To move it, set compositionRef.`,
      ),
    );
    const moves = breaking(
      UNKNOWN,
      'It may move to another revision of its composition, and only the newest is known.',
    );
    yield* edit('compositionRevisionSelector', moves);
    if (is.compositionUpdatePolicy !== 'Manual') {
      yield* edit('compositionUpdatePolicy', moves);
      continue;
    }
    yield* edit('compositionUpdatePolicy', safe('It stays on its revision.'));
    if (is.compositionRevisionRef) yield* edit('compositionRevisionRef', moves);
  }
}
