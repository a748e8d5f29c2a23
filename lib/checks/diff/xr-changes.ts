import { describe, groupKind, type KubeObject, type Manifest, referenceTo } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import type { LoadedManifest } from '../../manifests/load';
import type { SimulatorOptions } from '../../simulator/options';
import { UnsettledError } from '../../testing/flapping';
import { listAt, mapAt } from '../fields';
import type { CompositionEntry, Inventory } from '../inventory';
import type { Run } from '../runs';
import { reasonOf } from '../secrets';
import { FAILURES } from '../trials/failures';
import { describePlaced, type Placed, placedUnder, unsyncedIn } from '../trials/placed';
import { runFrom, runOf, trialsOf, unlessRefused } from '../trials/run';
import { settled } from '../trials/settled';
import type { Subject } from '../trials/subjects';
import type { Trial } from '../trials/trial';
import { fixForWaiting } from '../trials/waiting';
import { keyWithoutRevision } from './bookkeeping';
import { linksFromOutside } from './dangling';
import { keptValues } from './kept-values';
import type { Plan } from './plan';
import { untriedPairs, weakenedReadiness } from './readiness';
import { contested, resourceChanges } from './resource-changes';
import { needsAcknowledgement, type ResourceChange } from './result';
import type { Sides } from './sides';
import { changedInput } from './step-inputs';
import { lookedUpIn, prunedFor, swap, xrForNewSide } from './swap';
import { unconfirmedReads } from './unconfirmed-reads';
import { linkChanges, neighboursIn } from './xr-links';

/** After this many XRs of a composition that come out as new ones would, the rest are tried as new only if they break. */
const ENOUGH_ALIKE = 10;

/** How many of a composition's given XRs the rules read, as in `check`. */
const MAX_RUNS = 20;

const isAssuming = (options: object) => listAt(options, 'assumed').length > 0;

/** The keys of the connection details that an XR's pipeline has just returned. */
function connectionKeysOf({ calls }: Trial): string[] {
  return Object.keys(mapAt(calls.at(-1), 'response.desired.composite.connectionDetails'));
}

/** Why a trial's XR, or anything under it, cannot be applied. */
function failureOf({ xr }: Trial, placed: readonly Placed[]): string | undefined {
  return (xr.error ?? unsyncedIn(placed)[0])?.split('\n')[0];
}

/** Compares what one XR composes on the two sides. */
export class XrComparison {
  private readonly trials: Trial[] = [];
  private readonly at: string;
  private readonly label: string;
  /** The composition that it has on the new side. */
  private successor: CompositionEntry | undefined;
  /** Its manifest on each side that has it. */
  private written: { old?: Manifest; now?: Manifest } = {};

  constructor(
    private readonly plan: Plan,
    private readonly sides: Sides,
    private readonly subject: Subject,
    private readonly options: SimulatorOptions,
  ) {
    const { xr, source, composition } = subject;
    const written = source?.claim?.manifest ?? xr;
    this.at = source ? sides.nameOf(written) : `${xr.kind}/sample@${composition.name}`;
    this.label = source ? describe(referenceTo(written as KubeObject)) : `a sample ${xr.kind} of ${composition.name}`;
    this.successor = sides.after.compositionsOf(xr).find(({ name }) => name === composition.name);
  }

  /** For an XR that only the new side has. */
  create(): Promise<void> {
    this.written = { now: this.subject.xr };
    return this.guarded(async () => {
      const trial = await this.created(this.subject);
      const placed = placedUnder(trial.xr);
      this.report(this.changesIn(trial, [], placed));
      this.plan.need(trial, placed);
      const failure = failureOf(trial, placed);
      if (failure) this.breaks('fails', failure);
      else if (this.subject.source && !trial.xr.ready)
        this.skip(`It does not get ready: ${trial.xr.waitingFor.join('; ')}`);
    });
  }

  /** For an XR that the new side lacks, or whose XRD it lacks. */
  delete(): Promise<void> {
    this.written = { old: this.subject.xr };
    return this.guarded(
      async () => {
        const trial = await this.settled(this.sides.before, this.subject);
        const before = placedUnder(trial.xr);
        trial.xr.delete();
        await trial.runOn();
        this.record(trial, this.changesIn(trial, before, []), before, []);
      },
      { type: 'deleted', impact: 'destructive', message: 'What it composes goes with it.' },
    );
  }

  /** @param now - The XR on the new side. A sample has none. */
  update(now: LoadedManifest | undefined): Promise<void> {
    const { after } = this.sides;
    const {
      xr: old,
      composition: { name: chosen },
      xrd,
    } = this.subject;
    const { definition, type } = after.xrdOf(old) ?? xrd;
    const written = now?.manifest ?? { ...prunedFor(after, old), apiVersion: type.apiVersion };
    // Once Crossplane has chosen, neither a new default nor a new selector moves an XR.
    const { name } = definition.spec.enforcedCompositionRef ??
      definition.machineryOf(written as KubeObject).compositionRef ?? { name: chosen };
    const composition = (this.successor = after.compositionsOf(old).find((one) => one.name === name));
    // A sample is made to fit each side, which is no edit.
    this.written = { old: now ? old : written, now: written };

    return this.guarded(async () => {
      if (composition?.xrd) await this.swapTo({ composition, xrd: composition.xrd, xr: written, source: now });
      else
        this.breaks(
          'fails',
          `Its composition${typeof name === 'string' ? `, ${name},` : ''} is not there any more. Keep it, or set the XR's compositionRef to another.`,
        );
    });
  }

  private async swapTo(next: Subject): Promise<void> {
    const { sides, subject } = this;
    const { alike, read } = sides.progress;
    const trial = await this.settled(sides.before, subject);
    const before = placedUnder(trial.xr);
    const was = { ready: trial.xr.ready, failure: failureOf(trial, before) };
    const [lookedUp, connectionKeys] = [lookedUpIn(trial), connectionKeysOf(trial)];
    for (const object of lookedUp) read.add(sides.before.identityOf(object));
    const [oldStatics, newStatics] = sides.written;
    const old = neighboursIn(trial, oldStatics, before);
    const isUntouched =
      equal(subject.xr, next.xr) &&
      !sides.compositionDiffers(subject.composition, next.composition) &&
      !lookedUp.some((object) => sides.changedKinds.has(groupKind(object)));
    if (isUntouched) {
      this.plan.need(trial, before);
      if (sides.revised.length > 0) this.report(linkChanges(old, neighboursIn(trial, newStatics, before)));
      this.judge(trial, before, was);
      return;
    }

    const streak = alike.get(subject.composition) ?? 0;
    const needsFresh = !subject.source || streak < ENOUGH_ALIKE;
    const fresh = needsFresh ? await this.created(next, subject).catch(ignoreRefusal) : undefined;
    const guessed = new Set(trial.madeUp.guesses.keys());
    const swapIn = (one: Trial) =>
      swap(one, { composition: next.composition, xr: xrForNewSide(subject, next), fresh }, sides);
    let refusal: string | undefined;
    try {
      refusal = await swapIn(trial);
    } catch (error) {
      const fights = error instanceof UnsettledError ? [...contested(before, placedUnder(trial.xr))] : [];
      if (fights.length === 0) throw error;
      this.report(fights);
      return;
    }
    if (refusal !== undefined && !next.source) throw new InputError(`The new XRD refuses it. ${refusal}`);

    const placed = placedUnder(trial.xr);
    const now = neighboursIn(trial, newStatics, placed);
    const changes = [
      ...this.changesIn(trial, before, placed),
      ...linkChanges(old, now, fresh && neighboursIn(fresh, newStatics)),
      ...linksFromOutside(subject.source ? sides.unmetLinks : [], old, now),
    ];
    // Where a new XR gets other names, whatever refers to them differs too, which the rename already tells.
    const isRenamed = changes.some(({ type }) => type === 'renamed');
    const kept = fresh?.xr.ready && trial.xr.ready && !isRenamed ? this.keptValuesOf(trial, placed, fresh) : [];
    changes.push(...kept);
    const isQuiet =
      trial.xr.ready === was.ready && failureOf(trial, placed) === was.failure && !changes.some(needsAcknowledgement);
    const isAlike = isQuiet && fresh?.xr.ready === was.ready && !isRenamed && kept.length === 0;
    if (!isQuiet || (needsFresh && !isAlike)) alike.set(subject.composition, -Infinity);
    else if (subject.source) alike.set(subject.composition, streak + 1);
    if (!isQuiet && !needsFresh) return this.swapTo(next);

    this.record(trial, changes, before, placed);
    if (refusal !== undefined) this.breaks('refused', refusal, next.source);
    else if (!changes.some((change) => change.type === 'refused')) this.judge(trial, placed, was, fresh);
    if (!trial.xr.ready || trial.xr.error !== undefined) return;
    const lost = connectionKeys.filter((key) => !connectionKeysOf(trial).includes(key));
    if (lost.length > 0) this.breaks('output-removed', `Its connection details lose ${lost.join(', ')}.`);
    if (equal(subject.composition.source.manifest.spec, next.composition.source.manifest.spec)) return;
    // A field of a resource that is new had no value before, so nothing is lost if it is misspelt.
    const isOld = ({ kind, metadata }: KubeObject) =>
      before.some(({ object }) => object.kind === kind && object.metadata.name === metadata.name);
    const guesses = [...trial.madeUp.guesses].flatMap(([one, object]) =>
      !guessed.has(one) && isOld(object) ? one : [],
    );
    if (guesses.length > 0) this.report(unconfirmedReads(guesses, changes, await this.changesWithout(guesses, swapIn)));
    const pairs = untriedPairs(sides.progress.probed, subject.composition.name, before, placed);
    for await (const change of weakenedReadiness(trial, pairs, () => this.settled(sides.before, subject))) {
      this.report([change]);
    }
  }

  private keptValuesOf(trial: Trial, placed: readonly Placed[], fresh: Trial): ResourceChange[] {
    const generated = new Set([trial, fresh].flatMap(({ sim }) => [...sim._plane.generated]));
    return [...keptValues(placed, placedUnder(fresh.xr), generated, this.plan.secrets)];
  }

  /** The changes that the swap would cause if some made-up fields did not exist. */
  private async changesWithout(
    guesses: string[],
    swapIn: (trial: Trial) => Promise<unknown>,
  ): Promise<ResourceChange[]> {
    const trial = await this.settled(this.sides.before, this.subject);
    const before = placedUnder(trial.xr);
    trial.madeUp.withheld = guesses;
    trial.isBroken = true;
    await unlessRefused(() => swapIn(trial));
    return this.changesIn(trial, before, placedUnder(trial.xr));
  }

  private judge(trial: Trial, placed: Placed[], was: { ready: boolean; failure?: string }, fresh?: Trial): void {
    const failure = failureOf(trial, placed);
    const waits = trial.xr.waitingFor.join('; ') || 'no reason is given';
    const fix = trial.xr._waiting === undefined ? '' : `. ${fixForWaiting(trial.standIns)}`;
    // The composition rejects this sample on both sides, so there is no such XR to harm.
    const isRejected =
      !this.subject.source && [failure, was.failure].every((one) => FAILURES.assertion.test(one ?? ''));
    if (isRejected)
      this.plan.skip(this.subject.composition, `${this.label}: It fails on both sides: ${failure ?? ''}`, false);
    else if (failure && !was.failure) this.breaks('fails', failure);
    else if (failure) this.skip(`It fails on both sides: ${failure}`);
    else if (was.ready && !trial.xr.ready) this.breaks('unready', `It stops being ready: ${waits}`);
    else if (!trial.xr.ready) this.skip(`It is ready on neither side, so what waits is not compared: ${waits}${fix}`);
    else if (fresh && !fresh.xr.ready) {
      const cause = failureOf(fresh, placedUnder(fresh.xr)) ?? fresh.xr.waitingFor.join('; ');
      this.breaks('unready', `It goes on working, but created today it would never be ready: ${cause}`);
    }
  }

  private changesIn(trial: Trial, before: readonly Placed[], after: readonly Placed[]): ResourceChange[] {
    const { _plane: plane } = trial.sim;
    const remains = ({ object, target }: Placed) => {
      const server = target === undefined ? plane.server : plane.targets.servers.get(target);
      const live = server?.get(referenceTo(object));
      return live !== undefined && !live.metadata.deletionTimestamp;
    };
    const context = { secrets: this.plan.secrets, kinds: this.sides.after.kinds, generated: plane.generated };
    return [...resourceChanges(before, after, remains, context)];
  }

  private record(
    trial: Trial,
    changes: readonly ResourceChange[],
    before: readonly Placed[],
    after: readonly Placed[],
  ): void {
    const isDeleted = (placed: Placed) =>
      changes.some(({ type, key }) =>
        type === 'rerun' ? key === keyWithoutRevision(placed) : type === 'deleted' && key === placed.key,
      );
    this.plan.need(trial, after, before.filter(isDeleted));
    this.report(changes);
    const opaque = [...before, ...after].find(
      ({ key, object, isXr }) => !isXr && this.sides.after.xrdOf(object) && changes.some((one) => one.key === key),
    );
    if (opaque) this.skip(`${describePlaced(opaque)} changes, and its own composition cannot be run.`, true);
  }

  /** Settles an XR on the new side alone, and keeps the run for the rules. */
  private async created(subject: Subject, old?: Subject): Promise<Trial> {
    const { before, after, progress } = this.sides;
    const { options } = this;
    const keep = (run: Run) => {
      const others = progress.runs.filter((one) => one.run.source && one.run.composition === run.composition);
      // A sample that fails only with an assumed value shows no fault in the composition.
      if (run.source ? others.length >= MAX_RUNS : !run.ready && isAssuming(options)) return;
      progress.runs.push({ run, onOldSide: old && (() => runOf(before, old, options)) });
    };
    const again = trialsOf(after, subject, options);
    try {
      const trial = await this.settled(after, subject);
      keep(runFrom(subject, again, trial));
      return trial;
    } catch (error) {
      if (error instanceof UnsettledError) keep(await runOf(after, subject, options));
      throw error;
    }
  }

  private async settled(inventory: Inventory, subject: Subject): Promise<Trial> {
    const { progress } = this.sides;
    const suited = progress.suited.get(subject.composition.name) ?? new Map<string, string>();
    progress.suited.set(subject.composition.name, suited);
    const trial = await settled(inventory, subject, { ...this.options, suited }, this.plan.secrets);
    this.trials.push(trial);
    return trial;
  }

  /** @param known - What happens to the XR even if it cannot be rendered. */
  private async guarded(work: () => Promise<void>, known?: Omit<ResourceChange, 'key' | 'subject'>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.skip(reasonOf(error));
      if (known) this.report([{ ...known, key: '', subject: this.label }]);
    } finally {
      for (const { sim } of this.trials) this.plan.secrets.learnFrom(sim);
    }
  }

  private report(changes: Iterable<ResourceChange>, source?: LoadedManifest): void {
    for (const { key, detail = [], ...change } of changes) {
      const { origin } = source ?? (this.successor ?? this.subject.composition).source;
      this.plan.add({ ...change, at: [this.at, key, ...detail], xr: this.label, origin });
    }
  }

  private breaks(type: string, message: string, source?: LoadedManifest): void {
    this.report([{ type, impact: 'breaking', key: '', subject: this.label, message }], source);
  }

  private skip(reason: string, isChanged = false): void {
    const { composition } = this.subject;
    const input = changedInput(this.sides, composition, this.successor, this.written);
    const cause = input === undefined ? '' : `\nAn input of its pipeline changes: ${input}.`;
    this.plan.skip(composition, `${this.label}: ${reason}${cause}`, isChanged || input !== undefined);
  }
}

/** The swap meets the same refusal of the simulator, and reports it. Any other error is thrown again. */
function ignoreRefusal(error: unknown): undefined {
  reasonOf(error);
}
