import { controllerOf, describe, referenceTo } from '../../kubernetes/manifest';
import { sortBy } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import { describeChange } from '../../simulator/journal';
import type { SimulatedResource } from '../resource';
import type { Simulator } from '../simulator';
import type { SimulatedXr } from '../xr';

interface Input {
  readonly name: string;
  withdraw(sim: Simulator, xr: SimulatedXr): void;
}

function clearStatus(resource: SimulatedResource): void {
  resource._plane.states.hold(resource._server, resource._object, {});
}

/** What a settled XR's composition may have read: each composed resource's status, and each look-up. */
function inputsOf(settled: SimulatedXr): Input[] {
  const statuses = settled.keys
    .filter((key) => settled.resource(key).remote.exists && Object.keys(settled.resource(key).remote.status).length > 0)
    .map((key): Input => ({
      name: `the status of "${key}"`,
      withdraw: (_, xr) => clearStatus(xr.resource(key).remote),
    }));
  const { uid } = settled._object.metadata;
  const lookUps = [...(settled._lastPass?.lookedUp ?? [])]
    .filter((object) => object.metadata.uid !== uid && controllerOf(object)?.uid !== uid)
    .map(referenceTo)
    .map((reference): Input => {
      const find = (sim: Simulator) => sim.get(reference, reference.name, reference.namespace);
      return { name: describe(reference), withdraw: (sim) => find(sim).delete() };
    });
  return [...statuses, ...sortBy(lookUps, ({ name }) => name)];
}

/** Takes away each input in turn, from a freshly settled XR, and reports what came of each. */
export async function withdrawEachInput(
  start: () => Promise<{ sim: Simulator; xr: SimulatedXr }>,
  mayDelete: readonly string[],
): Promise<string> {
  const [lines, faults]: [string[], string[]] = [[], []];
  for (const input of inputsOf((await start()).xr)) {
    const { sim, xr } = await start();
    const mine = new Map([...xr._composed].map(([key, { metadata }]) => [metadata.uid, key]));
    input.withdraw(sim, xr);
    const { deleted, changed } = await sim.settle();
    const keysOf = (list: typeof deleted) =>
      list.flatMap(({ manifest }) => mine.get(manifest.metadata?.uid as string) ?? []);
    const outcome = xr.error ? 'fails' : xr.ready ? 'still ready' : 'not ready';
    const effects = Object.entries({ deletes: keysOf(deleted), changes: keysOf(changed) })
      .filter(([, keys]) => keys.length > 0)
      .map(([verb, keys]) => `, ${verb} ${keys.join(' and ')}`);
    lines.push(`without ${input.name}: ${outcome}${effects.join('')}\n`);
    const lost = deleted.filter((change) => keysOf([change]).some((key) => !mayDelete.includes(key)));
    faults.push(...lost.map((change) => `without ${input.name}, Crossplane deletes ${describeChange(change)}`));
  }
  if (faults.length === 0) return lines.join('') || 'It has no inputs.\n';
  const fix = 'Keep a resource once it is observed, or list its key in `mayDelete` if this is meant.';
  throw new InputError(`A resource is lost when an input goes away:\n  ${faults.join('\n  ')}\n${fix}`);
}
