import { groupKind } from '../../kubernetes/manifest';
import { sortBy } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import type { ManifestInput } from '../../manifests/load';
import type { SimulatorOptions } from '../../simulator/options';
import { groupBy, mapAt } from '../fields';
import type { CompositionEntry, Inventory } from '../inventory';
import { loadInventories, type ReferenceOptions } from '../load-inventories';
import { firstSamples } from '../samples/seeds';
import { ValidXrs } from '../samples/valid-xrs';
import { reasonOf, Secrets } from '../secrets';
import { type Placed, placedUnder } from '../trials/placed';
import { settled } from '../trials/settled';
import { givenSubjects, type Subject } from '../trials/subjects';
import type { Trial } from '../trials/trial';
import { fixForWaiting } from '../trials/waiting';
import { dependenciesOf } from './dependencies';
import { driftOf, outsideChangeOf } from './drift';
import { greenOf, stoppedWatchingOf } from './faults';
import {
  type AuditAnswer,
  type AuditAnswers,
  type AuditedApi,
  type AuditedComposition,
  type AuditedResource,
  type AuditResult,
  QUESTIONS,
  VERDICTS,
} from './result';

export type AuditOptions = Pick<SimulatorOptions, 'functions'> & ReferenceOptions;

/** How many differently shaped XRs of the input are run through one composition. */
const MAX_SHAPES = 10;
const UNKNOWN = { verdict: 'unknown', text: 'Not tried, since the XR is never ready in the simulator.' } as const;

/** Says, for each API and each resource that it composes, what a green status is worth. */
export async function audit(input: ManifestInput, options: AuditOptions = {}): Promise<AuditResult> {
  const apis: AuditedApi[] = [];
  for (const inventory of loadInventories(input, options)) {
    for (const [kind, entries] of groupBy(inventory.compositions, ({ type }) => groupKind(type))) {
      const compositions: AuditedComposition[] = [];
      for (const entry of sortBy(entries, ({ name }) => name)) {
        compositions.push(await auditComposition(inventory, entry, { functions: options.functions }));
      }
      const resources = compositions.flatMap((one) => one.resources);
      apis.push({
        kind,
        plane: inventory.plane,
        answers: resources.length > 0 ? weakest(resources) : undefined,
        compositions,
      });
    }
  }
  if (apis.length === 0) throw new InputError('The input holds no Composition, so there is nothing to audit.');
  const ok = apis.every(({ answers }) => QUESTIONS.every((question) => answers?.[question].fix === undefined));
  return { ok, apis: sortBy(apis, ({ plane = '', kind }) => `${plane} ${kind}`) };
}

/** For each question, a gap if there is one, and else the weakest answer. */
function weakest(all: readonly AuditAnswers[]): AuditAnswers {
  const entries = QUESTIONS.map((question) => {
    const order: readonly string[] = VERDICTS[question];
    const rank = ({ verdict, fix }: AuditAnswer) => order.indexOf(verdict) + (fix === undefined ? order.length : 0);
    return [
      question,
      sortBy<AuditAnswer>(
        all.map((one) => one[question]),
        rank,
      )[0],
    ];
  });
  return Object.fromEntries(entries) as AuditAnswers;
}

/** XRs that set the same fields mostly compose the same resources. Samples reach the options that none of them sets. */
function subjectsFor(inventory: Inventory, composition: CompositionEntry): Subject[] {
  const { xrd } = composition;
  if (!xrd) {
    throw new InputError('Its XRD is not among the inputs, or would be refused. The check command says which.');
  }
  const shapeOf = ({ xr }: Subject) => Object.keys(mapAt(xr, 'spec')).sort().join();
  const shapes = [...groupBy(givenSubjects(inventory, composition), shapeOf).values()];
  const given = shapes.slice(0, MAX_SHAPES).flatMap((group) => group.slice(0, 1));
  try {
    return [...given, ...firstSamples(new ValidXrs(xrd)).map((xr) => ({ composition, xrd, xr }))];
  } catch (error) {
    if (given.length === 0 || !(error instanceof InputError)) throw error;
    return given;
  }
}

async function answersFor(inventory: Inventory, trial: Trial, placed: Placed): Promise<AuditAnswers> {
  const green = trial.xr.ready ? await greenOf(trial, placed) : UNKNOWN;
  return {
    drift: driftOf(inventory, placed),
    green,
    outsideChange: outsideChangeOf(placed, green),
    stoppedWatching: trial.xr.ready ? await stoppedWatchingOf(inventory, trial, placed) : UNKNOWN,
  };
}

async function auditComposition(
  inventory: Inventory,
  composition: CompositionEntry,
  options: SimulatorOptions,
): Promise<AuditedComposition> {
  const resources = new Map<string, AuditedResource>();
  const answered = new Map<string, AuditAnswers>();
  const looksUp = new Set<string>();
  const found = new Set<string>();
  const secrets = new Secrets();
  const reasons: string[] = [];
  const attempt = async (work: () => Promise<void>) => {
    await work().catch((error: unknown) => reasons.push(reasonOf(error)));
  };

  async function run(trial: Trial): Promise<void> {
    const { xr, standIns } = trial;
    for (const object of xr._lastPass?.lookedUp ?? []) looksUp.add(groupKind(object));
    const { keys } = xr;
    const own = placedUnder(xr).filter(({ key }) => keys.includes(key));
    if (xr.ready && trial.subject.source)
      for (const object of xr._lastPass?.lookedUp ?? []) found.add(groupKind(object));
    const waits = xr._waiting !== undefined;
    // A sample names things that do not exist, which is no loss once a real XR has found such things.
    const isCovered =
      waits && !trial.subject.source && standIns.length > 0 && standIns.every((one) => found.has(groupKind(one)));
    if (!xr.ready && !isCovered) {
      const fix = waits ? `. ${fixForWaiting(standIns)}` : '';
      const cause = (xr.error ?? xr.waitingFor.join('; ')).split('\n')[0] ?? '';
      reasons.push(`${trial.subject.source ? xr.toString() : `A sample ${xr.kind}`} is never ready: ${cause}${fix}`);
    }
    for (const placed of own) {
      const { key, target, object } = placed;
      const id = `${key} ${object.kind} ${target ?? ''}`;
      const known = resources.get(id);
      const dependsOn = [...new Set([...(known?.dependsOn ?? []), ...dependenciesOf(trial, placed, own)])].sort();
      // The same key may be set up in another way for another XR, so the weaker answer stands.
      const { forProvider, ...settings } = placed.carrier?.spec ?? {};
      const setUp = JSON.stringify([id, settings, object.spec?.type, object.spec?.managementPolicies]);
      const answers = answered.get(setUp) ?? (await answersFor(inventory, trial, placed));
      if (xr.ready) answered.set(setUp, answers);
      const tried = [known, answers].filter((one): one is AuditAnswers => !!one && one.green.verdict !== 'unknown');
      resources.set(id, {
        key,
        kind: object.kind,
        target,
        dependsOn,
        ...weakest(tried.length > 0 ? tried : [answers]),
      });
    }
  }

  await attempt(async () => {
    for (const subject of subjectsFor(inventory, composition)) {
      secrets.learn(subject.xr);
      await attempt(async () => run(await settled(inventory, subject, options, secrets)));
    }
  });
  return {
    name: composition.name,
    origin: composition.source.origin,
    resources: sortBy(resources, ([id]) => id).map(([, resource]) => resource),
    looksUp: [...looksUp].sort(),
    notChecked: secrets.hide(reasons[0]),
  };
}
