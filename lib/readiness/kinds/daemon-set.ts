import type { DaemonSet } from '../../../imports/kubernetes/apps';
import { eq, orElse, str } from '../../expr';
import { aboutPods, check } from '../check';
import { generationSeen } from '../conditions';

const all = (count: 'updatedNumberScheduled' | 'numberAvailable', state: string) =>
  check<DaemonSet>(
    ({ status }) => eq(orElse(status[count], 0), status.desiredNumberScheduled),
    ({ status }) => str`${orElse(status[count], 0)} of ${status.desiredNumberScheduled} pods are ${state}`,
  );

export const daemonSet = [
  generationSeen,
  ...aboutPods(all('updatedNumberScheduled', 'up to date'), all('numberAvailable', 'available')),
];
