import { groupKind } from '../../kubernetes/manifest';
import { stuckStatuses } from '../../simulator/workload-statuses';
import type { SimulatedResource } from '../../testing/resource';
import { breakageOf } from '../audit/faults';
import { describePlaced, type Placed } from '../trials/placed';
import { unlessRefused } from '../trials/run';
import type { Trial } from '../trials/trial';
import { keyWithoutRevision } from './bookkeeping';
import { breaking } from './edits/edit';
import type { ResourceChange } from './result';

type Fault = readonly [apply: (resource: SimulatedResource) => void, words: string];

function faultsOf(placed: Placed): Fault[] {
  const down = breakageOf(placed);
  const stuck: Fault = [(resource) => resource.become('stuckRollout'), 'its rollout is stuck'];
  return [...(down ? [down] : []), ...(groupKind(placed.object) in stuckStatuses ? [stuck] : [])];
}

/** Whether the XR stays Ready under a fault. Undefined where that cannot be tried. */
function staysReady(trial: Trial, { key }: Placed, [apply]: Fault): Promise<boolean | undefined> {
  return unlessRefused(async () => {
    if (!trial.xr.ready || !trial.xr.keys.includes(key)) return undefined;
    const resource = trial.xr.resource(key);
    apply(resource);
    await trial.runOn();
    const { ready } = trial.xr;
    if (resource.exists) resource.become('healthy');
    await trial.runOn();
    return ready;
  });
}

/**
 * The resources whose failure turned the XR red, and no longer does. It breaks and mends them in the trial.
 *
 * @param pairs - Each resource to try, as it was and as it is.
 * @param oldTrial - Settles the XR on the old side.
 */
export async function* weakenedReadiness(
  trial: Trial,
  pairs: readonly (readonly [old: Placed, now: Placed])[],
  oldTrial: () => Promise<Trial>,
): AsyncGenerator<ResourceChange> {
  let old: Trial | undefined;
  for (const [was, now] of pairs) {
    for (const fault of faultsOf(now)) {
      if ((await staysReady(trial, now, fault)) !== true) continue;
      if ((await staysReady((old ??= await oldTrial()), was, fault)) !== false) continue;
      const verdict = breaking('readiness-weakened', `Its XR would stay Ready while ${fault[1]}.`);
      yield { ...verdict, key: keyWithoutRevision(now), subject: describePlaced(now) };
      break;
    }
  }
}
