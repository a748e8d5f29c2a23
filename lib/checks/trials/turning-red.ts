import { InputError } from '../../manifests/input-error';
import type { SimulatedResource } from '../../testing/resource';
import { listed } from '../rule';
import type { Trial } from './trial';

export type Fault = (resource: SimulatedResource) => void;

/** Up to this many resources are each broken alone. */
const MAX_ALONE = 12;

/** Breaks some resources, sees what the XR says, and makes the trial healthy again. */
async function tryFaults(trial: Trial, faults: ReadonlyMap<string, Fault>, keys: readonly string[]) {
  const { sim, xr } = trial;
  const resources = keys.map((key) => [xr.resource(key), faults.get(key)] as const);
  for (const [resource, fault] of resources) fault?.(resource);
  await trial.runOn();
  const seen = { isRed: xr.condition('Ready')?.status !== 'True', unready: new Set(xr._lastPass?.unready) };
  for (const [resource] of resources) if (resource.exists) resource.become('healthy');
  for (const target of sim._plane.targets.servers.values()) target.reachable = true;
  await trial.runOn();
  if (xr.ready) return seen;
  const names = listed(keys.map((key) => `"${key}"`));
  throw new InputError(`The XR does not recover once ${names} has failed and is healthy again.`);
}

/**
 * The keys whose fault turns a ready XR's Ready, as a dashboard shows it, from True.
 *
 * Each pass renders every resource, so breaking many one at a time would take quadratic time. They are broken in five
 * overlapping groups. One that is unready just when it is broken needs no more, and the others are told apart by halving.
 */
export async function turningRed(trial: Trial, faults: ReadonlyMap<string, Fault>): Promise<Set<string>> {
  const keys = [...faults.keys()];
  const red = new Set<string>();
  async function halve(some: readonly string[]): Promise<void> {
    if (some.length === 0 || !(await tryFaults(trial, faults, some)).isRed) return;
    if (some.length === 1) red.add(some[0] as string);
    else for (const half of [some.slice(0, some.length >> 1), some.slice(some.length >> 1)]) await halve(half);
  }
  if (keys.length <= MAX_ALONE) {
    for (const key of keys) await halve([key]);
    return red;
  }

  const [green, passedOver, dependent] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const [modulus, rest] of [
    [2, 0],
    [2, 1],
    [3, 0],
    [3, 1],
    [3, 2],
  ] as const) {
    const group = new Set(keys.filter((_, index) => index % modulus === rest));
    const { isRed, unready } = await tryFaults(trial, faults, [...group]);
    for (const key of keys) {
      if (group.has(key) && !isRed) green.add(key);
      else if (group.has(key) !== unready.has(key)) (group.has(key) ? passedOver : dependent).add(key);
    }
  }
  const open = keys.filter((key) => !green.has(key));
  const alone = open.filter((key) => dependent.has(key) && !passedOver.has(key)).slice(0, MAX_ALONE);
  for (const key of open) if (!passedOver.has(key) && !alone.includes(key)) red.add(key);
  for (const key of alone) await halve([key]);
  await halve(open.filter((key) => passedOver.has(key)));
  return red;
}
