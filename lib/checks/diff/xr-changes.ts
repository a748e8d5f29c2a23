import { findCondition } from '../../kubernetes/conditions';
import { describe, groupKind, type KubeObject, type Manifest, referenceTo } from '../../kubernetes/manifest';
import { equal, merge } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import type { LoadedManifest } from '../../manifests/load';
import type { SimulatorOptions } from '../../simulator/options';
import type { CompositionEntry, Inventory } from '../inventory';
import { reasonOf } from '../secrets';
import { describePlaced, type Placed, placedUnder } from '../trials/placed';
import { settled } from '../trials/settled';
import type { Subject } from '../trials/subjects';
import type { Trial } from '../trials/trial';
import { fixForWaiting } from '../trials/waiting';
import type { Plan } from './plan';
import { renames, resourceChanges } from './resource-changes';
import type { ResourceChange } from './result';
import { pathOf } from './static-changes';
import { compositionDiffers, prunedFor, type Sides, surroundingsOf, swap } from './swap';

/** Why a trial's XR, or anything under it, cannot be applied. */
function failureOf({ xr }: Trial, placed: readonly Placed[]): string | undefined {
  const unsynced = placed.flatMap((one) => {
    const synced = findCondition((one.carrier ?? one.object).status, 'Synced');
    return synced?.status === 'False' ? [`${describePlaced(one)}: ${synced.message ?? ''}`] : [];
  });
  return (xr.error ?? unsynced[0])?.split('\n')[0];
}

/** Compares what one XR comes to on the two sides. */
export class XrComparison {
  private readonly trials: Trial[] = [];
  private readonly at: string;
  private readonly label: string;
  /** The composition that it has on the new side. */
  private successor: CompositionEntry | undefined;
  private edited = false;

  constructor(
    private readonly plan: Plan,
    private readonly sides: Sides,
    private readonly subject: Subject,
    private readonly options: SimulatorOptions,
  ) {
    const { xr, source, composition } = subject;
    this.at = source ? pathOf(xr) : `${xr.kind}/sample@${composition.name}`;
    this.label = source ? describe(referenceTo(xr as KubeObject)) : `a sample ${xr.kind} of ${composition.name}`;
    this.successor = sides.after.compositionsOf(xr).find(({ name }) => name === composition.name);
  }

  /** For an XR that only the new side has. */
  create(): Promise<void> {
    this.edited = true;
    return this.guarded(async () => {
      const trial = await this.settled(this.sides.after, this.subject);
      const placed = placedUnder(trial.xr);
      this.report(resourceChanges([], placed, () => false, this.plan.secrets));
      this.plan.need(trial, placed);
      const failure = failureOf(trial, placed);
      if (failure) this.breaks('fails', failure);
    });
  }

  /** For an XR that the new side lacks, or whose XRD it lacks. */
  delete(): Promise<void> {
    this.edited = true;
    return this.guarded(
      async () => {
        const trial = await this.settled(this.sides.before, this.subject);
        const before = placedUnder(trial.xr);
        trial.xr.delete();
        await trial.runOn();
        this.compare(trial, before, []);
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
    this.edited = !equal(old, written);

    return this.guarded(async () => {
      if (!composition?.xrd) {
        this.breaks('fails', `Its composition, ${name}, is not there any more.`);
        return;
      }
      const trial = await this.settled(this.sides.before, this.subject);
      const before = placedUnder(trial.xr);
      const was = { ready: trial.xr.ready, failure: failureOf(trial, before) };
      const isUntouched =
        !this.differs && !surroundingsOf(trial).some((object) => this.sides.changedKinds.has(groupKind(object)));
      if (isUntouched) {
        this.plan.need(trial, before);
        this.judge(trial, before, was);
        return;
      }
      const fresh = await this.settled(after, { composition, xrd: composition.xrd, xr: written }).catch(nothing);
      const xr = merge(written, definition.place({ compositionRef: { name } })) as Manifest;
      const refusal = await swap(trial, { composition, xr, fresh }, this.sides, this.functions);
      if (refusal !== undefined && !now) throw new InputError(`The new XRD refuses it. ${refusal}`);

      const placed = placedUnder(trial.xr);
      const changes = this.compare(trial, before, placed);
      if (fresh) this.report(renames(placed, placedUnder(fresh.xr)));
      if (refusal !== undefined) this.breaks('refused', refusal, now);
      else if (!changes.some((change) => change.type === 'refused')) this.judge(trial, placed, was, fresh);
    });
  }

  private judge(trial: Trial, placed: Placed[], was: { ready: boolean; failure?: string }, fresh?: Trial): void {
    const failure = failureOf(trial, placed);
    const waits = trial.xr.waitingFor.join('; ') || 'no reason is given';
    const fix = trial.xr._waiting === undefined ? '' : `. ${fixForWaiting(trial.standIns)}`;
    if (failure && !was.failure) this.breaks('fails', failure);
    else if (failure) this.skip(`It fails on both sides: ${failure}`);
    else if (was.ready && !trial.xr.ready) this.breaks('unready', `It stops being ready: ${waits}`);
    else if (!trial.xr.ready) this.skip(`It is ready on neither side, so what waits is not compared: ${waits}${fix}`);
    else if (fresh && !fresh.xr.ready) {
      const cause = failureOf(fresh, placedUnder(fresh.xr)) ?? fresh.xr.waitingFor.join('; ');
      this.breaks('unready', `It goes on working, but created today it would never be ready: ${cause}`);
    }
  }

  private compare(trial: Trial, before: readonly Placed[], after: readonly Placed[]): ResourceChange[] {
    const { _plane: plane } = trial.sim;
    const remains = ({ object, target }: Placed) => {
      const server = target === undefined ? plane.server : plane.targets.servers.get(target);
      const live = server?.get(referenceTo(object));
      return live !== undefined && !live.metadata.deletionTimestamp;
    };
    const changes = [...resourceChanges(before, after, remains, this.plan.secrets)];
    const deleted = new Set(changes.filter(({ type }) => type === 'deleted').map(({ key }) => key));
    this.plan.need(
      trial,
      after,
      before.filter(({ key }) => deleted.has(key)),
    );
    this.report(changes);
    const opaque = [...before, ...after].find(
      ({ key, object, isXr }) => !isXr && this.sides.after.xrdOf(object) && changes.some((one) => one.key === key),
    );
    if (opaque) this.skip(`${describePlaced(opaque)} changes, and its own composition cannot be run.`);
    return changes;
  }

  private get functions(): string[] {
    return Object.keys(this.options.functions ?? {});
  }

  private async settled(inventory: Inventory, subject: Subject): Promise<Trial> {
    const trial = await settled(inventory, subject, this.options, this.plan.secrets);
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
    for (const { key, ...change } of changes) {
      const { origin } = source ?? (this.successor ?? this.subject.composition).source;
      this.plan.add({ ...change, at: [this.at, key], xr: this.label, origin });
    }
  }

  private breaks(type: string, message: string, source?: LoadedManifest): void {
    this.report([{ type, impact: 'breaking', key: '', subject: this.label, message }], source);
  }

  private skip(reason: string): void {
    this.plan.skip(this.subject.composition, `${this.label}: ${reason}`, this.differs);
  }

  private get differs(): boolean {
    return this.edited || compositionDiffers(this.sides, this.subject.composition, this.successor, this.functions);
  }
}

/** The swap meets the same fault, and reports it. */
function nothing(error: unknown): undefined {
  reasonOf(error);
}
