import type { Deployment } from '../../../imports/kubernetes/apps';
import { eq, orElse, str } from '../../expr';
import { aboutPods, check } from '../check';
import { generationSeen } from '../conditions';

const all = (count: 'updatedReplicas' | 'availableReplicas', state: string) =>
  check<Deployment>(
    // Kubernetes leaves out a count of zero.
    ({ spec, status }) => eq(orElse(status[count], 0), orElse(spec.replicas, 1)),
    ({ spec, status }) => str`${orElse(status[count], 0)} of ${orElse(spec.replicas, 1)} replicas are ${state}`,
  );

export const deployment = [
  generationSeen,
  ...aboutPods(
    all('updatedReplicas', 'up to date'),
    // A stuck rollout keeps an old pod serving, so its Available condition is True and only the total gives it away.
    check<Deployment>(
      ({ spec, status }) => eq(orElse(status.replicas, 0), orElse(spec.replicas, 1)),
      'the rollout has not finished, and old replicas are still running',
    ),
    all('availableReplicas', 'available'),
  ),
];
