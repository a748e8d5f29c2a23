import { and, eq, or, some } from '../../expr';
import { type Check, holds } from '../check';
import { generationNotStale, never, type Reporting } from '../conditions';

/** An autoscaler that gets no metrics does not work. One whose target was scaled to zero is only resting. */
export const horizontalPodAutoscaler: Check[] = [
  generationNotStale,
  never('AbleToScale', 'False'),
  {
    holds: holds<Reporting>(({ status }) =>
      some(status.conditions, (one) =>
        and(eq(one.type, 'ScalingActive'), or(eq(one.status, 'True'), eq(one.reason, 'ScalingDisabled'))),
      ),
    ),
    explainedBy: 'ScalingActive',
  },
];
