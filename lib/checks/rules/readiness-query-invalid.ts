import { inspectCel } from '../../schema/cel';
import { queriesOf } from '../object-queries';
import { listed, type StaticRule } from '../rule';

function faultOf(query: string): string | undefined {
  if (query.trim() === '') return 'is empty';
  const { syntaxError, extensions, variables, isBoolean } = inspectCel(query);
  const unknown = variables.filter((name) => name !== 'object');
  if (syntaxError !== undefined) return `does not compile (${syntaxError})`;
  if (extensions.length > 0) return `uses ${listed(extensions)}, which standard CEL lacks`;
  if (unknown.length > 0) return `reads ${listed(unknown)}, and the only variable is object`;
  return isBoolean ? undefined : 'is not known to be a bool';
}

export const readinessQueryInvalid: StaticRule = {
  id: 'readiness-query-invalid',
  level: 'error',
  finds: 'A readiness query that does not compile, is not a bool, or uses CEL extensions.',
  because:
    'Nothing checks the query at admission. provider-kubernetes has standard CEL only, and a query that is not ' +
    'known to be a bool leaves the Object unready with no message.',
  fix: 'Write the query in standard CEL, over the variable `object`, and end it in a comparison.',

  *check(scope) {
    const faults = new Map<string, string | undefined>();
    for (const { resource, query } of queriesOf(scope)) {
      if (!faults.has(query)) faults.set(query, faultOf(query));
      const fault = faults.get(query);
      if (fault === undefined) continue;
      yield {
        at: resource.site(['spec', 'readiness', 'celQuery']),
        message: `${resource.label} can never be ready: its query ${fault}.`,
      };
    }
  },
};
