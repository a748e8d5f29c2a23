import { groupKind } from '../../kubernetes/manifest';
import { at } from '../fields';
import { may, targetOf } from '../resources';
import type { StaticRule } from '../rule';
import type { Resource } from '../runs';

export const replicasBesideAutoscaler: StaticRule = {
  id: 'replicas-beside-autoscaler',
  level: 'warning',
  finds: 'A managed workload that sets `replicas` and is also scaled by a HorizontalPodAutoscaler.',
  because: 'Each reconcile resets the count that the autoscaler chose.',
  fix: 'Leave replicas out wherever there is an autoscaler.',

  *check({ resources }) {
    const identity = (resource: Resource, kind: unknown, name: unknown) =>
      JSON.stringify([
        resource.composition?.name,
        resource.run?.xr,
        targetOf(resource),
        resource.manifest.metadata?.namespace,
        kind,
        name,
      ]);
    const scaled = new Set(
      resources
        .filter(
          ({ manifest }) =>
            groupKind(manifest) === 'HorizontalPodAutoscaler.autoscaling' && at(manifest, 'spec.scaleTargetRef.name'),
        )
        .map((one) =>
          identity(one, at(one.manifest, 'spec.scaleTargetRef.kind'), at(one.manifest, 'spec.scaleTargetRef.name')),
        ),
    );
    for (const resource of scaled.size > 0 ? resources : []) {
      const { manifest, carrier } = resource;
      if (at(manifest, 'spec.replicas') === undefined || (carrier && !may(carrier.manifest, 'Update'))) continue;
      if (!scaled.has(identity(resource, manifest.kind, manifest.metadata?.name))) continue;
      yield {
        at: resource.site(['spec', 'replicas']),
        message: `${resource.label} sets replicas, and so fights its autoscaler.`,
      };
    }
  },
};
