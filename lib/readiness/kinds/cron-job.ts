import type { CronJob } from '../../../imports/kubernetes/batch';
import { eq, gt, isPresent, length, not, optional, or } from '../../expr';
import { expr, toNode } from '../../expr/facade';
import { call } from '../../expr/node';
import { check } from '../check';

/** The last run did not fail. A CronJob that has not run yet counts as ready, since its first run may be a year off. */
export const cronJob = [
  check<CronJob>(
    ({ spec, status }) =>
      or(
        eq(spec.suspend, true),
        not(isPresent(status.lastScheduleTime)),
        gt(length(optional(status.active)), 0),
        // Timestamps in UTC sort as text.
        expr<boolean>(call('notBefore', toNode(status.lastSuccessfulTime), toNode(status.lastScheduleTime))),
      ),
    'its last run did not succeed',
  ),
];
