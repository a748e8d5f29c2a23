import { z } from 'zod';
import { isPresent, k8s } from '../../../core';
import { defineWorkloadFeature } from '../feature';

/** Adds the field `disruptionBudget`: how many pods a drain of nodes may take at once. */
export function disruptionBudget() {
  return defineWorkloadFeature({
    fields: {
      disruptionBudget: z
        // At 0, one Workload could stop a cluster's upgrade for good.
        .object({ maxUnavailable: z.int().min(1).max(10_000).default(1) })
        .optional()
        .describe('Limits how many pods a drain of nodes takes at once.'),
    },
    extend({ xr: { metadata, spec }, destination, pod }) {
      const budget = destination.resource(
        'disruption-budget',
        k8s.PodDisruptionBudget,
        {
          metadata: { name: metadata.name, labels: pod.labels() },
          spec: {
            selector: { matchLabels: pod.selector },
            maxUnavailable: spec.disruptionBudget.maxUnavailable,
            unhealthyPodEvictionPolicy: 'AlwaysAllow',
          },
        },
        { when: isPresent(spec.disruptionBudget) },
      );
      return { budget };
    },
  });
}
