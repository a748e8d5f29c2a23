import { groupKind } from '../../kubernetes/manifest';
import { stuckStatuses } from '../../simulator/workload-statuses';
import type { SimulatedResource } from '../../testing/resource';
import { breakageOf } from '../audit/faults';
import { describePlaced, type Placed } from '../trials/placed';
import { unlessRefused } from '../trials/run';
import type { Trial } from '../trials/trial';
import { keyWithoutRevision } from './bookkeeping';
import { breaking } from './edits/edit';
import { counterparts } from './pairing';
import type { ResourceChange } from './result';

type Fault = readonly [apply: (resource: SimulatedResource) => void, words: string];

function faultsOf(placed: Placed): Fault[] {
  const down = breakageOf(placed);
  const stuck: Fault = [(resource) => resource.become('stuckRollout'), 'its rollout is stuck'];
  return [...(down ? [down] : []), ...(groupKind(placed.object) in stuckStatuses ? [stuck] : [])];
}

/** Puts a settled trial through one fault after another. */
class FaultInjector {
  private broken: SimulatedResource | undefined;
  private readonly wasReady: boolean;

  constructor(private readonly trial: Trial) {
    this.wasReady = trial.xr.ready;
    trial.isBroken = true;
  }

  /** Whether the XR is Ready under a fault. Undefined where that cannot be tried. */
  staysReady({ key }: Placed, [apply]: Fault): Promise<boolean | undefined> {
    const { trial, broken } = this;
    return unlessRefused(async () => {
      if (broken?.exists) broken.become('healthy');
      // The last fault is mended in the passes that try this one, unless it has taken this resource away.
      if (!trial.xr.keys.includes(key)) await trial.runOn();
      if (!this.wasReady || !trial.xr.keys.includes(key)) return undefined;
      apply((this.broken = trial.xr.resource(key)));
      await trial.runOn();
      return trial.xr.ready;
    });
  }
}

/** Each resource that has not been broken in an earlier XR of the composition, as it was and as it is. */
export function untriedPairs(
  tried: Set<string>,
  composition: string,
  before: readonly Placed[],
  after: readonly Placed[],
) {
  const olds = counterparts(after, before);
  return after.flatMap((now) => {
    const key = keyWithoutRevision(now);
    const name = [composition, key.split('/')[0], groupKind(now.object)].join(' ');
    if (key === '' || tried.has(name)) return [];
    const old = olds.get(now) ?? before.find((one) => keyWithoutRevision(one) === key);
    if (old) tried.add(name);
    return old ? [[old, now] as const] : [];
  });
}

/**
 * The resources whose failure turned the XR red, and no longer does. The trial is left broken.
 *
 * @param pairs - Each resource to try, as it was and as it is.
 * @param oldTrial - Settles the XR on the old side.
 */
export async function* weakenedReadiness(
  trial: Trial,
  pairs: readonly (readonly [old: Placed, now: Placed])[],
  oldTrial: () => Promise<Trial>,
): AsyncGenerator<ResourceChange> {
  const current = new FaultInjector(trial);
  let old: FaultInjector | undefined;
  for (const [was, now] of pairs) {
    for (const fault of faultsOf(now)) {
      if ((await current.staysReady(now, fault)) !== true) continue;
      if ((await (old ??= new FaultInjector(await oldTrial())).staysReady(was, fault)) !== false) continue;
      const verdict = breaking('readiness-weakened', `Its XR would stay Ready while ${fault[1]}.`);
      yield { ...verdict, key: keyWithoutRevision(now), subject: describePlaced(now) };
      break;
    }
  }
}
