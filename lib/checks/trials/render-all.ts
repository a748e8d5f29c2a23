import { isMapping } from '../../kubernetes/values';
import type { SimulatorOptions } from '../../simulator/options';
import { NoSample } from '../../testing/scenarios/sample-xr';
import { awaitsHelm } from '../delivery';
import { groupBy } from '../fields';
import type { CompositionEntry, Inventory } from '../inventory';
import { isRecord } from '../resources';
import { type Problem, uncheckedProblem } from '../rule';
import type { Run } from '../runs';
import { type BranchCoverage, NO_BRANCHES, sumOf } from '../samples/reach';
import { runSamples } from '../samples/run-samples';
import { lackOf } from '../step-files';
import { foreignStep } from './platform-for';
import { runOf } from './run';
import { givenSubjects, type Subject } from './subjects';

/** How many of the input's XRs are rendered for one composition. */
const MAX_XRS = 20;

/** What chooses a template's branches: which fields there are, the lengths of lists, and the booleans. */
function shapeOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(shapeOf);
  if (isMapping(value)) return Object.entries(value).map(([key, field]) => [key, shapeOf(field)]);
  return typeof value === 'boolean' ? value : 0;
}

function obstacleTo(composition: CompositionEntry, functions: readonly string[]): Problem | undefined {
  const { source, xrd, type, steps } = composition;
  const at = { source, path: ['spec', 'compositeTypeRef'] };
  const step = foreignStep(composition, functions);
  const lack = step && lackOf(step);
  if (step && lack) {
    const message = `It was not rendered: step "${step.name}" cannot be run: ${lack.reason}`;
    return { at: { source, path: step.path }, message, fix: lack.fix };
  }
  if (step?.functionName === '') {
    return {
      at: { source, path: step.path },
      message: 'It was not rendered: a step names no function.',
      fix: 'Give it a functionRef.',
    };
  }
  if (step) {
    const origin = step.embedded
      ? ` It is built from ${step.embedded.folder.path}, which has no kcl.mod, and more than templates.`
      : '';
    const message = `It was not rendered: step "${step.name}" uses ${step.runs}, which is not built into the simulator.${origin}`;
    const fix = `Start the function with --insecure, and pass --function ${step.functionName}=HOST:PORT.`;
    return { at: { source, path: step.path }, message, fix };
  }
  if (steps.length === 0) {
    return { at, message: 'It was not rendered: it has no pipeline.', fix: 'Give it one.' };
  }
  if (awaitsHelm(source) && JSON.stringify(source.manifest).includes('{{')) {
    const message = 'It was not rendered: it is a template of a Helm chart.';
    return { at, message, fix: 'Check the output of `helm template`.' };
  }
  if (xrd?.type.apiVersion === type.apiVersion) return undefined;
  const message = `It was not rendered: no usable XRD among the inputs has ${type.kind} of ${type.apiVersion} as its referenceable version.`;
  return { at, message, fix: 'Add the XRD to the paths that are checked, or correct it.' };
}

/** Some of the input's XRs for a composition, chosen to differ. */
function chooseSubjects(inventory: Inventory, composition: CompositionEntry, gaps: Problem[]): Subject[] {
  const at = { source: composition.source };
  const given = givenSubjects(inventory, composition).filter(({ source }) => source && !isRecord(source));
  const shapes = [...groupBy(given, ({ xr }) => JSON.stringify(shapeOf(xr.spec))).values()];
  const subjects = [...shapes.flatMap((all) => all.slice(0, 1)), ...shapes.flatMap((all) => all.slice(1))];
  if (subjects.splice(MAX_XRS).length > 0) {
    const message = `${MAX_XRS} of its ${given.length} XRs were rendered, chosen to differ in their fields.`;
    gaps.push({ at, message, fix: 'To render another, check its file with the definitions alone.' });
  }
  return subjects;
}

/** Renders each composition's XRs and samples. What cannot be rendered is a gap. */
export async function renderAll(
  inventory: Inventory,
  options: SimulatorOptions,
  compositions: readonly CompositionEntry[] = inventory.compositions,
): Promise<{ runs: Run[]; gaps: Problem[]; branches: BranchCoverage }> {
  const [runs, gaps]: [Run[], Problem[]] = [[], []];
  let branches = NO_BRANCHES;
  for (const composition of compositions) {
    const { xrd, source } = composition;
    const obstacle = obstacleTo(composition, Object.keys(options.functions ?? {}));
    if (obstacle) gaps.push(obstacle);
    if (obstacle || !xrd) continue;
    try {
      const given = chooseSubjects(inventory, composition, gaps);
      for (const subject of given) runs.push(await runOf(inventory, subject, options));
      const sampled = await runSamples(inventory, composition, xrd, async (subject, sample) => {
        const run = await runOf(inventory, subject, { ...options, ...sample.options });
        const hasRun = run.outcome !== 'not simulated';
        // What fails on an assumption says nothing of the composition.
        const isKept = sample.options.assumed.length === 0 || (run.ready && run.error === undefined);
        if (isKept) runs.push(run);
        return hasRun && isKept;
      });
      branches = sumOf(branches, sampled.branches);
      if (sampled.refusal && given.length === 0) {
        const fix = 'Add an XR to the paths that are checked, or give its fields an `example` in the XRD.';
        const isPastLimit = !(sampled.refusal instanceof NoSample);
        const cause = isPastLimit ? `its XRD is past a limit. ${sampled.refusal.message}` : 'no sample passes its XRD.';
        const message = `It was not rendered: no XR is among the inputs, and ${cause}`;
        gaps.push({ at: { source }, message, fix, ...(isPastLimit && { level: 'warning' }) });
      }
    } catch (error) {
      gaps.push(uncheckedProblem(error, source));
    }
  }
  return { runs, gaps, branches };
}
