import type { InputError } from '../../manifests/input-error';
import type { CompositionEntry, Inventory, XrdEntry } from '../inventory';
import { analyse } from '../reads/analysis';
import { givenSubjects, type Subject } from '../trials/subjects';
import { branchesOf, pathInXr, templateStepsOf } from './branches';
import { Growth, type Sample } from './grow';
import { type BranchCoverage, coverageOf, tally } from './reach';
import { runFirstSamples } from './seeds';
import { ValidXrs } from './valid-xrs';

/**
 * Runs the samples of one composition, each once the one before has told what it reached.
 *
 * @param run - Says whether the run counts.
 * @param extent - With `values`, each enum value, boolean and absent field that a template reads is run too.
 * @returns What was reached, and why no sample can be made from the XRD, if none can.
 */
export async function runSamples(
  inventory: Inventory,
  composition: CompositionEntry,
  xrd: XrdEntry,
  run: (subject: Subject, sample: Sample) => Promise<boolean>,
  extent: 'branches' | 'values' = 'values',
): Promise<{ branches: BranchCoverage; refusal?: InputError }> {
  const steps = templateStepsOf(composition);
  const branches = steps.flatMap(branchesOf);
  const templates = steps.map(({ template }) => template);
  const xrs = new ValidXrs(xrd);
  const growth = new Growth({
    sides: [{ templates, xrs }],
    branches,
    reads:
      extent === 'branches'
        ? []
        : templates.flatMap((template) => [...analyse(template).request.all()].filter(pathInXr)),
    run: (sample) => run({ composition, xrd, xr: sample.xr, isGrown: sample.isGrown }, sample),
  });
  const given = givenSubjects(inventory, composition).map(({ xr }) => xr);
  const refusal = await runFirstSamples(growth, xrs, given);
  await growth.grow();
  return { branches: coverageOf(tally(branches, [growth], (branch) => growth.impossible.has(branch))), refusal };
}
