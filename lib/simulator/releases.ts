import { type Condition, findCondition, isTrue, unsynced, withConditions } from '../kubernetes/conditions';
import { managedResourceFinalizer } from '../kubernetes/crossplane-kinds';
import { isHelmRelease, isPartOf, releaseKinds } from '../kubernetes/helm';
import { policiesOf } from '../kubernetes/management-policies';
import { type KubeObject, type Reference, referenceTo } from '../kubernetes/manifest';
import type { ApiServer } from './api-server';
import type { PlaneState } from './plane-state';
import { attempt, ReconcileError } from './reconcile-error';
import { wrappedManifest } from './targets';

/**
 * provider-helm, without Helm. No chart is rendered: a test says whether a release is deployed, as for any managed
 * resource. A deployed release then gets a stand-in for each workload that an Object reads as a part of it.
 */
export class Releases {
  /** The stand-ins of each release, by its uid and then by their ids. Like Helm, it does not restore one. */
  private readonly installed = new Map<string | undefined, Map<string, Reference>>();
  /** The Synced condition that each release had when it lost its target, by its uid. */
  private readonly cutOff = new Map<string | undefined, Condition | undefined>();

  constructor(private readonly plane: PlaneState) {}

  /** A real Release always has the finalizer. Here it gets it when it matters, which keeps it out of snapshots. */
  hold(object: KubeObject): void {
    if (isHelmRelease(object) && policiesOf(object).delete)
      this.plane.server.addFinalizer(object, managedResourceFinalizer);
  }

  run(): void {
    const { server, journal, now } = this.plane;
    for (const release of releaseKinds.flatMap((kind) => server.index.ofKind(kind))) {
      if (policiesOf(release).paused) continue;
      const { uid, generation: observedGeneration } = release.metadata;
      const mark = (condition: Condition) =>
        server.setStatus(release, withConditions(release.status, now, [condition]));
      const error = attempt(() => this.reconcile(release));
      if (error) {
        if (!this.cutOff.has(uid)) this.cutOff.set(uid, findCondition(release.status, 'Synced'));
        journal.warn(release, 'CannotConnectToProvider', error.message);
        mark({ ...unsynced(error.message), observedGeneration });
        continue;
      }
      const earlier = this.cutOff.get(uid);
      this.cutOff.delete(uid);
      if (earlier && server.get(referenceTo(release)) && !isTrue(release.status, 'Synced')) mark(earlier);
    }
  }

  private reconcile(release: KubeObject): void {
    const { deletionTimestamp, finalizers = [], uid } = release.metadata;
    if (deletionTimestamp && !finalizers.includes(managedResourceFinalizer)) return;
    const target = this.plane.targets.connect(release);
    if (!target.reachable)
      throw new ReconcileError('observe failed: failed to get last helm release: connection refused');
    const installed = this.installed.get(uid) ?? new Map<string, Reference>();
    this.installed.set(uid, installed);
    if (!deletionTimestamp) {
      if (isTrue(release.status, 'Ready')) this.install(release, target, installed);
    } else if (finalizers.length === 1) {
      for (const reference of installed.values()) target.delete(reference);
      this.plane.server.removeFinalizer(release, managedResourceFinalizer);
    }
  }

  private install(release: KubeObject, target: ApiServer, installed: Map<string, Reference>): void {
    for (const object of this.plane.objects().filter((one) => policiesOf(one).observeOnly)) {
      attempt(() => {
        const manifest = wrappedManifest(object);
        const reference = referenceTo(manifest);
        const id = target.idOf(reference);
        if (installed.has(id) || !isPartOf(release, manifest) || this.plane.targets.of(object) !== target) return;
        installed.set(id, reference);
        if (!target.get(reference)) target.apply('helm', manifest);
      });
    }
  }
}
