import { type ApiServer, notFound } from './api-server';
import { missingNamespace } from './composer';
import {
  available,
  type Condition,
  creating,
  deleting,
  findCondition,
  paused,
  synced,
  unsynced,
  withConditions,
} from './conditions';
import { type ConnectionDetails, publishConnectionDetails } from './connection-secrets';
import type { ControlPlane } from './control-plane';
import { valueAt, withValueAt } from './field-path';
import { type Policies, policiesOf } from './management-policies';
import {
  attempt,
  groupKind,
  type KubeObject,
  ReconcileError,
  type Reference,
  referenceTo,
  wrapped,
  wrapping,
} from './object';
import { derivedReadiness, type ReadinessPolicy } from './object-readiness';
import { wrappedManifest } from './targets';
import { equal, type Fields, toBase64 } from './values';

const finalizer = 'finalizer.managedresource.crossplane.io';
const externalName = 'crossplane.io/external-name';

type LooseReference = Partial<Reference> & { readonly name: string; readonly fieldPath?: string };

interface ObjectSpec {
  readonly readiness?: ReadinessPolicy;
  readonly watch?: boolean;
  readonly references?: readonly { dependsOn?: LooseReference; patchesFrom?: LooseReference; toFieldPath?: string }[];
  readonly connectionDetails?: readonly (Reference & { fieldPath: string; toConnectionSecretKey: string })[];
}

/** The flags that the provider runs with. */
export interface ProviderFlags {
  readonly sanitizeSecrets: boolean;
  readonly watches: boolean;
}

/** Whether the provider would look at an Object before its next poll. */
export function isDueBeforePoll(plane: ControlPlane, object: KubeObject, { watches }: ProviderFlags): boolean {
  const sync = findCondition(object.status, 'Synced');
  if (sync?.status !== 'True' || sync.observedGeneration !== object.metadata.generation) return true;
  if (findCondition(object.status, 'Ready')?.status !== 'True') return true;
  return watches && object.spec?.watch === true && plane.targets.of(object).reachable;
}

/** One reconcile of one Object by provider-kubernetes, with server-side apply. */
export class ObjectReconciler {
  private readonly spec: ObjectSpec;
  private status: Fields;

  constructor(
    private readonly plane: ControlPlane,
    private object: KubeObject,
    private readonly flags: ProviderFlags,
  ) {
    this.spec = object.spec ?? {};
    this.status = { atProvider: {}, ...object.status };
  }

  reconcile(): void {
    const policies = policiesOf(this.object);
    const error = policies.paused ? this.mark(paused) : attempt(() => this.act(policies));
    if (error) {
      this.mark(unsynced(error.message));
      this.plane.journal.warn(this.object, 'CannotReconcileExternalResource', error.message);
    }
    if (this.plane.server.get(referenceTo(this.object))) this.plane.server.setStatus(this.object, this.status);
  }

  private act(policies: Policies): void {
    const { server, targets, journal } = this.plane;
    if (policies.fault) throw new ReconcileError(policies.fault);
    const { name, annotations, deletionTimestamp } = this.object.metadata;
    if (deletionTimestamp && !policies.delete) {
      const target = targets.of(this.object);
      const left = target.get(referenceTo(wrappedManifest(this.object)));
      if (left && policies.create) journal.orphan(left, target.target);
      return this.release();
    }
    if (!annotations?.[externalName]) {
      this.object = server.patch(this.object, 'provider', { metadata: { annotations: { [externalName]: name } } });
    }
    const target = targets.connect(this.object);
    const manager = `provider-kubernetes/${name}`;
    const { manifest, live } = wrapping('observe failed', () => this.observe(target));
    if (deletionTimestamp) return this.delete(target, live);
    if (!live && policies.observeOnly) throw new ReconcileError('observe failed: external resource does not exist');

    const upToDate =
      live && ((!policies.create && !policies.update) || equal(target.fieldsOf(referenceTo(live), manager), manifest));
    if (upToDate && (this.spec.readiness?.policy ?? 'SuccessfulCreate') === 'SuccessfulCreate') this.set(available);
    const details = upToDate
      ? wrapping('observe failed: cannot get connection details', () => this.details(target))
      : {};
    publishConnectionDetails(server, this.object, details);
    this.object = server.addFinalizer(this.object, finalizer);
    for (const referred of this.referred()) server.addFinalizer(referred, this.referenceFinalizer);

    const apply = () => this.see(wrapping('cannot create object', () => this.apply(target, manager, manifest)));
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

  private observe(target: ApiServer): { manifest: KubeObject; live: KubeObject | undefined } {
    const deleted = this.object.metadata.deletionTimestamp !== undefined;
    const patched = deleted ? this.object : wrapping('cannot resolve resource references', () => this.patched());
    const manifest = wrappedManifest(patched);
    if (!target.reachable) throw new ReconcileError('cannot get object: connect: connection refused');
    if (!manifest.metadata.namespace && target.kinds.isNamespaced(manifest)) {
      throw wrapped('cannot get object', missingNamespace());
    }
    const live = target.get(referenceTo(manifest));
    if (live) this.see(live);
    // The provider reads back the fields that it owns, and `stringData` is never stored.
    if (live && groupKind(live) === 'Secret' && manifest.stringData && !manifest.data) {
      const cause = `unable to convert managed fields for Secret ${live.metadata.name} to unstructured, expected map`;
      throw new ReconcileError(`cannot get observed state: ${cause}, got <nil>`);
    }
    return { manifest, live };
  }

  /** A target has every namespace until a test gives it one. */
  private apply(target: ApiServer, manager: string, manifest: KubeObject): KubeObject {
    const { namespace: name } = manifest.metadata;
    const described = this.plane.describedNamespaces.has(target) && target.kinds.isNamespaced(manifest) !== false;
    if (described && name && !target.get({ apiVersion: 'v1', kind: 'Namespace', name })) {
      throw new ReconcileError(`namespaces "${name}" not found`);
    }
    const applied = target.apply(manager, manifest);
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
    if (!live) return this.release();
    this.mark(deleting);
    wrapping('delete failed: cannot delete object', () => target.delete(referenceTo(live)));
    this.mark(synced);
  }

  private release(): void {
    for (const referred of this.referred()) this.plane.server.removeFinalizer(referred, this.referenceFinalizer);
    this.plane.server.removeFinalizer(this.object, finalizer);
  }

  private get referenceFinalizer(): string {
    return `kubernetes.crossplane.io/referred-by-object-${this.object.metadata.uid ?? ''}`;
  }

  private references() {
    return (this.spec.references ?? []).flatMap(({ dependsOn, patchesFrom, toFieldPath }) => {
      const given = patchesFrom ?? dependsOn;
      if (!given) return [];
      const reference = { apiVersion: this.object.apiVersion, kind: 'Object', ...given };
      return [{ reference, found: this.plane.server.get(reference), from: patchesFrom?.fieldPath, toFieldPath }];
    });
  }

  private referred(): KubeObject[] {
    return this.references().flatMap(({ found }) => found ?? []);
  }

  private patched(): KubeObject {
    return this.references().reduce((object, { reference, found, from, toFieldPath }) => {
      if (!found) throw wrapped('cannot get referenced resource', notFound(reference));
      if (!from) return object;
      const value = valueAt(found, from);
      if (value === undefined)
        throw new ReconcileError(`cannot patch from referenced resource: ${from}: no such field`);
      return withValueAt(object, `spec.forProvider.manifest.${toFieldPath ?? from}`, value) as KubeObject;
    }, this.object);
  }

  private details(target: ApiServer): ConnectionDetails {
    const entries = (this.spec.connectionDetails ?? []).map(({ fieldPath, toConnectionSecretKey, ...reference }) => {
      const source = target.get(reference);
      if (!source) throw wrapped('cannot get object', notFound(reference));
      const value = valueAt(source, fieldPath);
      if (value === undefined) throw new ReconcileError(`cannot get value at fieldPath: ${fieldPath}: no such field`);
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      const encoded = groupKind(source) === 'Secret' && fieldPath.startsWith('data');
      return [toConnectionSecretKey, encoded ? text : toBase64(text)] as const;
    });
    return Object.fromEntries(entries);
  }

  /** The provider's own conditions carry no generation. Those that its runtime marks do. */
  private set(condition: Condition): void {
    this.status = withConditions(this.status, this.plane.now, [condition]);
  }

  private mark(condition: Condition): undefined {
    this.set({ ...condition, observedGeneration: this.object.metadata.generation });
  }
}
