import type { StatefulSet } from '../../../imports/kubernetes/apps';
import { and, eq, gte, orElse, str, subtract } from '../../expr';
import { aboutPods, check } from '../check';
import { generationSeen } from '../conditions';

export const statefulSet = [
  generationSeen,
  ...aboutPods(
    check<StatefulSet>(
      ({ spec, status }) =>
        gte(
          orElse(status.updatedReplicas, 0),
          subtract(orElse(spec.replicas, 1), orElse(spec.updateStrategy.rollingUpdate.partition, 0)),
        ),
      ({ spec, status }) =>
        str`${orElse(status.updatedReplicas, 0)} of ${orElse(spec.replicas, 1)} replicas are up to date`,
    ),
    check<StatefulSet>(
      ({ spec, status }) =>
        and(
          eq(orElse(status.replicas, 0), orElse(spec.replicas, 1)),
          eq(orElse(status.availableReplicas, 0), orElse(spec.replicas, 1)),
        ),
      ({ spec, status }) =>
        str`${orElse(status.availableReplicas, 0)} of ${orElse(spec.replicas, 1)} replicas are available`,
    ),
  ),
];
