import { isProviderConfig } from '../../kubernetes/crossplane-kinds';
import { isBuiltIn } from '../../kubernetes/kinds';
import type { Manifest } from '../../kubernetes/manifest';
import { READY_ANNOTATION } from '../../simulator/functions/go-templating';
import { listAt, textAt } from '../fields';
import { hasReadinessChecks } from '../resources';
import { listed, type Rule } from '../rule';
import type { Resource } from '../runs';

/** Other kinds depend on their controller, and may only be unready in the simulator. */
function hasNoCondition(manifest: Manifest): boolean {
  const checked = /^(Pod|Service|Ingress|PersistentVolumeClaim|Deployment|StatefulSet|DaemonSet|Job|CronJob)$/;
  return isBuiltIn(manifest)
    ? !checked.test(manifest.kind)
    : isProviderConfig(manifest) || manifest.kind === 'EnvironmentConfig';
}

export const neverReady: Rule = {
  id: 'never-ready',
  level: 'warning',
  finds: 'A composed resource that nothing ever calls ready.',
  because:
    'Crossplane goes only by what the pipeline says. function-auto-ready wants a Ready condition, which a ' +
    'ResourceQuota, a Role or a ProviderConfig never has. The XR stays unready for ever.',
  fix:
    'Set gotemplating.fn.crossplane.io/ready on it once it is observed, give it readinessChecks in ' +
    'patch-and-transform, or end the pipeline with function-auto-ready if it has a Ready condition.',

  *check({ runs }) {
    for (const run of runs.filter(
      ({ outcome, error, ready }) => outcome === 'settled' && error === undefined && !ready,
    )) {
      // A pipeline that speaks for the XR itself needs no verdict on each resource.
      if (run.desired[1].composite?.ready !== undefined) continue;
      const autoReady = run.composition.steps.some((step) => step.runs === 'function-auto-ready');
      const undecided = run.resources.filter(
        ({ key = '', carrier, readyByComposition }) => !carrier && !readyByComposition && run.unready.includes(key),
      );
      // A template may set the annotation on a condition that the simulator did not meet.
      const sets = (resource: Resource) =>
        run.composition.steps.some(({ template = '' }) =>
          template
            .split(/^[ \t]*---/m)
            .some((text) => text.includes(READY_ANNOTATION) && text.includes(`kind: ${resource.manifest.kind}`)),
        );
      const patched = new Set(
        run.composition.steps.flatMap(({ input }) => listAt(input, 'resources')).map((one) => textAt(one, 'name')),
      );
      const isStuck = ({ key, manifest }: Resource) => {
        if (!patched.has(key)) return !autoReady || hasNoCondition(manifest);
        // patch-and-transform goes by a resource's readiness checks, or else by its Ready condition.
        if (hasReadinessChecks(run.composition, key)) return false;
        return hasNoCondition(manifest) || (!autoReady && isBuiltIn(manifest));
      };
      const stuck = undecided.filter((one) => !sets(one) && isStuck(one));
      if (!stuck[0]) continue;
      const cause = autoReady ? 'function-auto-ready has no check for such a kind' : 'no step says that it is ready';
      yield {
        run,
        at: stuck[0].site(),
        message: `The XR is never Ready, because of ${listed(stuck.map(({ label }) => label))}: ${cause}.`,
      };
    }
  },
};
