import { helmChartOf } from '../delivery';
import { textAt } from '../fields';
import type { StaticRule } from '../rule';
import { isCompiled, templateLine } from '../template-sites';

export const templateInvalid: StaticRule = {
  id: 'template-invalid',
  level: 'error',
  finds: 'A Go template that does not parse.',
  because:
    'The Composition is accepted, and every XR of it then fails, with a line number that counts within the joined ' +
    'template.',
  fix: 'Correct the template.',

  *check({ inventory }) {
    for (const composition of inventory.compositions) {
      for (const step of composition.steps) {
        if (step.template === undefined || isCompiled(step) || helmChartOf(composition.source)) continue;
        // eslint-disable-next-line @typescript-eslint/no-require-imports -- most synths have no such template
        const engine = require('../../go-template/engine') as typeof import('../../go-template/engine');
        const [left, right] = [textAt(step.input, 'delims.left'), textAt(step.input, 'delims.right')];
        try {
          engine.parseTemplate(step.template, left !== undefined && right !== undefined ? { left, right } : {});
        } catch (error) {
          if (error instanceof engine.TemplateRefusal) continue;
          if (!(error instanceof engine.TemplateError)) throw error;
          const cause = error.message.replace(/^template: manifests:\d+: /, '');
          const installed = inventory.packages.find(({ name }) => name === step.functionName)?.reference ?? '';
          // A later release of the function may have what the simulated one lacks.
          const certain =
            !/^function ".*" not defined/.test(cause) || /:v0\.(\d|1[01])\.|:v0\.12\.[0-2]\b/.test(installed);
          const message = `The template of step "${step.name}" does not parse: ${cause}.`;
          yield { at: templateLine(composition, step, error.line), message, level: certain ? 'error' : 'warning' };
        }
      }
    }
  },
};
