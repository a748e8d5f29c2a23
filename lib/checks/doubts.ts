// What keeps a finding from being certain. A finding in doubt is a note, and says what could not be known.
import { definedKind } from '../kubernetes/crossplane-kinds';
import { leavesOf, printPath, valueAt } from '../kubernetes/field-path';
import { crdKind } from '../kubernetes/kinds';
import { groupKind, type TypeName } from '../kubernetes/manifest';
import { equal } from '../kubernetes/values';
import type { LoadedManifest } from '../manifests/origin';
import type { FindingLevel } from './finding';
import { type Inventory, isInResourcesMode } from './inventory';
import type { Problem, Rule } from './rule';
import type { Run } from './runs';
import { areSteps, isLoose, isOnlyShown, mayBeApart } from './variants';

export const APART = 'Whether one cluster gets both is not known.';

/** `diff` still counts the problem at the level that it had. */
function lowered(problem: Problem, level: FindingLevel, doubt: string): Problem {
  const message = `${problem.message.replace(/[^.?]$/, '$&.')} ${doubt}`;
  return { ...problem, level, message, undoubted: problem.undoubted ?? problem };
}

/** Makes a note of a problem if any of the doubts holds. */
export function doubted(problem: Problem, ...doubts: (string | false | undefined)[]): Problem {
  const doubt = doubts.find((one) => typeof one === 'string');
  return doubt === undefined ? problem : lowered(problem, 'unchecked', doubt);
}

/**
 * Makes a warning of an error that depends on how a file is used, unless something shows that the file, or the XR's, is
 * applied as it stands. A repository also has blanks to fill in, drafts, and steps that are taken by hand.
 */
export function asApplied(inventory: Inventory, rule: Rule, problem: Problem): Problem {
  const { level = rule.level, dependsOnUse = rule.dependsOnUse, run, at } = problem;
  const written = run?.source ?? at.source;
  if (level !== 'error' || !dependsOnUse || !isLoose(inventory, written)) return problem;
  // An example of an API that is installed is what its users will copy.
  if ([written, inventory.xrdOf(written.manifest)?.source ?? written].every((one) => isOnlyShown(inventory, one)))
    return doubted(problem, 'It looks like an example or a mock, which no cluster need get.');
  const field = printPath(at.path ?? []);
  const value = valueAt(at.source.manifest, field);
  if (value === null || (value === undefined && field === 'metadata.name'))
    return doubted(problem, 'It may be left blank for the reader to fill in.');
  const doubt = `No Kustomization or sync applies ${run?.source ? 'that XR' : 'this file'}, so it may not be used as it stands.`;
  return lowered(problem, 'warning', doubt);
}

/** Whether the inputs have XRDs for a kind, or under the name of its XRD, that differ. */
export function hasRivalXrds({ xrds }: Inventory, type: TypeName): boolean {
  const names = xrds.filter((xrd) => groupKind(xrd.type) === groupKind(type)).map(({ name }) => name);
  const copies = xrds.filter(({ name }) => names.includes(name));
  return copies.some(({ definition }) => !equal(definition.spec, copies[0]?.definition.spec));
}

export function doubtAboutXrd(inventory: Inventory, type: TypeName): string | undefined {
  return hasRivalXrds(inventory, type) ? `Which of the XRDs for ${type.kind} is installed is not known.` : undefined;
}

/** patch-and-transform composes a Secret of an XR's connection details from v0.10 on, and the model is of such a release. */
export function doubtAboutConnectionSecret({ widest }: Inventory, { xr }: Run, key: string | undefined) {
  const isOlder = widest.packages.some(({ reference }) => /function-patch-and-transform:v0\.\d\./.test(reference));
  return isOlder && key === `${xr.metadata?.name ?? ''}-connection-secret`
    ? 'The release of patch-and-transform that is installed does not compose this Secret.'
    : undefined;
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
    problem.message.endsWith('is not an object') &&
      inventory.compositions.some(({ source }) => leavesOf(source.manifest.spec).some(([, value]) => value === null)) &&
      'If that field is written with no value, kubectl apply drops it, and server-side apply keeps it.',
  );
}

/** A repository may hold a CRD as an illustration. One that lies apart from a loose manifest may be for a test, or for another corner. */
export function doubtAboutCrd(inventory: Inventory, type: TypeName, written?: LoadedManifest): string | undefined {
  const crd = inventory.ofKind(crdKind).find((one) => definedKind(one.manifest) === groupKind(type));
  const isApart = crd && written && isLoose(inventory, written) && mayBeApart(inventory, crd, written);
  return crd && (isApart || isOnlyShown(inventory, crd))
    ? 'Its cluster may have another release of that CRD.'
    : undefined;
}
