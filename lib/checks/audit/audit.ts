import { groupKind } from '../../kubernetes/manifest';
import { sortBy } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import type { ManifestInput } from '../../manifests/load';
import type { SimulatorOptions } from '../../simulator/options';
import { brokenFilesOf, MEND_FILE } from '../broken-files';
import { groupBy, mapAt } from '../fields';
import { chartsOf, RENDER_CHART } from '../helm-charts';
import type { CompositionEntry, Inventory } from '../inventory';
import { loadInventories, type ReferenceOptions } from '../load-inventories';
import { runSamples } from '../samples/run-samples';
import { reasonOf, Secrets } from '../secrets';
import { FAILURES } from '../trials/failures';
import { type Placed, placedUnder } from '../trials/placed';
import { settled } from '../trials/settled';
import { givenSubjects, type Subject } from '../trials/subjects';
import type { Trial, TrialOptions } from '../trials/trial';
import { fixForWaiting } from '../trials/waiting';
import { dependenciesAmong } from './dependencies';
import { driftOf, outsideChangeOf } from './drift';
import { greenOf, type Reactions, reactionsOf, stoppedWatchingOf } from './faults';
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

export interface AuditOptions extends Pick<SimulatorOptions, 'functions'>, ReferenceOptions {
  /**
   * What fails the audit: only a gap, or with `unchecked` also whatever could not be audited.
   *
   * @default 'gap'
   */
  readonly failOn?: 'gap' | 'unchecked';
}

const FAIL_ON: readonly string[] = ['gap', 'unchecked'];

/** How many differently shaped XRs of the input are run through one composition. */
const MAX_SHAPES = 10;
const UNKNOWN = { verdict: 'unknown', text: 'Not tried, since the XR is never ready in the simulator.' } as const;

/** Says, for each API and each resource that it composes, what a green status is worth. */
export async function audit(input: ManifestInput, options: AuditOptions = {}): Promise<AuditResult> {
  const { failOn = 'gap' } = options;
  if (!FAIL_ON.includes(failOn)) throw new InputError(`failOn is "${failOn}". Choose one of ${FAIL_ON.join(', ')}.`);
  const apis: AuditedApi[] = [];
  const inventories = loadInventories(input, options);
  for (const inventory of inventories) {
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
  const reader = inventories[0]?.surroundings.reader;
  for (const { name, source, gap, readFiles } of chartsOf(reader)) {
    if (gap === undefined || !Object.values(readFiles()).some((text) => /kind:\s*["']?Composition\b/.test(text)))
      continue;
    const unread = {
      name,
      origin: source.origin,
      resources: [],
      looksUp: [],
      notChecked: `${gap} ${RENDER_CHART}`,
    };
    apis.push({ kind: `Helm chart ${name}`, plane: undefined, answers: undefined, compositions: [unread] });
  }
  const [fault] = reader?.broken.values() ?? [];
  if (fault && apis.length === 0) throw fault;
  for (const { name, source, message } of brokenFilesOf(reader)) {
    const unread = { name, origin: source.origin, resources: [], looksUp: [], notChecked: `${message} ${MEND_FILE}` };
    apis.push({ kind: `File ${name}`, plane: undefined, answers: undefined, compositions: [unread] });
  }
  if (apis.length === 0) throw new InputError('The input holds no Composition, so there is nothing to audit.');
  const verdict = verdictOf(apis);
  const ok = verdict === 'sound' || (failOn === 'gap' && verdict !== 'gaps');
  const passedOver = reader?.passedOver ?? [];
  const sorted = sortBy(apis, ({ plane = '', kind }) => `${plane} ${kind}`);
  return { ok, verdict, apis: sorted, ...(passedOver.length > 0 && { passedOver }) };
}

function verdictOf(apis: readonly AuditedApi[]): AuditResult['verdict'] {
  if (apis.some(({ answers }) => QUESTIONS.some((question) => answers?.[question].fix !== undefined))) return 'gaps';
  const compositions = apis.flatMap((api) => api.compositions);
  const unchecked = compositions.filter(({ notChecked }) => notChecked !== undefined);
  if (unchecked.length > 0 && compositions.every(({ resources }) => resources.length === 0)) return 'nothing-audited';
  const isUnknown = (resource: AuditedResource) =>
    QUESTIONS.some((question) => resource[question].verdict === 'unknown');
  return unchecked.length > 0 || compositions.some(({ resources }) => resources.some(isUnknown))
    ? 'incomplete'
    : 'sound';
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

/** Some of the given XRs. Those that set the same fields mostly compose the same resources. */
function subjectsFor(inventory: Inventory, composition: CompositionEntry): Subject[] {
  const shapeOf = ({ xr }: Subject) => Object.keys(mapAt(xr, 'spec')).sort().join();
  const shapes = [...groupBy(givenSubjects(inventory, composition), shapeOf).values()];
  return shapes.slice(0, MAX_SHAPES).flatMap((group) => group.slice(0, 1));
}

function answersFor(inventory: Inventory, placed: Placed, all: readonly Placed[], reactions?: Reactions): AuditAnswers {
  const green = reactions ? greenOf(placed, all, reactions) : UNKNOWN;
  return {
    drift: driftOf(inventory, placed),
    green,
    outsideChange: outsideChangeOf(placed, green),
    stoppedWatching: reactions ? stoppedWatchingOf(inventory, placed, reactions) : UNKNOWN,
  };
}

const idOf = ({ key, object, target = '' }: Placed) => `${key} ${object.kind} ${target}`;

/** The same key may be set up in another way for another XR. */
function setUpOf(placed: Placed): string {
  const { forProvider, ...settings } = placed.carrier?.spec ?? {};
  return JSON.stringify([idOf(placed), settings, placed.object.spec?.type, placed.object.spec?.managementPolicies]);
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
  const rejections: string[] = [];

  async function run(trial: Trial): Promise<void> {
    const { xr, standIns } = trial;
    for (const object of xr._lastPass?.lookedUp ?? []) looksUp.add(groupKind(object));
    const [keys, all] = [new Set(xr.keys), placedUnder(xr)];
    const own = all.filter(({ key }) => keys.has(key));
    if (xr.ready && trial.subject.source)
      for (const object of xr._lastPass?.lookedUp ?? []) found.add(groupKind(object));
    const waits = xr._waiting !== undefined;
    // A sample names things that do not exist, which is no loss once a real XR has found such things.
    const isCovered =
      waits && !trial.subject.source && standIns.length > 0 && standIns.every((one) => found.has(groupKind(one)));
    // The composition calls `fail` for such a sample, so no real XR is like it.
    const isRejected = !trial.subject.source && FAILURES.assertion.test(xr.error ?? '');
    if (isRejected) {
      rejections.push(`The composition rejects a sample ${xr.kind}: ${xr.error?.split('\n')[0] ?? ''}`);
      return;
    }
    if (!xr.ready && !isCovered) {
      const fix = waits ? `. ${fixForWaiting(standIns)}` : '';
      const cause = (xr.error ?? xr.waitingFor.join('; ')).split('\n')[0] ?? '';
      reasons.push(`${trial.subject.source ? xr.toString() : `A sample ${xr.kind}`} is never ready: ${cause}${fix}`);
    }
    const reactions = xr.ready
      ? await reactionsOf(
          trial,
          own.filter((placed) => !answered.has(setUpOf(placed))),
        )
      : undefined;
    const dependenciesOf = dependenciesAmong(trial, own);
    for (const placed of own) {
      const { key, target, object } = placed;
      const [id, setUp] = [idOf(placed), setUpOf(placed)];
      const known = resources.get(id);
      const dependsOn = [...new Set([...(known?.dependsOn ?? []), ...dependenciesOf(placed)])].sort();
      const answers = answered.get(setUp) ?? answersFor(inventory, placed, all, reactions);
      if (reactions) answered.set(setUp, answers);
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

  async function runSubject(subject: Subject, own: TrialOptions = {}): Promise<boolean> {
    secrets.learn(subject.xr);
    try {
      const trial = await settled(inventory, subject, { ...options, ...own }, secrets);
      // A grown sample is there to show further resources, and may have values that nothing works with.
      if (subject.isGrown && !trial.xr.ready) return false;
      await run(trial);
      return true;
    } catch (error) {
      const reason = reasonOf(error);
      if (!subject.isGrown) reasons.push(reason);
      return false;
    }
  }

  const { xrd } = composition;
  if (xrd) {
    const given = subjectsFor(inventory, composition);
    for (const subject of given) await runSubject(subject);
    const { refusal } = await runSamples(
      inventory,
      composition,
      xrd,
      (subject, sample) => runSubject(subject, sample.options),
      'branches',
    );
    if (refusal && given.length === 0) reasons.push(refusal.message);
  } else reasons.push('Its XRD is not among the inputs, or would be refused. The check command says which.');
  return {
    name: composition.name,
    origin: composition.source.origin,
    resources: sortBy(resources, ([id]) => id).map(([, resource]) => resource),
    looksUp: [...looksUp].sort(),
    notChecked: secrets.hide(reasons[0] ?? (resources.size === 0 ? rejections[0] : undefined)),
  };
}
