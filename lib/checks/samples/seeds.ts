import { leavesOf, printPath, withValueAt } from '../../kubernetes/field-path';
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

/** An XRD often takes any text for a field whose value Kubernetes validates. Such a field's name tells what it is for. */
const USUAL_VALUES: readonly (readonly [name: RegExp, value: string])[] = [
  [/cpu/i, '100m'],
  [/(memory|storage|disk|size|capacity)(limit|request)?$/i, '1Gi'],
  [/schedule|cron/i, '0 3 * * *'],
  [/timezone/i, 'Etc/UTC'],
  [/cidr/i, '10.0.0.0/16'],
  [/path$/i, '/path'],
  [/pullpolicy/i, 'IfNotPresent'],
  [/servicetype/i, 'ClusterIP'],
  [/protocol/i, 'TCP'],
  [/accessmode/i, 'ReadWriteOnce'],
];

function withUsualValues(xr: Manifest, xrs: ValidXrs): Manifest {
  return leavesOf(xr.spec, ['spec']).reduce((sample, [path, value]) => {
    const name = path.findLast((key) => typeof key === 'string') ?? '';
    const usual = USUAL_VALUES.find(([pattern]) => pattern.test(name))?.[1];
    if (usual === undefined || typeof value !== 'string') return sample;
    const changed = withValueAt(sample, printPath(path), usual) as Manifest;
    return xrs.admits(changed) ? changed : sample;
  }, xr);
}

/**
 * Runs the first samples. If one does not work, as when it names something that must exist, some given XRs serve too.
 * With none given, the samples are tried again with usual values.
 *
 * @returns Why no sample can be made, if none can.
 */
export async function runFirstSamples(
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
  const failed: Manifest[] = [];
  for (const xr of samples) if (!(await growth.seed(xr, false))) failed.push(xr);
  const works = samples.length > 0 && failed.length === 0;
  const shapes = groupBy(works ? [] : given, (xr) => Object.keys(mapAt(xr, 'spec')).sort().join());
  for (const [xr] of [...shapes.values()].slice(0, MAX_GIVEN)) {
    const sample = xr && xrs.asSample(xr);
    if (sample && xrs.admits(sample) && isWanted(sample)) await growth.seed(sample, true);
  }
  for (const xr of given.length > 0 ? [] : failed) {
    const sample = withUsualValues(xr, xrs);
    if (sample !== xr && isWanted(sample)) await growth.seed(sample, true);
  }
  return refusal;
}
