import type { TemplateCoverage } from '../../go-template/engine/coverage';
import { compositionKind } from '../../kubernetes/crossplane-kinds';
import { valueAt } from '../../kubernetes/field-path';
import { groupKind } from '../../kubernetes/manifest';
import { describeOrigin, type ManifestInput } from '../../manifests/load';
import type { Step } from '../../simulator/step';
import { inlineTemplateOf, placeOfTemplateLine } from '../../simulator/template-errors';
import { loadApplicable } from '../input';

// Coverage learns a template's branches when it first runs.
const branching = /\{\{-?\s*(if|with|range|fail)\b/;

/** One line for each branch and assertion of the input's inline templates that no simulator with this coverage reached. */
export function coverageGaps(input: ManifestInput, coverage: TemplateCoverage): string[] {
  const compositions = loadApplicable(input).filter(({ manifest }) => groupKind(manifest) === compositionKind);
  return compositions.flatMap((source) =>
    ((valueAt(source.manifest, 'spec.pipeline') ?? []) as Step[]).flatMap((step, index) => {
      const template = inlineTemplateOf(step);
      if (template === undefined) return [];
      if (coverage.branches(template).length === 0 && branching.test(template)) {
        return [`${describeOrigin(source, ['spec', 'pipeline', index])}: step "${step.step}" never ran`];
      }
      return coverage.unreached(template).map(({ kind, line, text }) => {
        const what = kind === 'fail' ? 'assertion never failed' : `${kind} never taken`;
        const within = source.origin.file === undefined ? `, line ${line} of step "${step.step}"` : '';
        return `${placeOfTemplateLine(source, step, index, line)}${within}: ${what}: ${text}`;
      });
    }),
  );
}
