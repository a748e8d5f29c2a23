// What keeps a finding from being certain. A finding in doubt is a note, and says what could not be known.
import { groupKind, type TypeName } from '../kubernetes/manifest';
import { equal } from '../kubernetes/values';
import { type Inventory, isInResourcesMode } from './inventory';
import type { Problem } from './rule';
import type { Run } from './runs';
import { areSteps } from './variants';

export const APART = 'Whether one cluster gets both is not known.';

/** Makes a note of a problem if any of the doubts holds. `diff` still counts it at the level that it had. */
export function doubted(problem: Problem, ...doubts: (string | false | undefined)[]): Problem {
  const doubt = doubts.find((one) => typeof one === 'string');
  if (doubt === undefined) return problem;
  const message = `${problem.message.replace(/[^.?]$/, '$&.')} ${doubt}`;
  return { ...problem, level: 'unchecked', message, undoubted: problem.undoubted ?? problem };
}

/** Whether the inputs have XRDs for a kind that differ. */
export function hasRivalXrds({ xrds }: Inventory, type: TypeName): boolean {
  const copies = xrds.filter((xrd) => groupKind(xrd.type) === groupKind(type));
  return copies.some(({ definition }) => !equal(definition.spec, copies[0]?.definition.spec));
}

export function doubtAboutXrd(inventory: Inventory, type: TypeName): string | undefined {
  return hasRivalXrds(inventory, type) ? `Which of the XRDs for ${type.kind} is installed is not known.` : undefined;
}

/** A problem that a run has shown, as far as its XR, its XRD and its composition are sure to meet. */
export function shownBy(inventory: Inventory, { source, composition, xrd }: Run, problem: Problem): Problem {
  // v1's resources mode drops unknown fields, and keeps whole numbers whole. A pipeline does neither.
  const needsConversion =
    isInResourcesMode(composition) && /typed patch object|float64=|Function input/.test(problem.message);
  return doubted(
    needsConversion ? { ...problem, message: `Once it is converted to a pipeline: ${problem.message}` } : problem,
    source !== undefined &&
      areSteps(inventory, source, composition.source) &&
      'The XR may be meant for another composition.',
    areSteps(inventory, xrd.source, composition.source) && 'The composition may be meant for another XRD.',
    doubtAboutXrd(inventory, xrd.type),
  );
}
