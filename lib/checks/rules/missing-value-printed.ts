import { type FieldPath, leavesOf, printPath } from '../../kubernetes/field-path';
import { doubted, shownBy } from '../doubts';
import { textAt } from '../fields';
import { listed, type Rule } from '../rule';
import type { Run } from '../runs';
import { FAILURES } from '../trials/failures';

function printedAtOnce({ first }: Run, key: string, path: FieldPath): boolean {
  return FAILURES.missingValue.test(textAt(first, ['resources', key, 'resource', ...path]) ?? '');
}

/** A patch copies what a real provider reports, and the simulator may not have made that up. */
function readsPatchedStatus({ composition: { steps } }: Run): boolean {
  return (
    steps.some(({ template = '' }) => template.includes('.status')) &&
    steps.some(({ input }) => JSON.stringify(input).includes('"toFieldPath":"status.'))
  );
}

export const missingValuePrinted: Rule = {
  id: 'missing-value-printed',
  level: 'error',
  finds: 'A field of a composed resource that holds `<no value>` or `<nil>`.',
  because:
    'A template prints those for a field that is absent. In a name, the bad reference can wedge the XR even after ' +
    'the fix.',
  fix: 'Give the value a fallback, or a default in the XRD, or leave the field out when it is absent.',
  dependsOnUse: true,

  *check({ inventory, runs }) {
    for (const run of runs.filter(({ standIns }) => standIns.length === 0)) {
      const [first, ...others] = run.resources.flatMap((resource) => {
        // After the first pass, the value may be one that a provider would have reported, and the simulator did not.
        const paths = leavesOf(resource.carrier ? {} : resource.manifest)
          .filter(
            ([path, value]) =>
              FAILURES.missingValue.test(String(value)) && printedAtOnce(run, resource.key ?? '', path),
          )
          .map(([path]) => path);
        return paths.length > 0 ? [{ resource, paths }] : [];
      });
      if (!first) continue;
      // One absent field is often printed in many resources.
      const { resource, paths } = first;
      const more =
        others.length > 0 ? ` It is also printed in ${listed(others.map((one) => one.resource.label))}.` : '';
      const message = `For ${run.label}, ${resource.label} has <no value> or <nil> in ${listed(paths.map(printPath), 3)}.${more}`;
      const level = run.source ? 'error' : 'warning';
      const problem = shownBy(inventory, run, { run, at: resource.site(paths[0]), message, level });
      yield doubted(
        problem,
        readsPatchedStatus(run) && "It may be there once a patch has copied it to the XR's status.",
      );
    }
  },
};
