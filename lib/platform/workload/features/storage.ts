import { z } from 'zod';
import { ifPresent, isPresent, k8s, present, str, when, withRules } from '../../../core';
import { defineWorkloadFeature } from '../feature';
import { folder, ownFolder } from './fields';

export interface StorageOptions {
  /**
   * The storage class of each Workload's volume. Kubernetes refuses to change it on a claim that exists.
   *
   * @default - the cluster's default
   */
  readonly storageClassName?: string;
}

/** Any group will do: the kubelet gives it the volume, and adds it to the container's user. */
const GROUP = 65534;

/** Adds the field `storage`: a persistent volume for an app of one replica. On a target it outlives the XR. */
export function storage({ storageClassName }: StorageOptions = {}) {
  const sizeGb = withRules(z.int().min(1).max(65_536), { rule: 'self >= oldSelf', message: 'a volume cannot shrink' });
  return defineWorkloadFeature({
    fields: {
      storage: z.object({ path: folder(), sizeGb }).optional().describe('A folder that outlasts the pod.'),
    },
    rules: (fields) => [
      ...ownFolder('storage', fields),
      {
        rule: '!has(self.storage) || !has(self.autoscaling) && (!has(self.replicas) || self.replicas <= 1)',
        message: 'a volume serves one pod, so use one replica and no autoscaling',
        fieldPath: '.storage',
      },
    ],
    extend({ xr: { metadata, spec }, destination, deployment, pod }) {
      const isWanted = isPresent(spec.storage);
      // The pod does not wait for it, since many storage classes bind a claim only once it has a pod.
      const claim = destination.resource(
        'storage',
        k8s.PersistentVolumeClaim,
        {
          metadata: { name: str`${metadata.name}-storage`, labels: pod.labels() },
          spec: {
            accessModes: ['ReadWriteOnce'],
            storageClassName,
            resources: { requests: { storage: str`${present(spec.storage).sizeGb}Gi` } },
          },
        },
        { when: isWanted, retain: destination.isRemote },
      );
      const mount = ifPresent(spec.storage, ({ path }) => ({ name: 'storage', mountPath: path }));
      deployment.patch({
        spec: {
          // The old pod must let go first. A running Deployment cannot be given the type Recreate by an apply.
          strategy: when(isWanted, { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } }),
          template: {
            spec: {
              securityContext: { fsGroup: when(isWanted, GROUP) },
              volumes: [when(isWanted, { name: 'storage', persistentVolumeClaim: { claimName: claim.name } })],
              containers: [{ name: 'app', volumeMounts: [mount] }],
            },
          },
        },
      });
      return { claim };
    },
  });
}
