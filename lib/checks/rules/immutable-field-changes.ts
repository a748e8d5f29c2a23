import { segments } from '../../kubernetes/field-path';
import type { Rule } from '../rule';
import { siteOfKey } from '../template-sites';
import { FAILURES } from '../trials/failures';

export const immutableFieldChanges: Rule = {
  id: 'immutable-field-changes',
  level: 'error',
  finds: 'An immutable field that has one value in the first pass and another once the XR settles.',
  because: 'The resource is created with the early value, and every later apply of it is refused.',
  fix: 'Compose the resource only once the value is known, or keep that value out of the field.',

  *check({ runs }) {
    for (const run of runs) {
      for (const [key, why] of [...run.refusals].filter(([, why]) => FAILURES.immutable.test(why))) {
        const field = /is invalid: \[?([\w.]+): /.exec(why)?.[1] ?? 'a field';
        const resource = run.resources.findLast((one) => one.key === key);
        const message = `${field} of "${key}" changes after the first pass, and is immutable.`;
        yield { run, at: resource?.site(segments(field)) ?? siteOfKey(run.composition, key, ''), message };
      }
    }
  },
};
