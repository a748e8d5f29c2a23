import type { LoadedManifest } from '../../manifests/origin';
import { isBuiltInFunction } from '../../simulator/functions/built-ins';
import { textAt } from '../fields';
import type { CompositionEntry, Inventory, StepEntry, XrdEntry } from '../inventory';
import { inputsAndCodeOf, lackOf, mountsFor } from '../step-files';

/** The capitalised words of a composition, among which is every kind that it names. */
function kindsNamedIn(composition: CompositionEntry): ReadonlySet<string> {
  const text = JSON.stringify(inputsAndCodeOf(composition)).replaceAll('\\n', ' ');
  return new Set(text.match(/\b[A-Z]\w*/g));
}

/** The first step of a composition that the simulator has no model of, or whose model lacks something. */
export function foreignStep({ steps }: CompositionEntry, given: readonly string[] = []): StepEntry | undefined {
  return steps.find(
    (step) =>
      ![step.name, step.functionName, step.runs].some((key) => given.includes(key)) &&
      (!isBuiltInFunction(step.runs) || lackOf(step) !== undefined),
  );
}

/**
 * The definitions that a simulator needs to run a composition: its own, and those of the kinds that it reaches. So the
 * cost of a run does not grow with the platform. An API that the simulator cannot run is left out, and its XRs are
 * then made healthy like any unknown kind.
 *
 * @param given - The keys of the simulator's `functions` option.
 */
export function platformFor(
  inventory: Inventory,
  composition: CompositionEntry,
  given: readonly string[] = [],
): { sources: LoadedManifest[]; xrds: ReadonlySet<XrdEntry> } {
  const xrds = new Set(composition.xrd && [composition.xrd]);
  const compositions = new Set([composition]);
  const named = new Set<string>();
  for (const current of compositions) {
    const kinds = kindsNamedIn(current);
    for (const kind of kinds) named.add(kind);
    for (const xrd of inventory.xrds.filter(({ type }) => kinds.has(type.kind))) {
      if (inventory.xrdOf(xrd.type) !== xrd) continue;
      const all = inventory.compositionsOf(xrd.type);
      const runnable = all.filter((one) => one.steps.length > 0 && !foreignStep(one, given));
      if (runnable.length === 0 || runnable.length < all.length) continue;
      xrds.add(xrd);
      for (const one of runnable) if (one.name !== composition.name) compositions.add(one);
    }
  }
  const crds = inventory.crds.filter(({ manifest }) => named.has(textAt(manifest, 'spec.names.kind') ?? ''));
  const functionNames = new Set([...compositions].flatMap(({ steps }) => steps.map((step) => step.functionName)));
  const packages = inventory.packages.filter(
    ({ kind, name, shortName }) =>
      shortName === 'provider-kubernetes' || (kind === 'Function' && functionNames.has(name)),
  );
  const readers = [...compositions].flatMap(({ steps }) => steps.filter(({ gathered }) => gathered));
  const mounted = readers.flatMap((step) => mountsFor(inventory, step.functionName)).map(({ configMap }) => configMap);
  const sources = [
    ...(mounted.length > 0 ? inventory.ofKind('ConfigMap').filter(({ manifest }) => mounted.includes(manifest)) : []),
    ...crds,
    ...[...xrds, ...compositions].map(({ source }) => source),
    ...packages.flatMap(({ source, runtimeConfig }) => (runtimeConfig ? [source, runtimeConfig] : [source])),
  ];
  return { sources, xrds };
}
