import type { Manifest } from '../../kubernetes/manifest';
import { InputError } from '../../manifests/input-error';
import { NoSample, sampleXr } from '../../testing/scenarios/sample-xr';
import { groupBy, mapAt } from '../fields';
import type { Growth } from './grow';
import type { ValidXrs } from './valid-xrs';

/** How many of the given XRs are grown from, where a sample of the XRD alone does not work. */
const MAX_GIVEN = 3;

/**
 * A sample with only its required fields, and one with all of them. Throws an InputError if neither can be made.
 * Users have acknowledged ids that hold their values, so those never change.
 */
export function firstSamples(xrs: ValidXrs): Manifest[] {
  const { manifest } = xrs.xrd.source;
  const samples = new Map<string, Manifest>();
  let refusal: InputError | undefined;
  for (const fields of ['required', 'all'] as const) {
    let xr: Manifest | undefined;
    try {
      xr = sampleXr(manifest, { fields });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusal ??= error;
      xr = error instanceof NoSample ? xrs.repaired(error.closest) : undefined;
    }
    if (xr) samples.set(JSON.stringify(xr), xr);
  }
  if (refusal && samples.size === 0) throw refusal;
  return [...samples.values()];
}

/**
 * Runs the first samples. If one does not work, as when it names something that must exist, some given XRs serve too.
 *
 * @returns Why no sample can be made, if none can.
 */
export async function sow(
  growth: Growth,
  xrs: ValidXrs,
  given: readonly Manifest[],
  isWanted: (xr: Manifest) => boolean = () => true,
): Promise<InputError | undefined> {
  let [samples, refusal]: [Manifest[], InputError?] = [[]];
  try {
    samples = firstSamples(xrs).filter(isWanted);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    refusal = error;
  }
  let works = samples.length > 0;
  for (const xr of samples) works = (await growth.seed(xr, false)) && works;
  const shapes = groupBy(works ? [] : given, (xr) => Object.keys(mapAt(xr, 'spec')).sort().join());
  for (const [xr] of [...shapes.values()].slice(0, MAX_GIVEN)) {
    const sample = xr && xrs.asSample(xr);
    if (sample && xrs.admits(sample) && isWanted(sample)) await growth.seed(sample, true);
  }
  return refusal;
}
