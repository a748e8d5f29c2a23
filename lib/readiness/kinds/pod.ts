import type { Pod } from '../../../imports/kubernetes/core';
import { eq, or } from '../../expr';
import { type Check, holds } from '../check';
import { hasCondition } from '../conditions';

export const pod: Check[] = [
  {
    holds: holds<Pod>((object) => or(eq(object.status.phase, 'Succeeded'), hasCondition(object, 'Ready'))),
    explainedBy: 'Ready',
  },
];
