import {
  available,
  type Condition,
  conditionsOf,
  creating,
  paused,
  synced,
  unsynced,
  withConditions,
} from '../kubernetes/conditions';
import { isPaused } from '../kubernetes/crossplane-kinds';
import { type KubeObject, referenceTo } from '../kubernetes/manifest';
import { equal, type Fields, isMapping } from '../kubernetes/values';
import { InputError } from '../manifests/input-error';
import { describeOrigin } from '../manifests/load';
import { admitStatus } from './admission';
import { Composer, type Renderings } from './composer';
import type { Revision } from './compositions';
import { publishConnectionDetails } from './connection-secrets';
import type { FunctionCondition, FunctionState } from './functions/protocol';
import { randomStream } from './identity';
import { FatalResult, Pipeline, type PipelineReport } from './pipeline';
import type { PlaneState } from './plane-state';
import { attempt, ReconcileError, wrapped, wrapping } from './reconcile-error';
import { Selection } from './selection';
import { locateFatalResult } from './template-errors';
import type { Definition } from './xrd';

const finalizer = 'composite.apiextensions.crossplane.io';
const systemConditions = new Set(['Ready', 'Synced', 'Healthy', 'UpToDate', 'Responsive']);
const responsive = { type: 'Responsive', status: 'True', reason: 'WatchCircuitClosed' };
const undetermined = {
  status: 'Unknown',
  reason: 'FatalError',
  message: 'A fatal error occurred before the status of this condition could be determined.',
};

/** What the last pass over an XR did. */
export interface PassRecord extends PipelineReport {
  /** Why it failed, or why some of its resources were refused. */
  error?: string;
  /** What it applied, by key. Absent if it failed. */
  desired?: ReadonlyMap<string, KubeObject>;
  /** The keys that no function called ready. */
  unready?: readonly string[];
}

/** The status is refused with no trace in the XR's conditions, because the attempt to record the error fails too. */
class StatusRefused extends ReconcileError {}

/** Crossplane's controller, for one XR. */
export class CompositeReconciler {
  last: PassRecord | undefined;
  private readonly renderings: Renderings = new WeakMap();
  private readonly random: () => number;
  /** The status that the pipeline last returned, and what was stored for it. */
  private applied: { given: Fields; xrd: Definition; status: Fields | undefined } | undefined;

  constructor(
    private readonly plane: PlaneState,
    private xr: KubeObject,
  ) {
    this.random = randomStream(`${plane.options.seed ?? 0}:${xr.metadata.uid ?? ''}`);
  }

  async reconcile(current: KubeObject, xrd: Definition): Promise<void> {
    const { server } = this.plane;
    this.xr = current;
    if (isPaused(current)) {
      const message = 'Reconciliation (including deletion) is paused via the pause annotation';
      attempt(() => this.mark([], [{ ...paused, message }]));
      return;
    }
    if (current.metadata.deletionTimestamp) {
      server.removeFinalizer(current, finalizer);
      return;
    }
    const record: PassRecord = (this.last = { conditions: [], results: [], lookedUp: new Set() });
    try {
      this.xr = server.addFinalizer(current, finalizer);
      const selection = new Selection(this.plane, this.xr, xrd);
      const revision = selection.select(this.random);
      this.xr = selection.xr;
      await this.compose(xrd, revision, record);
    } catch (error) {
      if (!(error instanceof ReconcileError)) throw error;
      record.error ??= error.message;
      this.warn('ComposeResources', error.message);
      if (error instanceof StatusRefused) return;
      this.xr = server.get(referenceTo(this.xr)) ?? this.xr;
      const reported = customConditions(record.conditions);
      const stale = conditionsOf(this.xr.status)
        .filter(({ type }) => !systemConditions.has(type) && !reported.some((seen) => seen.type === type))
        .map(({ type }) => ({ type, ...undetermined }));
      attempt(() => this.mark(reported, [unsynced(error.message), ...stale], typesForClaim(xrd, record)));
    } finally {
      for (const { severity, step, reason = 'ComposeResources', message = '' } of record.results) {
        if (severity !== 'SEVERITY_NORMAL') this.warn(reason, `Pipeline step "${step}": ${message}`);
      }
    }
  }

  private async compose(xrd: Definition, revision: Revision, record: PassRecord): Promise<void> {
    const { server, journal, functions } = this.plane;
    const steps = revision.spec.pipeline;
    if (!steps) throw new InputError(`${describeOrigin(revision.source)}: it has no pipeline. Give it one.`);
    if (revision.spec.mode === 'Resources') {
      const fix = 'Convert it with `crossplane beta convert pipeline-composition`.';
      this.warn('Simulator', `Crossplane v2 refuses resources mode, so it was run as patch-and-transform. ${fix}`);
    }
    const context = this.plane.functionContext(this.random);
    const pipeline = new Pipeline(server, (step, request) => functions.of(step, revision)(request, context), record);
    let state: FunctionState, composer: Composer;
    try {
      composer = new Composer(
        server,
        journal,
        this.xr,
        xrd,
        (reason, message) => this.warn(reason, message),
        this.renderings,
      );
      state = await pipeline.run(steps, composer.observedState());
      this.xr = composer.compose(state);
    } catch (error) {
      if (error instanceof FatalResult) record.error = locateFatalResult(error, revision);
      throw wrapped('cannot compose resources', error);
    }
    // Crossplane takes the XR back from its write of the status, so its verdict gets the generation of any edit since.
    this.xr = server.get(referenceTo(this.xr)) ?? this.xr;
    this.applyStatus(state, xrd);
    if (xrd.legacy) this.publish(state, xrd);

    const unready = [...composer.desired.keys()].filter((key) => state.resources?.[key]?.ready !== 'READY_TRUE');
    const refused = [...composer.invalid.keys()];
    Object.assign(record, { desired: composer.desired, unready });
    if (refused.length > 0) record.error = [...composer.invalid.values()].join('\n');
    const byResources =
      unready.length > 0 ? { ...creating, message: `Unready resources: ${some(unready)}` } : available;
    const explicit = { READY_TRUE: available, READY_FALSE: creating, READY_UNSPECIFIED: undefined };
    const verdicts = [
      refused.length > 0 ? unsynced(`Unsynced resources: ${some(refused)}`) : synced,
      explicit[state.composite?.ready ?? 'READY_UNSPECIFIED'] ?? byResources,
    ];
    this.mark(customConditions(record.conditions), verdicts, typesForClaim(xrd, record));
  }

  /** The status is applied, so a field that the pipeline no longer returns goes. Conditions already there stay. */
  private applyStatus({ composite }: FunctionState, xrd: Definition): void {
    const given = isMapping(composite?.resource?.status) ? composite.resource.status : {};
    const before = this.applied;
    if (before?.xrd === xrd && before.status === this.xr.status && equal(before.given, given)) return;
    const existing = conditionsOf(this.xr.status);
    const added = conditionsOf(given).filter(({ type }) => !existing.some((condition) => condition.type === type));
    const conditions = [...existing, ...added];
    const claimConditionTypes = this.xr.status?.claimConditionTypes;
    const status = {
      ...given,
      ...(conditions.length > 0 && { conditions }),
      ...(claimConditionTypes !== undefined && { claimConditionTypes }),
    };
    this.writeStatus(status, 'cannot compose resources: cannot apply composite resource status');
    this.applied = { given, xrd, status: this.xr.status };
  }

  private writeStatus(status: Fields, context: string): void {
    const { server } = this.plane;
    if (equal(status, this.xr.status ?? {})) return;
    const error = attempt(() => {
      const admitted = admitStatus(server.kinds, this.xr, status);
      for (const check of admitted.unchecked) this.warn('Simulator', `Not checked: ${check}`);
      this.xr = server.setStatus(this.xr, admitted.status);
    });
    if (error) throw new StatusRefused(`${context}: ${error.message}`);
  }

  private publish({ composite }: FunctionState, { spec: { connectionSecretKeys: keys = [] } }: Definition): void {
    const details = Object.entries(composite?.connectionDetails ?? {});
    const allowed = Object.fromEntries(details.filter(([key]) => keys.length === 0 || keys.includes(key)));
    wrapping('cannot publish connection details: cannot apply connection secret', () =>
      publishConnectionDetails(this.plane.server, this.xr, allowed),
    );
  }

  /** Crossplane's own conditions carry the generation. Those of functions do not. */
  private mark(custom: readonly Condition[], system: readonly Condition[], forClaim: readonly string[] = []): void {
    const observedGeneration = this.xr.metadata.generation;
    const stamp = (condition: Condition): Condition => ({ ...condition, observedGeneration });
    const conditions = [stamp(responsive), ...custom, ...system.map(stamp)];
    const status = withConditions(this.xr.status, this.plane.now, conditions);
    const shared = forClaim.length > 0 && {
      claimConditionTypes: [...new Set([...((status.claimConditionTypes ?? []) as string[]), ...forClaim])],
    };
    this.writeStatus({ ...status, ...shared }, 'cannot update composite resource status');
  }

  private warn(reason: string, message: string): void {
    this.plane.journal.warn(this.xr, reason, message);
  }
}

/** The types of the conditions that a pass has addressed to the claim too. */
function typesForClaim(xrd: Definition, { conditions }: PassRecord): string[] {
  const shared = xrd.legacy ? conditions.filter(({ target }) => target === 'TARGET_COMPOSITE_AND_CLAIM') : [];
  return customConditions(shared).map(({ type }) => type);
}

function customConditions(conditions: readonly FunctionCondition[]): Condition[] {
  const statuses: Record<string, string> = { STATUS_CONDITION_TRUE: 'True', STATUS_CONDITION_FALSE: 'False' };
  const converted = conditions.map(({ type = '', status = '', reason = '', message }) => ({
    type,
    status: statuses[status] ?? 'Unknown',
    reason,
    ...(message && { message }),
  }));
  const latest = new Map(converted.map((condition) => [condition.type, condition]));
  return [...latest.values()].filter(({ type }) => !systemConditions.has(type));
}

/** Sorted names, as Crossplane lists them in a message. */
function some(names: readonly string[]): string {
  if (names.length < 3) return names.join(', ');
  if (names.length === 3) return `${names.slice(0, 2).join(', ')}, and ${names.slice(2).join()}`;
  return `${names.slice(0, 3).join(', ')}, and ${names.length - 3} more`;
}
