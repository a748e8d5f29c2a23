import { InputError } from '../../manifests/input-error';
import type { SimulatorOptions } from '../../simulator/options';
import type { CompositionEntry } from '../inventory';
import { givenSubjects, sampleSubjects } from '../trials/subjects';
import type { Plan } from './plan';
import type { Draft } from './result';
import type { Sides } from './sides';
import { changedInput } from './step-inputs';
import { XrComparison } from './xr-changes';

export async function compareSamples(
  plan: Plan,
  sides: Sides,
  composition: CompositionEntry,
  options: SimulatorOptions,
) {
  try {
    if (!composition.xrd) throw new InputError('Its XRD is not among the inputs, so no XR can be made for it.');
    for (const subject of sampleSubjects(composition)) {
      plan.compared.samples++;
      await new XrComparison(plan, sides, subject, options).update(undefined);
    }
    const given = givenSubjects(sides.before, composition).map(({ xr }) => sides.nameOf(xr));
    plan.dropRepeats(`${composition.type.kind}/sample@${composition.name}`, given, likenessOf);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const successor = sides.after.compositions.find(({ name }) => name === composition.name);
    plan.skip(composition, error.message, changedInput(sides, composition, successor) !== undefined);
  }
}

/** What a change has in common with the same change to another XR, whose loops have other items. */
function likenessOf({ type, impact, subject, at: [, key = ''] }: Draft): string {
  return JSON.stringify([type, impact, key && subject.split(' ')[0], key.split('/')[0]]);
}
