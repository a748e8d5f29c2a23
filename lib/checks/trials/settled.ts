import { groupKind, type Manifest } from '../../kubernetes/manifest';
import { merge } from '../../kubernetes/values';
import { NestingError } from '../../simulator/nesting';
import type { Inventory } from '../inventory';
import type { Secrets } from '../secrets';
import type { Subject } from './subjects';
import { Trial, type TrialOptions } from './trial';

/**
 * A settled trial of an XR. An XR that stands in for one that is looked up gets its default composition, which may not
 * be the one that suits, such as a remote database for a local workload. The others are then tried in turn.
 *
 * @param onStart - Told of each trial, so that the caller has the one that throws.
 */
export async function settled(
  inventory: Inventory,
  subject: Subject,
  options: TrialOptions,
  secrets?: Secrets,
  onStart?: (trial: Trial) => void,
): Promise<Trial> {
  async function run(standIns: readonly Manifest[]): Promise<Trial> {
    const trial = new Trial(inventory, subject, options);
    onStart?.(trial);
    trial.sim.apply(standIns);
    try {
      await trial.settle();
    } catch (error) {
      if (error instanceof NestingError && !subject.isGrown) inventory.endless.set(subject.composition, error);
      throw error;
    } finally {
      secrets?.learnFrom(trial.sim);
    }
    return trial;
  }

  // Each further sample would run up to the same limit.
  const refusal = subject.source ? undefined : inventory.endless.get(subject.composition);
  if (refusal) throw refusal;

  const first = await run([]);
  const choices = first.standIns.flatMap((xr) => {
    const xrd = first.sim._server.kinds.get(xr)?.xrd;
    const names = inventory.compositionsOf(xr).map(({ name }) => name);
    return xrd && names.length > 1
      ? [names.map((name) => merge(xr, xrd.place({ compositionRef: { name } })) as Manifest)]
      : [];
  });
  for (let turn = 0; !first.xr.ready && choices.some(({ length }) => turn < length); turn++) {
    const trial = await run(choices.flatMap((choice) => choice[turn] ?? []));
    if (!trial.xr.ready) continue;
    for (const xr of first.standIns) {
      const name = inventory.compositionsOf(xr)[turn]?.name;
      if (name !== undefined) options.suited?.set(groupKind(xr), name);
    }
    return trial;
  }
  return first;
}
