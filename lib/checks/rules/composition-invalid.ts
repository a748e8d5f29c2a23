import type { Manifest } from '../../kubernetes/manifest';
import { type FieldFault, invalidFields, unknownFields } from '../definitions';
import { helmChartOf } from '../delivery';
import { at, listAt } from '../fields';
import type { StaticRule } from '../rule';

function* faultsOf(manifest: Manifest): Generator<FieldFault> {
  // Its other faults would all come from that.
  if (at(manifest, 'spec.resources') && !at(manifest, 'spec.pipeline')) {
    const fix = 'Convert it with `crossplane beta convert pipeline-composition`.';
    yield { path: ['spec', 'resources'], message: "It is in v1's resources mode, which Crossplane v2 lacks.", fix };
    return;
  }
  yield* [...invalidFields('Composition', manifest), ...unknownFields('Composition', manifest)];
  for (const step of listAt(manifest, 'spec.pipeline').keys()) {
    const path = ['spec', 'pipeline', step, 'requirements', 'requiredResources'];
    for (const [index, wanted] of listAt(manifest, path).entries()) {
      if (at(wanted, 'name') === undefined || at(wanted, 'matchLabels') === undefined) continue;
      yield { path: [...path, index], message: 'A required resource has both name and matchLabels.', fix: 'Keep one.' };
    }
  }
}

export const compositionInvalid: StaticRule = {
  id: 'composition-invalid',
  level: 'error',
  finds: 'A Composition with a missing or misspelt field, or a value that Crossplane does not take.',
  because: 'The API server refuses it, or drops the unknown field, long after the merge.',
  fix: 'Correct the Composition.',

  *check({ inventory }) {
    for (const { source } of inventory.compositions.filter((one) => !helmChartOf(one.source))) {
      for (const { path, ...fault } of faultsOf(source.manifest)) yield { at: { source, path }, ...fault };
    }
  },
};
