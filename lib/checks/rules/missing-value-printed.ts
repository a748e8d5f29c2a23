import type { FieldPath } from '../../manifests/lines';
import { FAILURES } from '../failures';
import { textAt } from '../fields';
import type { Rule } from '../rule';
import type { Run } from '../run';
import { leavesOf, printPath } from '../schemas';

function printedAtOnce({ first }: Run, key: string, path: FieldPath): boolean {
  return FAILURES.missingValue.test(textAt(first, ['resources', key, 'resource', ...path]) ?? '');
}

export const missingValuePrinted: Rule = {
  id: 'missing-value-printed',
  level: 'error',
  finds: 'A field of a composed resource that holds `<no value>` or `<nil>`.',
  because:
    'A template prints those for a field that is absent. In a name, the bad reference can wedge the XR even after ' +
    'the fix.',
  fix: 'Give the value a fallback, or a default in the XRD, or leave the field out when it is absent.',

  *check({ runs }) {
    for (const run of runs) {
      for (const resource of run.resources.filter(({ carrier }) => !carrier)) {
        for (const [path, value] of leavesOf(resource.manifest)) {
          if (typeof value !== 'string' || !FAILURES.missingValue.test(value)) continue;
          // After the first pass, the value may be one that a provider would have reported, and the simulator did not.
          if (run.standIns.length > 0 || !printedAtOnce(run, resource.key ?? '', path)) continue;
          const message = `For ${run.label}, ${printPath(path)} of ${resource.label} holds ${FAILURES.missingValue.exec(value)?.[0] ?? ''}.`;
          yield { at: resource.site(path), message, level: run.source ? 'error' : 'warning' };
        }
      }
    }
  },
};
