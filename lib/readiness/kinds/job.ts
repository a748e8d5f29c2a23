import type { Job } from '../../../imports/kubernetes/batch';
import { check } from '../check';
import { hasCondition, never } from '../conditions';

export const job = [
  never('Failed', 'True'),
  check<Job>((object) => hasCondition(object, 'Complete'), 'it has not completed'),
];
