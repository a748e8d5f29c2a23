import { type Condition, findCondition } from '../kubernetes/conditions';
import { compositionKind, isProviderObject } from '../kubernetes/crossplane-kinds';
import { valueAt } from '../kubernetes/field-path';
import { isHelmRelease } from '../kubernetes/helm';
import {
  describe,
  groupKind,
  type KubeObject,
  type Manifest,
  type Metadata,
  type Reference,
  referenceTo,
} from '../kubernetes/manifest';
import { copy, type Fields, mergePatch } from '../kubernetes/values';
import { InputError } from '../manifests/input-error';
import type { ApiServer } from '../simulator/api-server';
import type { ControlPlane } from '../simulator/control-plane';
import { refusing, testManager } from '../simulator/given-manifests';
import type { StateDetails } from '../simulator/states';
import { wrappedManifest } from '../simulator/targets';

/** An `Xrd`, an imported kind, or any `apiVersion` and `kind`. The first two give types to what is read and written. */
export interface KindOf<TBody = unknown, TStatus = unknown> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly types?: { readonly body: TBody; readonly status: TStatus };
}

/** A JSON merge patch: any field may be left out, null removes one, and a list is replaced whole. */
export type MergePatch<T> = unknown extends T
  ? Readonly<Record<string, unknown>>
  : T extends readonly unknown[]
    ? T
    : T extends object
      ? { readonly [K in keyof T]?: (unknown extends T[K] ? unknown : MergePatch<T[K]>) | null }
      : T;

/** A status as a test finds it: with any of its fields not yet there. */
export type SimulatedStatus<TStatus> = (unknown extends TStatus ? Record<string, unknown> : Partial<TStatus>) & {
  readonly conditions?: readonly Condition[];
};

/**
 * A ready-made state. Given to an Object, each applies to the resource on the target.
 *
 * - `healthy`: working, at its current generation.
 * - `stuckRollout`: the first new pod of a workload never gets ready, while the old ones serve. With
 *   the strategy Recreate, none serves.
 * - `failed`: a workload is down, a Job has failed, a managed resource is not Synced, or another kind is not Ready.
 * - `maintained`: a managed resource's cloud has failed it over to its standby, and moved its maintenance version on.
 * - `deletedOnTarget`: someone has deleted an Object's resource.
 * - `targetUnreachable`: the cluster of an Object or a Release does not answer, until any of them on it becomes `healthy`.
 */
export type ResourceState = (typeof resourceStates)[number];

export const resourceStates = [
  'healthy',
  'stuckRollout',
  'failed',
  'maintained',
  'deletedOnTarget',
  'targetUnreachable',
] as const;

export interface DeleteOptions {
  /**
   * As kubectl's `--cascade`. In the foreground, which Argo CD uses, a resource stays until what it owns is gone.
   *
   * @default 'background'
   */
  readonly cascade?: 'background' | 'foreground';
}

/** A resource in a simulated cluster. Each read gives its current state, so one variable serves a whole test. */
export class SimulatedResource<TBody = unknown, TStatus = unknown> {
  /** @internal */
  readonly _plane: ControlPlane;
  /** @internal */
  readonly _server: ApiServer;
  /** @internal */
  readonly _reference: Reference;

  /** @internal */
  constructor(plane: ControlPlane, server: ApiServer, reference: Reference) {
    [this._plane, this._server, this._reference] = [plane, server, reference];
    // Otherwise a test runner that prints a resource prints the whole simulation.
    Object.defineProperties(this, { _plane: { enumerable: false }, _server: { enumerable: false } });
  }

  get kind(): string {
    return this._reference.kind;
  }

  get name(): string {
    return this._reference.name;
  }

  get namespace(): string | undefined {
    return this._reference.namespace;
  }

  get exists(): boolean {
    return this._server.get(this._reference) !== undefined;
  }

  /** A copy of the resource as the API server would return it. */
  get manifest(): Manifest & TBody & { readonly metadata: Metadata; readonly status?: SimulatedStatus<TStatus> } {
    return copy(this._object) as this['manifest'];
  }

  get status(): SimulatedStatus<TStatus> {
    return copy(this._object.status ?? {}) as SimulatedStatus<TStatus>;
  }

  /** The password that a managed resource's cloud was last sent. It may differ from the one in the resource's Secret. */
  get cloudPassword(): string | undefined {
    return this._plane.states.cloud.passwordOf(this._object);
  }

  /** The resource on the target, for an Object. For any other kind, the resource itself. */
  get remote(): SimulatedResource {
    if (!isProviderObject(this._reference)) return new SimulatedResource(this._plane, this._server, this._reference);
    const manifest = refusing(this.toString(), () => wrappedManifest(this._object));
    return new SimulatedResource(this._plane, this._plane.targets.of(this._object), referenceTo(manifest));
  }

  /** @internal */
  get _object(): KubeObject {
    const object = this._server.get(this._reference);
    if (object) return object;
    const namespaces = this._server.index
      .ofKind(groupKind(this._reference))
      .filter(({ metadata }) => metadata.name === this.name)
      .map(({ metadata }) => metadata.namespace);
    const hint = namespaces.length > 0 ? ` To get one of that name, give its namespace: ${namespaces.join(', ')}.` : '';
    throw new InputError(`${this.toString()} does not exist.${hint}`);
  }

  /** The value at a path such as `spec.containers[0].image` or `metadata.labels[example.org/team]`. */
  field(path: string): unknown {
    return copy(valueAt(this._object, path));
  }

  /** The entry of `status.conditions` that has this type, if there is one. */
  condition(type: string): Condition | undefined {
    return copy(findCondition(this._object.status, type));
  }

  /** Edits it, as `kubectl patch --type merge` does. An edit that the API server would refuse throws. */
  patch(patch: MergePatch<TBody> & { readonly metadata?: MergePatch<Pick<Metadata, 'labels' | 'annotations'>> }): this {
    if (/^(Composition|CompositeResourceDefinition|CustomResourceDefinition)$/.test(this.kind)) {
      throw new InputError(`${this.toString()} cannot be patched. Give its new version to apply().`);
    }
    const { status, ...fields } = copy(patch as Fields);
    if (status !== undefined)
      throw new InputError(`A patch cannot change the status of ${this.toString()}. Use setStatus().`);
    refusing(`The patch to ${this.toString()}`, () => this._server.patch(this._object, testManager, fields, false));
    return this;
  }

  /**
   * Merges fields into its status; null removes one. The status then stays until the spec changes. This also works on
   * an XR or an Object, so that a test can stand in for its controller. `become('healthy')` hands it back to that
   * controller.
   */
  setStatus(patch: MergePatch<TStatus> & { readonly conditions?: readonly Condition[] | null }): this {
    this._plane.states.hold(this._server, this._object, mergePatch(this._object.status, copy(patch as Fields)));
    return this;
  }

  /** Puts it in a ready-made state. Its XR sees that in a later pass. */
  become(state: ResourceState, details: StateDetails = {}): this {
    const { states, targets } = this._plane;
    if (!resourceStates.includes(state)) {
      throw new InputError(`There is no state "${state}". The states are ${resourceStates.join(', ')}.`);
    }
    const wraps = isProviderObject(this._reference);
    const isRelease = isHelmRelease(this._reference) && this._server === this._plane.server;
    const target = wraps || isRelease ? targets.of(this._object) : this._server;
    if (state === 'deletedOnTarget' || state === 'targetUnreachable') {
      if (!wraps && (target === this._plane.server || (isRelease && state === 'deletedOnTarget'))) {
        throw new InputError(`${this.toString()} is not on a target, so it cannot become ${state}.`);
      }
      if (state === 'deletedOnTarget') this.remote.delete();
      else target.reachable = false;
    } else if (state === 'maintained') {
      if (!states.cloud.maintain(this._object)) {
        throw new InputError(
          `${this.toString()} cannot become maintained. ` +
            "That state is for a cloud's managed resource that has been healthy.",
        );
      }
      states.enter(this._server, this._object, 'healthy', details);
    } else if (wraps) {
      states.release(this._object);
      const wasReachable = target.reachable;
      if (state === 'healthy') target.reachable = true;
      if (wasReachable || this.remote.exists) this.remote.become(state, details);
    } else if (state === 'healthy' && states.hasController(this._server, this._object)) {
      states.release(this._object);
    } else {
      if (isRelease && state === 'healthy') target.reachable = true;
      states.enter(this._server, this._object, state, details);
    }
    return this;
  }

  /** Asks for its deletion. Its finalizers run, and what it owns is deleted, in later passes. */
  delete({ cascade }: DeleteOptions = {}): void {
    const object = this._object;
    refusing(`The deletion of ${this.toString()}`, () => this._server.delete(this._reference, cascade));
    if (groupKind(object) === compositionKind) this._plane.compositions.remove(this.name);
  }

  /** Such as `Deployment shop/orders on target edge`. */
  toString(): string {
    return describe(this._reference) + (this._server.target ? ` on target ${this._server.target}` : '');
  }
}
