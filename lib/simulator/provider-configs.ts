import { releaseKinds } from '../kubernetes/helm';
import { groupKind, type KubeObject, referenceTo } from '../kubernetes/manifest';
import type { PlaneState } from './plane-state';
import { configOf, targetConfigKinds } from './targets';

const finalizer = 'in-use.crossplane.io';

/** The controller that keeps a deleted provider config for as long as a ProviderConfigUsage names it. */
export class ProviderConfigs {
  private readonly held = new Set<KubeObject>();

  constructor(private readonly plane: PlaneState) {}

  /** A real config always has the finalizer. Here it gets it when it matters, which keeps it out of snapshots. */
  hold(object: KubeObject): void {
    if (!targetConfigKinds.includes(groupKind(object)) || !this.isUsed(object)) return;
    this.held.add(this.plane.server.addFinalizer(object, finalizer));
  }

  run(): void {
    const { server } = this.plane;
    for (const held of this.held) {
      const config = server.get(referenceTo(held));
      if (config && this.isUsed(config)) continue;
      this.held.delete(held);
      if (config) server.removeFinalizer(config, finalizer);
    }
  }

  /** A ProviderConfigUsage is owned by its user, so a deletion of that in the foreground takes it away first. */
  private isUsed(config: KubeObject): boolean {
    const { server } = this.plane;
    const id = server.idOf(referenceTo(config));
    const users = [...this.plane.objects(), ...releaseKinds.flatMap((kind) => server.index.ofKind(kind))];
    return users.some((user) => server.keepsDependents(user) && server.idOf(configOf(user)) === id);
  }
}
