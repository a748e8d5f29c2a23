import { printPath } from '../../kubernetes/field-path';
import type { Manifest } from '../../kubernetes/manifest';
import { type FieldFault, invalidFields, unknownFields } from '../definitions';
import { helmChartOf } from '../delivery';
import { at, groupBy, listAt } from '../fields';
import { listed, sameHoldsFor, type StaticRule } from '../rule';

/** The items of a pipeline that are something else, such as resources that are not indented enough. */
export function strayStepsOf(manifest: Manifest): number[] {
  return listAt(manifest, 'spec.pipeline').flatMap((item, index) =>
    (at(item, 'step') ?? at(item, 'functionRef')) === undefined ? index : [],
  );
}

function* faultsOf(manifest: Manifest): Generator<FieldFault> {
  // Its other faults would all come from that.
  if (at(manifest, 'spec.resources') && !at(manifest, 'spec.pipeline')) {
    const fix = 'Convert it with `crossplane beta convert pipeline-composition`.';
    yield { path: ['spec', 'resources'], message: "It is in v1's resources mode, which Crossplane v2 lacks.", fix };
    return;
  }
  const strays = strayStepsOf(manifest);
  if (strays[0] !== undefined) {
    const items = listed(
      strays.map((index) => `spec.pipeline[${index}]`),
      3,
    );
    const fix = "Give each step a name and a functionRef. Indent a function's resources under its input.";
    yield { path: ['spec', 'pipeline', strays[0]], message: `There is neither step nor functionRef in ${items}.`, fix };
  }
  const faults = [...invalidFields('Composition', manifest), ...unknownFields('Composition', manifest)].filter(
    ({ path }) => !(path[1] === 'pipeline' && strays.includes(Number(path[2]))),
  );
  // A mistake that is repeated in the items of a list is shown once.
  for (const [first, ...others] of groupBy(faults, ({ message }) => message.replace(/\[\d+\]/g, '')).values()) {
    const more = sameHoldsFor(
      others.map(({ path }) => printPath(path)),
      3,
    );
    if (first) yield { ...first, message: first.message + more };
  }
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
