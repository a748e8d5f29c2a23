import { leavesOf, printPath } from '../../kubernetes/field-path';
import { equal, type Fields, sortBy } from '../../kubernetes/values';
import type { SimulatedXr } from '../../testing/xr';
import type { CompositionEntry } from '../inventory';
import { ANY, assuming, valuesAt } from '../reads/read';
import type { Run } from '../runs';
import type { Trial } from './trial';

const MAX_XRS = 3;

/** A nested XR stands for what it composes in turn, since that may have the same defaults. */
function wantedBy(xr: SimulatedXr): Fields {
  const wanted = [...(xr._lastPass?.desired ?? [])].map(([key, manifest]) => {
    const child = xr._composed.has(key) ? xr.resource(key) : undefined;
    const inner = child && '_composed' in child ? wantedBy(child as SimulatedXr) : {};
    return [key, Object.keys(inner).length > 0 ? inner : manifest] as const;
  });
  return Object.fromEntries(wanted);
}

const hasFailed = ({ xr }: Trial) => xr.error !== undefined && Object.keys(wantedBy(xr)).length === 0;

/** As text, since a quantity is the same whether it is written 2 or "2". */
const outcomeOf = ({ xr }: Trial) =>
  Object.fromEntries(
    leavesOf([xr.error, wantedBy(xr), xr._object.status]).map(([path, value]) => [printPath(path), String(value)]),
  );

/** What comes of leaving an object out. Whatever gets a resource may have a default for a field that is only absent. */
export type Effect = 'none' | 'fields are absent' | 'output differs';

async function effectOn(run: Run, path: readonly string[]): Promise<Effect | undefined> {
  const empty = assuming(run.xr, [{ path, value: {} }]);
  const omitted = assuming(empty, [{ path }]);
  if (equal(empty, omitted)) return undefined;
  const [one, other] = [await run.again(empty), await run.again(omitted)];
  // A pipeline that fails either way has not shown what it does with the object.
  if (!one || !other || (hasFailed(one) && hasFailed(other))) return undefined;
  const [full, lean] = [outcomeOf(one), outcomeOf(other)];
  if (equal(full, lean)) return 'none';
  return Object.entries(lean).every(([field, text]) => full[field] === text) ? 'fields are absent' : 'output differs';
}

/**
 * Compares an XR that leaves an object out with one that has it empty, and so with its defaults. Undefined if that
 * could not be tried for each composition.
 *
 * @param field - Such as `spec.pools[*].scaling`.
 */
export async function effectOfOmitting(
  compositions: readonly CompositionEntry[],
  runs: readonly Run[],
  field: string,
): Promise<Effect | undefined> {
  const path = field.replaceAll('[*]', `.${ANY}`).split('.');
  const effects = new Set<Effect | undefined>();
  for (const composition of compositions) {
    const own = runs.filter((run) => run.composition === composition && run.outcome === 'settled');
    // An XR that has the object, and composes much, is the likeliest to reach where it is read.
    const likeliest = sortBy(own, ({ xr, resources }) => (valuesAt(xr, path).length > 0 ? 1e6 : 0) + resources.length);
    let found: Effect | undefined;
    for (const run of likeliest.reverse().slice(0, MAX_XRS)) {
      const effect = await effectOn(run, path);
      if (effect === 'output differs') return effect;
      if (found !== 'fields are absent') found = effect ?? found;
    }
    effects.add(found);
  }
  if (effects.has('fields are absent')) return 'fields are absent';
  return effects.has('none') && !effects.has(undefined) ? 'none' : undefined;
}
