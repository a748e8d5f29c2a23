import type { Container, PodSpec } from '../../../../imports/kubernetes/core';
import { type ManifestBody, type Composition, type Input, k8s, str } from '../../../core';
import { podLabels, RESTRICTED_POD, SELF_CONTAINED_POD } from '../../pods';
import type { BackingContext, BackingResult } from '../backing-contract';
import type { Composed } from '../../composed';
import type { BackingCredentials } from '../credentials';
import type { DataServiceEngine } from '../engine';

export interface InClusterResources {
  readonly service: Composed<typeof k8s.Service>;
  readonly server: Composed<typeof k8s.StatefulSet>;
}

interface Server {
  readonly port: { readonly name: string; readonly number: number };
  readonly credentials: BackingCredentials;
  readonly pod: ManifestBody<Pick<PodSpec, 'initContainers' | 'volumes'> & { containers: Container[] }>;
  readonly storage: Input<string>;
  readonly storageClassName: string | undefined;
}

/** The official images of both engines have their user here. */
const UID = 999;

/** One pod with a volume named `data`, and its Service. */
export function composeServer(
  context: Pick<BackingContext<DataServiceEngine>, 'destination' | 'name'> & { readonly composition: Composition },
  { port, credentials, pod, storage, storageClassName }: Server,
): BackingResult<InClusterResources> {
  const { composition, destination, name } = context;
  const { metadata } = composition.xr;
  const { selector, labels } = podLabels(composition.xrd, metadata.name, 'database');

  const service = destination.resource('service', k8s.Service, {
    metadata: { name, labels },
    spec: { selector, ports: [{ name: port.name, port: port.number, targetPort: port.name }] },
  });

  const server = destination.resource(
    'server',
    k8s.StatefulSet,
    {
      metadata: { name, labels },
      spec: {
        replicas: 1,
        serviceName: service.name,
        // With the default policy, a pod that never became ready is not replaced when its template is corrected.
        podManagementPolicy: 'Parallel',
        persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Retain', whenScaled: 'Retain' },
        selector: { matchLabels: selector },
        template: {
          metadata: { labels },
          spec: {
            ...SELF_CONTAINED_POD,
            terminationGracePeriodSeconds: 60,
            securityContext: {
              ...RESTRICTED_POD,
              runAsUser: UID,
              runAsGroup: UID,
              fsGroup: UID,
              fsGroupChangePolicy: 'OnRootMismatch',
            },
            ...pod,
          },
        },
        // Unlike a composed claim, one that the StatefulSet makes outlives the XR.
        volumeClaimTemplates: [
          {
            metadata: { name: 'data' },
            spec: { accessModes: ['ReadWriteOnce'], storageClassName, resources: { requests: { storage } } },
          },
        ],
      },
    },
    // If another XR has the Service's name, starting a database would only hide that.
    { dependsOn: [credentials.secret, service] },
  );
  server.keepAsCreated('spec.volumeClaimTemplates[0].spec.resources.requests.storage');

  // The server takes the Secret's password as it starts.
  if (credentials.rotation) server.restartOn({ rotation: credentials.rotation });

  const host = str`${service.name}.${metadata.namespace}.svc`;
  return { host, port: port.number, tls: false, credentials, servers: [server], resources: { service, server } };
}
