import {
  available,
  type Condition,
  conditionsOf,
  isTrue,
  synced,
  unavailable,
  unsynced,
  withConditions,
} from '../kubernetes/conditions';
import { externalNameAnnotation, isManagedResource, isProviderObject } from '../kubernetes/crossplane-kinds';
import { isHelmRelease } from '../kubernetes/helm';
import { isBuiltIn } from '../kubernetes/kinds';
import { describe, groupKind, type KubeObject, referenceTo } from '../kubernetes/manifest';
import { copy, equal, type Fields, isMapping, mapValues, mergePatch, toBase64 } from '../kubernetes/values';
import { InputError } from '../manifests/input-error';
import type { ApiServer } from './api-server';
import { Cloud } from './cloud';
import { observeComposed } from './composed-resources';
import type { CompositeReconciler } from './composite-reconciler';
import { connectionDetailsOf, publishConnectionDetails } from './connection-secrets';
import {
  externalNameOf,
  inventAtProvider,
  inventConnectionDetails,
  inventPassword,
  inventRelease,
} from './invented-values';
import type { PlaneState } from './plane-state';
import { attempt } from './reconcile-error';
import { wrappedManifest } from './targets';
import { failedStatuses, healthyStatuses, stuckStatuses } from './workload-statuses';

/** What a test adds to a ready-made state. */
export interface StateDetails {
  /**
   * Fields of a managed resource's `status.atProvider`, merged over those that the simulator invents. A null removes
   * one.
   *
   * @default - `forProvider`, an id, and a value for each field in its CRD if that was given
   */
  readonly atProvider?: Readonly<Record<string, unknown>>;

  /**
   * What a managed resource writes to the Secret of its `writeConnectionSecretToRef`, as plain text.
   *
   * @default - an invented host, address, endpoint, port, username and password, and for a cluster a kubeconfig
   */
  readonly connectionDetails?: Readonly<Record<string, string>>;

  /**
   * Fields of `spec.forProvider` that a managed resource's cloud decides, as they should be now. Late initialisation
   * pins those that the resource leaves out, and it fails once a pinned value is not the one given here.
   *
   * @default - what is known of the kinds that the backings use
   */
  readonly cloudDecides?: Readonly<Record<string, unknown>>;

  /**
   * More status fields, merged over the state's own.
   *
   * @default - none
   */
  readonly status?: Readonly<Record<string, unknown>>;

  /**
   * Why it failed.
   *
   * @default 'simulated failure'
   */
  readonly message?: string;
}

export type StatusState = 'healthy' | 'stuckRollout' | 'failed';

const statusless = /^(Cluster)?ProviderConfig\b|^(EnvironmentConfig|Composition|\w*Usage)\.\w+\.crossplane\.io$/;

/** Stands in for the controllers that the simulator does not run: workloads', cloud providers' and operators'. */
export class States {
  /** Each resource as it was when its status was last set, by uid. */
  private readonly attended = new Map<string | undefined, KubeObject>();

  readonly cloud = new Cloud();

  constructor(private readonly plane: PlaneState & { reconcilerOf(xr: KubeObject): CompositeReconciler | undefined }) {}

  /** Whether a resource's status has been set since its spec last changed. No controller then touches it. */
  isHeld(object: KubeObject): boolean {
    const then = this.attended.get(object.metadata.uid);
    return !!then && then.metadata.generation === object.metadata.generation && equal(then.spec, object.spec);
  }

  hold(server: ApiServer, object: KubeObject, status: Fields): void {
    this.keep(server.setStatus(object, status));
  }

  /** Holds a resource with the status that it has. */
  keep(object: KubeObject): void {
    this.attended.set(object.metadata.uid, object);
  }

  release(object: KubeObject): void {
    this.attended.delete(object.metadata.uid);
  }

  /** Whether the simulator runs this resource's real controller. */
  hasController(server: ApiServer, object: KubeObject): boolean {
    const { claimed, xrd = claimed } = server.kinds.get(object) ?? {};
    return server === this.plane.server && (isProviderObject(object) || xrd !== undefined);
  }

  /** Makes healthy whatever has been composed or sent to a target, and is new or has changed. */
  healAll(detailsOf: (object: KubeObject) => StateDetails | undefined): void {
    const heal = (server: ApiServer, wanted: KubeObject): void => {
      const object = server.get(referenceTo(wanted));
      if (!object || this.hasController(server, object)) return;
      if (!this.isHeld(object)) this.enter(server, object, 'healthy', detailsOf(object) ?? {});
      // A provider polls, and so sees a new password without any change of the resource.
      else if (isTrue(object.status, 'Synced')) this.cloud.sendPassword(server, object);
    };
    for (const xr of this.plane.xrs()) {
      const { server } = this.plane;
      const last = this.plane.reconcilerOf(xr)?.last;
      const xrd = server.kinds.get(xr)?.xrd;
      // Providers go on while a pipeline fails, and it may fail only for want of what they report.
      if (last && !last.desired && xrd)
        attempt(() => observeComposed(server, xr, xrd).forEach((one) => heal(server, one)));
      for (const object of last?.desired?.values() ?? []) heal(server, object);
    }
    for (const object of this.plane.objects())
      attempt(() => heal(this.plane.targets.of(object), wrappedManifest(object)));
  }

  enter(server: ApiServer, object: KubeObject, state: StatusState, details: StateDetails): void {
    const managed = state === 'healthy' ? this.cloud.reconcile(server, object, details.cloudDecides) : undefined;
    if (managed?.fault) this.report(server, managed.object, 'failed', { message: managed.fault });
    else this.report(server, managed?.object ?? object, state, details);
  }

  private report(server: ApiServer, object: KubeObject, state: StatusState, details: StateDetails): void {
    const status = this.statusOf(server, object, state, details);
    if (!status && state !== 'healthy') {
      throw new InputError(`${describe(referenceTo(object))} has no state "${state}". Use setStatus() instead.`);
    }
    if (!status && !details.status) {
      this.keep(object);
      return;
    }
    this.hold(server, object, copy(mergePatch(status, details.status ?? {})));
    if (state === 'healthy' && isManagedResource(object)) this.connect(server, object, details);
  }

  private statusOf(server: ApiServer, object: KubeObject, state: StatusState, details: StateDetails) {
    const { now } = this.plane;
    const { message = 'simulated failure' } = details;
    const kind = groupKind(object);
    const maker = { healthy: healthyStatuses, stuckRollout: stuckStatuses, failed: failedStatuses }[state][kind];
    if (maker || state === 'stuckRollout' || isBuiltIn(object)) return maker?.({ object, now, message });

    const schema = server.kinds.get(object)?.schemas.get(object.apiVersion);
    if (statusless.test(kind) || (schema?.properties && !schema.properties.status)) return undefined;
    const observedGeneration = object.metadata.generation;
    const current = (condition: Condition): Condition => ({ ...condition, observedGeneration });
    if (!isManagedResource(object)) {
      // With no CRD it may be an XR whose XRD was not given, and then its readers want Synced too.
      const ready = state === 'healthy' ? available : { ...unavailable, message };
      const conditions = [ready, ...(!schema || this.hasController(server, object) ? [synced] : [])].map(current);
      const counts = !schema || schema.properties?.status?.properties?.observedGeneration !== undefined;
      return withConditions({ ...object.status, ...(counts && { observedGeneration }) }, now, conditions);
    }
    // A provider that fails to update a resource leaves its Ready condition as it was.
    const reported = isMapping(object.status?.atProvider) ? object.status.atProvider : {};
    const failure = state === 'failed' ? message : undefined;
    const known = isHelmRelease(object) ? { ...reported, ...inventRelease(object, failure) } : reported;
    if (state === 'failed') {
      const status = isHelmRelease(object) ? { ...object.status, atProvider: known } : object.status;
      return withConditions(status, now, [current(unsynced(message))]);
    }
    const atProvider = mergePatch(inventAtProvider(object, schema, known), details.atProvider ?? {});
    const conditions = conditionsOf(object.status).filter(({ type }) => type === 'Ready' || type === 'Synced');
    return withConditions({ ...object.status, atProvider, conditions }, now, [current(synced), available]);
  }

  private connect(server: ApiServer, object: KubeObject, { connectionDetails: given }: StateDetails): void {
    const annotations = { [externalNameAnnotation]: externalNameOf(object) };
    server.patch(object, 'provider', { metadata: { annotations } });
    if (!object.spec?.writeConnectionSecretToRef) return;
    if (!given && Object.keys(connectionDetailsOf(server, object)).length > 0) return;
    if (!given) this.plane.generated.add(inventPassword(object));
    const details = given ? mapValues(given, toBase64) : inventConnectionDetails(object);
    const error = attempt(() => publishConnectionDetails(server, object, details));
    if (error) this.plane.journal.warn(object, 'CannotPublishConnectionDetails', error.message);
  }
}
