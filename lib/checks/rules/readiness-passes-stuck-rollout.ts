import { stuckStatuses } from '../../simulator/workload-statuses';
import { at } from '../fields';
import { passesWith, queriesOf } from '../object-queries';
import { wrappedBy } from '../resources';
import type { StaticRule } from '../rule';

export const readinessPassesStuckRollout: StaticRule = {
  id: 'readiness-passes-stuck-rollout',
  level: 'warning',
  finds: "An Object's readiness rule that a stuck rollout passes.",
  because:
    'While the first new pod fails, the old ones keep a Deployment Available and Progressing. The Object is green ' +
    'over a release that never arrived.',
  fix:
    'Require status.observedGeneration to equal metadata.generation, and status.replicas, updatedReplicas and ' +
    'availableReplicas to equal spec.replicas.',

  *check(scope) {
    const passing = queriesOf(scope).filter(({ resource, query }) => passesWith(resource, query, stuckStatuses));
    const allTrue = scope.resources.filter(
      (one) => wrappedBy(one)?.kind === 'Deployment' && at(one.manifest, 'spec.readiness.policy') === 'AllTrue',
    );
    for (const resource of [...passing.map((one) => one.resource), ...allTrue]) {
      if (resource.readyByComposition) continue;
      const message = `${resource.label} stays ready while a rollout is stuck on a pod that cannot start.`;
      yield { at: resource.site(['spec', 'readiness', 'celQuery']), message };
    }
  },
};
