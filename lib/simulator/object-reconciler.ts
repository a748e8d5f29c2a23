import {
  available,
  type Condition,
  creating,
  deleting,
  paused,
  synced,
  unsynced,
  withConditions,
} from '../kubernetes/conditions';
import { externalNameAnnotation, managedResourceFinalizer } from '../kubernetes/crossplane-kinds';
import { valueAt } from '../kubernetes/field-path';
import { type Policies, policiesOf } from '../kubernetes/management-policies';
import { groupKind, type KubeObject, referenceTo } from '../kubernetes/manifest';
import { equal, type Fields } from '../kubernetes/values';
import { type ApiServer, missingNamespace } from './api-server';
import { publishConnectionDetails } from './connection-secrets';
import { derivedReadiness, type ReadinessPolicy } from './object-readiness';
import { detailsOf, referredBy, withPatches } from './object-references';
import type { PlaneState } from './plane-state';
import { attempt, ReconcileError, wrapped, wrapping } from './reconcile-error';
import { wrappedManifest } from './targets';

/** The flags that the provider runs with. */
export interface ProviderFlags {
  readonly sanitizeSecrets: boolean;
  readonly watches: boolean;
}

/** One reconcile of one Object by provider-kubernetes, with server-side apply. */
export class ObjectReconciler {
  private readonly spec: { readonly readiness?: ReadinessPolicy };
  private status: Fields;

  constructor(
    private readonly plane: PlaneState,
    private object: KubeObject,
    private readonly flags: ProviderFlags,
  ) {
    this.spec = object.spec ?? {};
    this.status = { atProvider: {}, ...object.status };
  }

  /** Whether it succeeded. */
  reconcile(): boolean {
    const policies = policiesOf(this.object);
    if (policies.paused) this.mark(paused);
    const error = policies.paused ? undefined : attempt(() => this.act(policies));
    if (error) {
      this.mark(unsynced(error.message));
      this.plane.journal.warn(this.object, 'CannotReconcileExternalResource', error.message);
    }
    if (this.plane.server.get(referenceTo(this.object))) this.plane.server.setStatus(this.object, this.status);
    return !error;
  }

  private act(policies: Policies): void {
    const { server, targets, journal } = this.plane;
    if (policies.fault) throw new ReconcileError(policies.fault);
    const { name, annotations, deletionTimestamp } = this.object.metadata;
    if (deletionTimestamp && !policies.delete) {
      const target = targets.of(this.object);
      const left = target.get(referenceTo(wrappedManifest(this.object)));
      if (left && policies.create) journal.orphan(left, target.target);
      this.release();
      return;
    }
    if (!annotations?.[externalNameAnnotation]) {
      this.object = server.patch(this.object, 'provider', {
        metadata: { annotations: { [externalNameAnnotation]: name } },
      });
    }
    const target = targets.connect(this.object);
    const { manifest, live, uid } = wrapping('observe failed', () => this.observe(target));
    if (deletionTimestamp) {
      this.delete(target, live);
      return;
    }
    if (!live && policies.observeOnly) throw new ReconcileError('observe failed: external resource does not exist');

    const upToDate =
      live &&
      ((!policies.create && !policies.update) || equal(target.fieldsOf(referenceTo(live), this.manager), manifest));
    if (upToDate && (this.spec.readiness?.policy ?? 'SuccessfulCreate') === 'SuccessfulCreate') this.set(available);
    const details = upToDate
      ? wrapping('observe failed: cannot get connection details', () => detailsOf(target, this.object))
      : {};
    publishConnectionDetails(server, this.object, details);
    this.object = server.addFinalizer(this.object, managedResourceFinalizer);
    for (const referred of referredBy(this.plane.server, this.object))
      server.addFinalizer(referred, this.referenceFinalizer);

    const apply = () => this.see(wrapping('cannot create object', () => this.apply(target, manifest, uid)));
    if (!live && policies.create) {
      try {
        wrapping('create failed: cannot create object', apply);
      } finally {
        this.mark(creating);
      }
    } else if (!upToDate && policies.update) {
      wrapping('update failed: cannot apply object', apply);
    }
    this.mark(synced);
  }

  private observe(target: ApiServer): { manifest: KubeObject; live: KubeObject | undefined; uid: unknown } {
    const deleted = this.object.metadata.deletionTimestamp !== undefined;
    const patched = deleted
      ? this.object
      : wrapping('cannot resolve resource references', () => withPatches(this.plane.server, this.object));
    const manifest = wrappedManifest(patched);
    if (!target.reachable) throw new ReconcileError('cannot get object: connect: connection refused');
    if (!manifest.metadata.namespace && target.kinds.isNamespaced(manifest)) {
      throw wrapped('cannot get object', missingNamespace());
    }
    const live = target.get(referenceTo(manifest));
    if (live) this.see(live);
    // The provider reads back the fields that it owns, and `stringData` is never stored.
    if (live && groupKind(live) === 'Secret' && manifest.stringData && !manifest.data) {
      const cause = `unable to convert managed fields for ${this.manager} to unstructured, expected map, got <nil>`;
      throw new ReconcileError(`cannot get observed state: failed calling ExtractInto for unstructured: ${cause}`);
    }
    return { manifest, live, uid: valueAt(patched, 'spec.forProvider.manifest.metadata.uid') };
  }

  /** A target has every namespace until a test gives it one. */
  private apply(target: ApiServer, manifest: KubeObject, uid: unknown): KubeObject {
    const found = target.get(referenceTo(manifest))?.metadata.uid;
    if (typeof uid === 'string' && uid !== found) {
      const other = found === undefined ? 'no existing object was found' : `the existing object has UID ${found}`;
      throw new ReconcileError(`uid mismatch: the provided object specified UID ${uid}, and ${other}`);
    }
    const { namespace: name } = manifest.metadata;
    const described = this.plane.describedNamespaces.has(target) && target.kinds.isNamespaced(manifest) !== false;
    if (described && name && !target.get({ apiVersion: 'v1', kind: 'Namespace', name })) {
      throw new ReconcileError(`namespaces "${name}" not found`);
    }
    const applied = target.apply(this.manager, manifest);
    this.plane.learn(target, applied);
    return applied;
  }

  private see(live: KubeObject): void {
    const redact = this.flags.sanitizeSecrets && groupKind(live) === 'Secret';
    this.status = { ...this.status, atProvider: { manifest: redact ? { ...live, data: { redacted: null } } : live } };
    const ready = derivedReadiness(this.spec.readiness ?? {}, live);
    if (ready) this.set(ready);
  }

  private delete(target: ApiServer, live: KubeObject | undefined): void {
    if ((this.object.metadata.finalizers?.length ?? 0) > 1) return;
    if (!live) {
      this.release();
      return;
    }
    this.mark(deleting);
    wrapping('delete failed: cannot delete object', () => target.delete(referenceTo(live)));
    this.mark(synced);
  }

  private release(): void {
    for (const referred of referredBy(this.plane.server, this.object))
      this.plane.server.removeFinalizer(referred, this.referenceFinalizer);
    this.plane.server.removeFinalizer(this.object, managedResourceFinalizer);
  }

  private get manager(): string {
    return `provider-kubernetes/${this.object.metadata.name}`;
  }

  private get referenceFinalizer(): string {
    return `kubernetes.crossplane.io/referred-by-object-${this.object.metadata.uid ?? ''}`;
  }

  /** The provider's own conditions carry no generation. Those that its runtime marks do. */
  private set(condition: Condition): void {
    this.status = withConditions(this.status, this.plane.now, [condition]);
  }

  private mark(condition: Condition): void {
    this.set({ ...condition, observedGeneration: this.object.metadata.generation });
  }
}
