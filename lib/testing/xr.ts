import { findCondition } from '../kubernetes/conditions';
import { groupKind, type KubeObject, referenceTo } from '../kubernetes/manifest';
import { sortBy } from '../kubernetes/values';
import { InputError } from '../manifests/input-error';
import { observeComposed } from '../simulator/composed-resources';
import type { PassRecord } from '../simulator/composite-reconciler';
import { requireKind } from './kind-argument';
import { type KindOf, SimulatedResource } from './resource';
import { snapshotOf } from './snapshot';
import { traceOf } from './trace';

/** A composite resource in the simulator. */
export class SimulatedXr<TBody = unknown, TStatus = unknown> extends SimulatedResource<TBody, TStatus> {
  /** Whether it is Synced and Ready at its current generation. A Ready that a failed pass left behind does not count. */
  get ready(): boolean {
    const { status, metadata } = this._object;
    return ['Synced', 'Ready'].every((type) => {
      const condition = findCondition(status, type);
      return condition?.status === 'True' && condition.observedGeneration === metadata.generation;
    });
  }

  /** Why it is not ready: each part of its `Working` condition, and each resource that no function called ready. */
  get waitingFor(): string[] {
    const working = this.condition('Working');
    const parts = working?.status === 'False' ? (working.message?.split('; ') ?? []) : [];
    return [...parts, ...(this._lastPass?.unready ?? []).map((key) => `Unready resources: ${key}`)];
  }

  /** Why its last pass failed, even where Crossplane reports that only in an event. */
  get error(): string | undefined {
    return this._lastPass?.error;
  }

  /** The keys of its composed resources, sorted. */
  get keys(): string[] {
    return [...this._composed.keys()];
  }

  /** @internal */
  get _lastPass(): PassRecord | undefined {
    return this._plane.reconcilerOf(this._object)?.last;
  }

  /**
   * What a typed composition says while it holds something back for want of a value.
   * @internal
   */
  get _waiting(): string | undefined {
    const working = this.condition('Working');
    return this.error === undefined && working?.reason === 'Waiting' ? working.message : undefined;
  }

  /**
   * What would get it past waiting, in a test.
   * @internal
   */
  get _fixForWaiting(): string | undefined {
    if (this._waiting === undefined) return undefined;
    return (
      "For a field of a resource's status, add its CRD to the input, or return the field from the healthy option. " +
      'For a look-up, add the looked-up object.'
    );
  }

  /** @internal */
  get _composed(): Map<string, KubeObject> {
    const xrd = this._server.kinds.get(this._reference)?.xrd;
    return new Map(xrd && sortBy(observeComposed(this._server, this._object, xrd), ([key]) => key));
  }

  /** The composed resource with this key. Give its kind to have it typed. */
  resource<B = unknown, S = unknown>(key: string, kind?: KindOf<B, S>): SimulatedResource<B, S> {
    if (kind !== undefined) requireKind('resource', kind);
    const object = this.find(key, kind);
    const Handle = this._server.kinds.get(object)?.xrd ? SimulatedXr : SimulatedResource;
    return new Handle(this._plane, this._server, referenceTo(object));
  }

  /** The XR that it composes under this key. */
  nested<B = unknown, S = unknown>(key: string, kind?: KindOf<B, S>): SimulatedXr<B, S> {
    if (kind !== undefined) requireKind('nested', kind);
    const resource = this.resource(key, kind);
    if (resource instanceof SimulatedXr) return resource as SimulatedXr<B, S>;
    throw new InputError(`${resource.toString()} is not an XR, or its XRD was not given to the simulator.`);
  }

  /** The XR and all that it composes, as the tree that `crossplane resource trace` prints. */
  trace(): string {
    return traceOf(this);
  }

  /** The XR's status and what it composes, as YAML that is the same on every run. Generated secrets are masked. */
  snapshot(): string {
    return snapshotOf(this);
  }

  private find(key: string, kind: KindOf | undefined): KubeObject {
    const desired = this._lastPass?.desired?.get(key);
    const stored = desired && this._server.get(referenceTo(desired));
    const mine = stored?.metadata.ownerReferences?.some(({ uid }) => uid === this._object.metadata.uid);
    const object = mine ? stored : this._composed.get(key);
    if (!object) {
      const hint =
        this.error ?? (this._lastPass ? this.waitingFor.join('; ') : 'No pass has run: await step() or settle().');
      const keys = `Its keys are: ${this.keys.join(', ') || '(none)'}.`;
      throw new InputError(`${this.toString()} has no composed resource "${key}". ${keys} ${hint}`.trim());
    }
    if (kind && groupKind(kind) !== groupKind(object)) {
      throw new InputError(`"${key}" of ${this.toString()} is a ${groupKind(object)}, not a ${groupKind(kind)}.`);
    }
    return object;
  }
}
