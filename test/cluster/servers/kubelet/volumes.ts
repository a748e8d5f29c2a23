import type { Client } from '../client';
import { eventually } from '../eventually';
import { kinds, ref, type Resource } from '../resource';
import type { Watch } from '../watch';

/** Stands in for a provisioner: each claim gets a volume, and the real controller binds the two. */
export function provisionVolumes(client: Client, onDeleted: (claim: Resource) => Promise<void>): Promise<Watch> {
  return client.watch(kinds.PersistentVolumeClaim, {}, (claim, event) => {
    const { name, namespace, uid } = claim.metadata;
    const volume = ref(kinds.PersistentVolume, `pvc-${uid}`);
    const { accessModes, storageClassName, volumeMode, resources, volumeName } = claim.spec;
    const spec = {
      ...{ accessModes, storageClassName, volumeMode, capacity: resources.requests },
      claimRef: { name, namespace, uid },
      csi: { driver: 'stand-in.test', volumeHandle: uid },
    };
    if (event === 'ADDED' && !volumeName) persist(() => client.apply({ ...volume, spec }));
    if (event === 'DELETED') persist(() => Promise.all([onDeleted(claim), client.delete(volume)]));
  });
}

/** Rides out a restart of the API server. A claim that still has no volume shows as Pending. */
function persist(write: () => Promise<unknown>): void {
  eventually('a volume', write, { timeout: 10_000, interval: 1000 }).catch(() => {});
}
