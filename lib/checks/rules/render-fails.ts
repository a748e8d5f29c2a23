import { shownBy } from '../doubts';
import type { Problem, Rule } from '../rule';
import { templateLine } from '../template-sites';
import { FAILURES } from '../trials/failures';

/** The failures that come of a field's absence or its type, or of the template's own text. */
const OF_ANY_VALUE =
  /nil pointer|untyped nil|invalid value; expected|no entry for key|missing required|wrong (type|number)|(invalid|incompatible) types? for|can't (evaluate|iterate)|interface conversion|not defined|cannot decode manifest/;

export const renderFails: Rule = {
  id: 'render-fails',
  level: 'error',
  finds: 'A pipeline that fails for an XR that its XRD admits.',
  because:
    'The XR is not Synced, and keeps whatever Ready it had. A failure that may come from a made-up value is ' +
    'reported as "could not be checked".',
  fix: 'Guard the read of what may be absent, or make the XRD refuse such an XR.',
  dependsOnUse: true,

  *check({ inventory, runs, found = [] }) {
    for (const run of runs) {
      const { error, composition, source } = run;
      if (run.outcome !== 'settled' || error === undefined || run.refusals.size > 0) continue;
      if (
        [FAILURES.status, FAILURES.clusterScoped, FAILURES.selectorPath, FAILURES.parse].some((one) => one.test(error))
      )
        continue;
      const isOfInput = ({ id, source: one }: (typeof found)[number]) =>
        id === 'function-input-invalid' && one === composition.source;
      if (FAILURES.input.test(error) && found.some(isOfInput)) continue;
      if (FAILURES.revision.test(error)) {
        const message = `${run.label} was not rendered: it pins a revision, and only its cluster has those.`;
        const fix = 'To check it against this Composition, check a copy without compositionRevisionRef.';
        yield { run, at: { source: source ?? composition.source }, level: 'unchecked', message, fix };
        continue;
      }
      const step = composition.steps.find(({ name }) => error.includes(`pipeline step "${name}"`));
      const line = Number([...error.matchAll(/template: manifests:(\d+)/g)].at(-1)?.[1]);
      const site =
        step?.template !== undefined && line > 0
          ? templateLine(composition, step, line)
          : { source: composition.source, path: step?.path, rendered: true };
      const cause = error
        .replace(/^[^]*?(returned a fatal result: |cannot compose resources: )/, '')
        .replace(/^cannot execute template: template: \S+ /, '');
      if (cause.includes('InvalidSyntax')) {
        // The compiler repeats its errors, and the first is the one to mend.
        const [first = ''] = cause.slice(cause.indexOf('error[')).split(/\s+(?=error\[)/);
        const message = `The KCL of step "${step?.name ?? ''}" does not parse: ${first}`;
        yield { run, at: site, message, fix: 'Correct the program.', dependsOnUse: false };
        continue;
      }
      const message = `The pipeline fails for ${run.label}: ${cause}`;
      // The composition itself turns this sample away.
      if (
        !source &&
        FAILURES.assertion.test(cause) &&
        runs.some((other) => other.composition === composition && other.ready)
      )
        continue;
      // A sample's values are made up, but which fields it has, and their types, are as real as for any XR.
      const isUnsure =
        run.restsOnMadeUp ||
        /credential "|getCredentialData|\.context\b|\.credentials\b/.test(cause) ||
        // What KCL misses may be a field that only a real provider reports, read in a way that was not foreseen.
        (/UndefinedType|NoneType/.test(cause) && !/\boxr\.spec\b/.test(cause)) ||
        (!source && !OF_ANY_VALUE.test(cause));
      const fix = 'Add an XR, and whatever it looks up, to the paths that are checked.';
      const problem: Problem = {
        run,
        at: site,
        message,
        ...(FAILURES.input.test(error) && { fix: 'Correct the field that the message names.' }),
        ...(isUnsure ? { level: 'unchecked', fix } : { level: source ? 'error' : 'warning' }),
      };
      yield shownBy(inventory, run, problem);
    }
  },
};
