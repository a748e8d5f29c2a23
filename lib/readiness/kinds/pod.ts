import type { Pod } from '../../../imports/kubernetes/core';
import { eq, or } from '../../expr';
import { check } from '../check';
import { explain, hasCondition } from '../conditions';

export const pod = [
  check<Pod>(
    (object) => or(eq(object.status.phase, 'Succeeded'), hasCondition(object, 'Ready')),
    (object) => explain(object, 'Ready'),
  ),
];
