import { z } from 'zod';
import { map, match, uniqueList } from '../../../core';
import { defineWorkloadFeature } from '../feature';

const TOPOLOGY_KEYS = { zones: 'topology.kubernetes.io/zone', nodes: 'kubernetes.io/hostname' };

/**
 * Adds the field `spread`, which puts replicas in different zones or on different nodes, where the cluster has room.
 */
export function spread() {
  return defineWorkloadFeature({
    fields: {
      spread: uniqueList(z.array(z.enum(['zones', 'nodes'])).max(2))
        .optional()
        .describe('What to spread the replicas over, where the cluster has room.'),
    },
    extend({ xr: { spec }, deployment, pod }) {
      const topologySpreadConstraints = map(spec.spread, (over) => ({
        topologyKey: match(over, TOPOLOGY_KEYS),
        maxSkew: 1,
        whenUnsatisfiable: 'ScheduleAnyway',
        labelSelector: { matchLabels: pod.selector },
        // Otherwise a rollout spreads the new pods around old ones that are about to go.
        matchLabelKeys: ['pod-template-hash'],
      }));
      deployment.patch({ spec: { template: { spec: { topologySpreadConstraints } } } });
    },
  });
}
