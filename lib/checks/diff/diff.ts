import { existsSync } from 'node:fs';
import { describeOrigin, type ManifestInput } from '../../manifests/load';
import { InputError } from '../../manifests/manifest';
import { compositionFault, xrdFault } from '../../testing/model/definition-faults';
import { compositionKind, xrdKind } from '../../testing/model/given-manifests';
import type { KubeObject } from '../../testing/model/object';
import { equal } from '../../testing/model/values';
import type { SimulatorOptions } from '../../testing/options';
import { type CompositionEntry, Inventory } from '../inventory';
import { inventoriesOf, loadInventories } from '../load-inventories';
import { givenSubjects, sampleSubjects } from '../subjects';
import { loadFromGit } from './git';
import { placedAsWritten } from './placed';
import { Plan } from './plan';
import type { DiffResult } from './result';
import { needOf, withdrawnRights } from './rights';
import { identityOf, indexOf, pathOf, staticChanges } from './static-changes';
import type { Sides } from './swap';
import { compositionDiffers, XrComparison } from './xr-changes';
import { identityChanges } from './xrd-changes';

export interface DiffOptions extends Pick<SimulatorOptions, 'functions'> {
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
  const news = loadInventories(after);
  const olds =
    typeof before === 'string' && !existsSync(before)
      ? inventoriesOf(loadFromGit(before, typeof after === 'string' ? after : undefined))
      : loadInventories(before);
  for (const [side, input, name] of [
    [olds, before, 'The old side'],
    [news, after, 'The new side'],
  ] as const) {
    if (side.length === 0) throw new InputError(`${typeof input === 'string' ? input : name} holds no manifests.`);
  }
  news.forEach(requireDefinitions);

  const plan = new Plan();
  for (const plane of new Set([...olds, ...news].map((inventory) => inventory.plane))) {
    const pick = (side: Inventory[]) => side.find((one) => one.plane === plane) ?? new Inventory([], plane);
    plan.begin(plane);
    await comparePlane(plan, pick(olds), pick(news), { functions: options.functions });
  }
  return plan.finish(options.acknowledge ?? []);
}

/** A definition that the API server would refuse must not pass for one that was removed. */
function requireDefinitions(inventory: Inventory): void {
  for (const [kind, faultOf] of [
    [xrdKind, xrdFault],
    [compositionKind, compositionFault],
  ] as const) {
    for (const source of inventory.ofKind(kind)) {
      const fault = faultOf(source.manifest as KubeObject);
      if (fault) throw new InputError(`${describeOrigin(source)}: ${fault}.`);
    }
  }
}

async function comparePlane(plan: Plan, before: Inventory, after: Inventory, options: SimulatorOptions): Promise<void> {
  const sides = { before, after, olds: indexOf(before, before.manifests), news: indexOf(after, after.manifests) };
  for (const { manifest } of [before, after].flatMap((side) => side.manifests)) plan.secrets.learn(manifest);

  const rendered = new Set<string>();
  for (const composition of before.compositions) {
    const given = givenSubjects(before, composition);
    const staying = apiStays(sides, composition);
    let survivors = 0;
    for (const subject of given) {
      const id = identityOf(before, subject.xr);
      const now = sides.news.get(id);
      rendered.add(id);
      // The API server refuses the new XRD, which is reported, and so the XR goes on as it was.
      if (staying === 'refused') continue;
      const comparison = new XrComparison(plan, sides, subject, options);
      plan.compared.xrs++;
      if (now && staying === 'stays') survivors++;
      await (now && staying === 'stays' ? comparison.update(now) : comparison.delete());
    }
    if (survivors === 0 && staying === 'stays') await compareSamples(plan, sides, composition, options);
  }
  for (const subject of after.compositions.flatMap((composition) => givenSubjects(after, composition))) {
    const id = identityOf(after, subject.xr);
    if (sides.olds.has(id) || rendered.has(id)) continue;
    rendered.add(id);
    plan.compared.xrs++;
    await new XrComparison(plan, sides, subject, options).create();
  }

  const rest = (side: Inventory) => side.manifests.filter(({ manifest }) => !rendered.has(identityOf(side, manifest)));
  for (const change of staticChanges(sides, rest, plan.secrets)) plan.add(change);
  for (const { manifest } of rest(after)) {
    const placed = placedAsWritten('', manifest as KubeObject);
    if (placed.carrier) plan.needs.push(needOf(placed));
    if (after.xrdOf(manifest) && !equal(sides.olds.get(identityOf(after, manifest))?.manifest, manifest)) {
      plan.skip({ name: pathOf(manifest) }, 'No composition among the inputs fits it.', true, 'XR');
    }
  }

  // Target accounts and Flux's stages are written at synth, so an App that has not been synthesised lacks them.
  const isSynthesised = [before, after].every(({ manifests }) => !manifests.some(({ origin }) => origin.constructPath));
  const needs = plan.needs.filter(({ target }) => isSynthesised || target === undefined);
  for (const change of withdrawnRights(before, after, needs)) plan.add(change);
  if (!isSynthesised) return;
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

async function compareSamples(plan: Plan, sides: Sides, composition: CompositionEntry, options: SimulatorOptions) {
  try {
    if (!composition.xrd) throw new InputError('Its XRD is not among the inputs, so no XR can be made for it.');
    for (const subject of sampleSubjects(composition)) {
      plan.compared.samples++;
      await new XrComparison(plan, sides, subject, options).update(undefined);
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const successor = sides.after.compositions.find(({ name }) => name === composition.name);
    plan.skip(composition, error.message, compositionDiffers(sides, composition, successor));
  }
}
