import { segments } from '../../kubernetes/field-path';
import { helmChartOf } from '../delivery';
import { doubted } from '../doubts';
import { groupBy, textAt } from '../fields';
import { inputProblems } from '../../simulator/functions/input-problems';
import { functionOfInput } from '../inventory';
import { sameHoldsFor, type StaticRule } from '../rule';
import { strayStepsOf } from './composition-invalid';

/** These do their work with no input at all. */
const NEEDS_NO_INPUT = [
  'function-auto-ready',
  'function-environment-configs',
  'function-extra-resources',
  'function-kcl',
];

export const functionInputInvalid: StaticRule = {
  id: 'function-input-invalid',
  level: 'error',
  finds:
    'An input that go-templating, patch-and-transform, environment-configs, extra-resources, auto-ready or KCL refuses.',
  because: "No API server validates a step's input, or fills in its defaults. The function refuses it on every pass.",
  fix: "Correct the step's input.",

  *check({ inventory }) {
    for (const { source, steps } of inventory.compositions.filter((one) => !helmChartOf(one.source))) {
      for (const { name, runs, functionName, input, path } of steps.filter((step) => step.path.includes('pipeline'))) {
        // A function that is only named like one of these may have an input of its own.
        const group = textAt(input, 'apiVersion');
        if (group === undefined ? NEEDS_NO_INPUT.includes(runs) : functionOfInput(group) !== runs) continue;
        const { version = '', problems = [] } = inputProblems(runs, input) ?? {};
        const image = inventory.widest.packages.find((one) => one.name === functionName);
        const installed = /:(v\d[^@]*)/.exec(image?.reference ?? '')?.[1];
        const program = image?.shortName ?? functionName;
        const isFork = image ? program !== runs : !program.endsWith(runs);
        // A patch may yet add what is missing. Or it has slipped into the pipeline, which is reported.
        const isElsewhere = source.kustomized?.unfinished === true || strayStepsOf(source.manifest).length > 0;
        const certain = problems.filter(({ incomplete }) => !(incomplete && isElsewhere));
        // A mistake that is repeated in the items of a list is shown once.
        const alike = groupBy(certain, (one) => `${one.path.replace(/\[\d+\]/g, '')} ${one.message}`);
        for (const [problem, ...others] of alike.values()) {
          if (!problem) continue;
          const more = sameHoldsFor(
            others.map((one) => one.path),
            3,
          );
          // A later release may know the field, and an earlier one may pass over it.
          const isDoubtful = installed !== version && problem.undeclared === 'unknown';
          const reason = `${problem.path}: ${problem.message}`.replace(/[^?]$/, '$&.');
          yield doubted(
            {
              at: { source, path: [...path, 'input', ...segments(problem.path)] },
              message: `${runs}${isDoubtful ? ` ${version}` : ''} refuses the input of step "${name}": ${reason}${more}`,
              level: isDoubtful ? 'warning' : 'error',
            },
            isFork && problem.undeclared === 'unknown' && `The step runs ${program}, which may take more.`,
          );
        }
      }
    }
  },
};
