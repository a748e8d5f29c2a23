import { isManagedResource } from '../../kubernetes/crossplane-kinds';
import type { KubeObject } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import type { ManifestInput } from '../../manifests/load';
import type { SimulatorOptions } from '../../simulator/options';
import { installedElsewhere } from '../elsewhere';
import { type CompositionEntry, Inventory } from '../inventory';
import type { ReferenceOptions } from '../load-inventories';
import { placedAsWritten } from '../trials/placed';
import { foreignStep } from '../trials/platform-for';
import { givenSubjects } from '../trials/subjects';
import { withdrawnActivations } from './activations';
import { allowListChanges } from './allow-lists';
import { claimChanges } from './claim-changes';
import { withoutClusterState } from './exported';
import { changedClashes } from './kustomizations';
import { loadSides, type Side } from './load-sides';
import { reportNewErrors } from './new-errors';
import { Plan } from './plan';
import { droppedPreviousKeys } from './previous-keys';
import { removalOf } from './removal';
import type { DiffResult } from './result';
import { abandonedSelectors } from './revision-selectors';
import { type Need, needOf, withdrawnRights } from './rights';
import { compareSamples } from './samples';
import { Sides } from './sides';
import { staticChanges } from './static-changes';
import { unreadEnvironments } from './step-inputs';
import { XrComparison } from './xr-changes';
import { machineryChanges } from './xr-machinery';
import { identityChanges } from './xrd-changes';

export interface DiffOptions extends Pick<SimulatorOptions, 'functions'>, ReferenceOptions {
  /**
   * The ids of the breaking, destructive and unchecked changes that are meant. A `*` stands for any text.
   *
   * @default - none
   */
  readonly acknowledge?: readonly string[];
}

/**
 * The plan for a change to a platform: what it would do to a cluster that runs the old side.
 *
 * @param before - Manifests, or a git ref. `main` reads the path of `after` at that ref, and `main:dist` reads `dist`.
 */
export async function diff(
  before: ManifestInput,
  after: ManifestInput,
  options: DiffOptions = {},
): Promise<DiffResult> {
  const { old, now, unbuilt, passedOver } = loadSides(before, after, options);

  const plan = new Plan();
  const needs: Need[][] = [];
  for (const plane of new Set([...old.planes, ...now.planes].map((inventory) => inventory.plane))) {
    const pick = ({ planes }: Side) => planes.find((one) => one.plane === plane) ?? new Inventory([], plane);
    plan.begin(plane);
    const [was, is, simulation] = [pick(old), pick(now), { functions: options.functions }];
    const sides = new Sides(withoutClusterState(was), withoutClusterState(is), Object.keys(options.functions ?? {}));
    await comparePlane(plan, sides, simulation);
    for (const change of machineryChanges(new Sides(was, is))) plan.add(change);
    for (const change of claimChanges(sides)) plan.add(change);
    const isElsewhere = (side: Inventory) => installedElsewhere(side === sides.before ? before : after, side);
    await reportNewErrors(plan, sides, isElsewhere, simulation);
    needs.push(plan.needs);
    for (const one of changedClashes(sides.before, sides.after)) plan.skip(one, one.message, one.blocking, one.kind);
  }
  plan.begin(undefined);
  for (const one of unbuilt) plan.skip(one, one.message, one.blocking, one.kind);
  if (now.planes.every(isSynthesised)) {
    for (const change of allowListChanges(old.allowLists, now.allowLists, needs.flat())) plan.add(change);
  }
  return { ...plan.finish(options.acknowledge ?? []), ...(passedOver.length > 0 && { passedOver }) };
}

/** Target accounts, Flux's stages and allow-lists are written at synth, so an App lacks them. */
function isSynthesised({ manifests }: Inventory): boolean {
  return !manifests.some(({ origin }) => origin.constructPath);
}

async function comparePlane(plan: Plan, sides: Sides, options: SimulatorOptions): Promise<void> {
  const { before, after } = sides;
  for (const { manifest } of [before, after].flatMap((side) => side.manifests)) plan.secrets.learn(manifest);

  const rendered = new Set<string>();
  for (const composition of before.compositions) {
    const given = givenSubjects(before, composition);
    const staying = apiStays(sides, composition);
    for (const subject of given) {
      const id = before.identityOf(subject.xr);
      const now = sides.news.get(id);
      rendered.add(id);
      // The API server refuses the new XRD, which is reported, and so the XR goes on as it was.
      if (staying === 'refused') continue;
      const comparison = new XrComparison(plan, sides, subject, options);
      plan.compared.xrs++;
      await (now && staying === 'stays' ? comparison.update(now) : comparison.delete());
    }
    if (staying === 'stays') await compareSamples(plan, sides, composition, options);
  }
  for (const subject of after.compositions.flatMap((composition) => givenSubjects(after, composition))) {
    const id = after.identityOf(subject.xr);
    if (sides.olds.has(id) || rendered.has(id)) continue;
    rendered.add(id);
    plan.compared.xrs++;
    await new XrComparison(plan, sides, subject, options).create();
  }

  for (const change of [...droppedPreviousKeys(before, after), ...abandonedSelectors(sides)]) plan.add(change);
  const rest = (side: Inventory) => side.manifests.filter(({ manifest }) => !rendered.has(side.identityOf(manifest)));
  for (const change of staticChanges(sides, rest, plan.secrets)) plan.add(change);
  for (const { manifest } of rest(after)) {
    const placed = placedAsWritten('', manifest as KubeObject);
    if (isManagedResource(manifest)) plan.needs.push(needOf(placed));
    if (after.xrdOf(manifest) && !equal(sides.olds.get(after.identityOf(manifest))?.manifest, manifest)) {
      plan.skip(
        { name: sides.nameOf(manifest) },
        'No composition among the inputs fits it. Add its composition to both sides.',
        true,
        'XR',
      );
    }
  }

  for (const { manifest } of rest(before).filter((one) => !sides.news.has(before.identityOf(one.manifest)))) {
    const placed = placedAsWritten('', manifest as KubeObject);
    if (isManagedResource(manifest) && removalOf(placed).type === 'deleted') plan.needs.push(needOf(placed, true));
  }

  for (const change of unreadEnvironments(sides)) plan.add(change);
  const unrun = after.compositions.filter((one) => foreignStep(one, sides.functions)).map(({ steps }) => steps);
  for (const change of withdrawnActivations(sides, plan.needs, JSON.stringify(unrun))) plan.add(change);
  for (const now of after.compositions) {
    const old = before.compositions.find(({ name }) => name === now.name);
    if (!old || equal(old.source.manifest.spec, now.source.manifest.spec) || plan.hasSkipped(old)) continue;
    if (plan.causedBy(now.source).every(({ xr }) => xr === undefined))
      plan.rewritten.push(`Composition ${now.name}${after.plane ? ` (control plane ${after.plane})` : ''}`);
  }

  const isWhole = isSynthesised(before) && isSynthesised(after);
  const needs = plan.needs.filter(({ target }) => isWhole || target === undefined);
  for (const change of withdrawnRights(before, after, needs)) plan.add(change);
  if (!isWhole) return;
  for (const change of staticChanges(sides, (side) => side.delivery, plan.secrets)) plan.add(change);
  for (const target of new Set([...before.targetAccounts.keys(), ...after.targetAccounts.keys()])) {
    const account = (side: Inventory) => side.targetAccounts.get(target) ?? [];
    for (const change of staticChanges(sides, account, plan.secrets, target)) plan.add(change);
  }
}

/** An XRD under another name is another XRD, and deleting the old one deletes its XRs. */
function apiStays({ after }: Sides, { xrd }: CompositionEntry): 'stays' | 'goes' | 'refused' {
  if (!xrd) return 'stays';
  const successor = after.xrds.find(({ name }) => name === xrd.name);
  if (!successor) return 'goes';
  return identityChanges(xrd.source, successor.source).length > 0 ? 'refused' : 'stays';
}
