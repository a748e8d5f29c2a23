import { and, eq, or, some } from '../../expr';
import { check } from '../check';
import { explain, generationNotStale, never, type Reporting } from '../conditions';

/** An autoscaler that gets no metrics does not work. One whose target was scaled to zero is only resting. */
export const horizontalPodAutoscaler = [
  generationNotStale,
  never('AbleToScale', 'False'),
  check<Reporting>(
    ({ status }) =>
      some(status.conditions, (one) =>
        and(eq(one.type, 'ScalingActive'), or(eq(one.status, 'True'), eq(one.reason, 'ScalingDisabled'))),
      ),
    (object) => explain(object, 'ScalingActive'),
  ),
];
