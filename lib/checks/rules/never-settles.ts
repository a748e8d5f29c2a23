import { changedFields, segments } from '../../kubernetes/field-path';
import { at, printPath } from '../fields';
import type { Rule } from '../rule';
import { siteOfText } from '../template-sites';
import { changingFields } from '../trials/generated-values';

export const neverSettles: Rule = {
  id: 'never-settles',
  level: 'error',
  finds: 'Output that changes on every pass.',
  because: 'Crossplane rewrites it without end, until the circuit breaker opens and the XR misses real changes.',
  fix: 'Leave out the clock, and read a random value back from the observed resource.',

  *check({ runs }) {
    for (const run of runs.filter(({ outcome }) => outcome === 'never settles')) {
      const changing = changingFields(run);
      for (const { resource, path } of changing.filter(({ isSecret }) => !isSecret)) {
        yield { at: resource.site(path), message: `${printPath(path)} of ${resource.label} changes on every pass.` };
      }
      const [status] = changedFields(
        ...(run.desired.map((state) => at(state, 'composite.resource')) as [unknown, unknown]),
      );
      if (changing.length > 0 || !status) continue;
      yield {
        at: siteOfText(run.composition, `${String(segments(status.path).at(-1))}:`),
        message: `${status.path} of the XR changes on every pass.`,
      };
    }
  },
};
