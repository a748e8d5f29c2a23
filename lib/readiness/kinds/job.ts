import type { Job } from 'kubernetes-types/batch/v1';
import { check } from '../check';
import { hasCondition, never } from '../conditions';

export const job = [
  never('Failed', 'True'),
  check<Job>((object) => hasCondition(object, 'Complete'), 'it has not completed'),
];
