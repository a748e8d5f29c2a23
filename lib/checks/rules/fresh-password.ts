import { printPath } from '../../kubernetes/field-path';
import type { Rule } from '../rule';
import { changingFields } from '../trials/generated-values';

export const freshPassword: Rule = {
  id: 'fresh-password',
  level: 'error',
  finds: 'A password that is generated anew on every pass.',
  because:
    'The Secret changes all the time, and the server keeps the password that it first saw. Inside an `if`, `:=` ' +
    'makes a new variable and leaves the outer one empty.',
  fix:
    'Read the password back from the observed Secret, and generate one only when there is none. Assign it with =, ' +
    'not :=.',

  *check({ runs }) {
    for (const run of runs.filter(({ outcome }) => outcome === 'never settles')) {
      for (const { resource, path } of changingFields(run).filter(({ isSecret }) => isSecret)) {
        yield {
          run,
          at: resource.site(path),
          message: `${printPath(path)} of ${resource.label} gets a new random value on every pass.`,
        };
      }
    }
  },
};
