import type { Job } from '../../../imports/kubernetes/batch';
import { aboutPods, check } from '../check';
import { hasCondition, never } from '../conditions';

export const job = aboutPods(
  never('Failed', 'True'),
  check<Job>((object) => hasCondition(object, 'Complete'), 'it has not completed'),
);
