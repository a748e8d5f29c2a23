import type { z } from 'zod';
import {
  type Composition,
  eq,
  type Expr,
  generateSecret,
  isPresent,
  k8s,
  match,
  not,
  orElse,
  str,
  when,
} from '../../../core';
import type { Destination } from '../../destination';
import { podLabels, RESTRICTED_CONTAINER, RESTRICTED_POD } from '../../pods';
import { composeProber } from '../prober';
import type { DataServiceSize, postgresFields } from '../schema';
import { IS_SERVING, LOG_IN, SET_PASSWORD } from './postgres-scripts';

export interface InClusterSize {
  readonly cpu: string;
  readonly memory: string;
  readonly storage: string;
  /** The size of /dev/shm, which parallel queries need. It counts towards `memory`. */
  readonly sharedMemory: string;
}

export interface InClusterOptions {
  /**
   * Changes to the size table.
   *
   * @default - small: 250m, 512Mi and 5Gi; medium: 1, 2Gi and 20Gi; large: 2, 8Gi and 100Gi
   */
  readonly sizes?: Readonly<Partial<Record<DataServiceSize, Partial<InClusterSize>>>>;

  /** @default - the cluster's default */
  readonly storageClassName?: string;

  /**
   * The repository of the official image, or of a mirror. Its tags are such as `17-bookworm`.
   *
   * @default 'docker.io/library/postgres'
   */
  readonly imageRepository?: string;
}

const PORT = 5432;
const POSTGRES_UID = 999;

export function composePostgres(
  composition: Composition,
  destination: Destination,
  spec: Expr<z.output<z.ZodObject<typeof postgresFields>>>,
  { sizes = {}, storageClassName, imageRepository = 'docker.io/library/postgres' }: InClusterOptions,
) {
  const { name, namespace } = composition.xr.metadata;
  const { selector, labels } = podLabels(composition.xrd, name, 'database');
  const size = match(spec.size, {
    small: { cpu: '250m', memory: '512Mi', storage: '5Gi', sharedMemory: '128Mi', ...sizes.small },
    medium: { cpu: '1', memory: '2Gi', storage: '20Gi', sharedMemory: '512Mi', ...sizes.medium },
    large: { cpu: '2', memory: '8Gi', storage: '100Gi', sharedMemory: '2Gi', ...sizes.large },
  });
  // A new Debian release sorts text differently, which corrupts indexes, so the tag names one.
  const image = str`${imageRepository}:${spec.version}-bookworm`;
  // From 18 the image wants its volume one level up. Either refuses to start, or loses data, on the other's path.
  const mountPath = when(eq(spec.version, '18'), '/var/lib/postgresql', '/var/lib/postgresql/data');

  const credentials = destination.resource(
    'credentials',
    k8s.Secret,
    {
      metadata: { name: str`${name}-credentials`, labels },
      stringData: { username: spec.database, password: generateSecret(), database: spec.database },
    },
    { when: not(isPresent(spec.existingSecret)) },
  );
  const secretName = orElse(spec.existingSecret, credentials.name);

  const service = destination.resource('service', k8s.Service, {
    metadata: { name, labels },
    spec: { selector, ports: [{ name: 'postgres', port: PORT, targetPort: 'postgres' }] },
  });

  const container = {
    image,
    env: [
      { name: 'POSTGRES_USER', value: spec.database },
      { name: 'POSTGRES_DB', value: spec.database },
      { name: 'POSTGRES_PASSWORD', valueFrom: { secretKeyRef: { name: secretName, key: 'password' } } },
      // The root of a volume has lost+found in it, and initdb wants an empty folder.
      { name: 'PGDATA', value: str`${mountPath}/pgdata` },
      { name: 'POD_IP', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } },
    ],
    resources: { requests: { cpu: size.cpu, memory: size.memory }, limits: { memory: size.memory } },
    securityContext: RESTRICTED_CONTAINER,
    volumeMounts: [
      { name: 'data', mountPath },
      { name: 'shared-memory', mountPath: '/dev/shm' },
    ],
  };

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
            automountServiceAccountToken: false,
            enableServiceLinks: false,
            terminationGracePeriodSeconds: 60,
            securityContext: {
              ...RESTRICTED_POD,
              ...{ runAsUser: POSTGRES_UID, runAsGroup: POSTGRES_UID, fsGroup: POSTGRES_UID },
              fsGroupChangePolicy: 'OnRootMismatch',
            },
            initContainers: [{ name: 'set-password', ...container, command: ['sh', '-c', SET_PASSWORD] }],
            containers: [
              {
                name: 'postgres',
                ...container,
                ports: [{ name: 'postgres', containerPort: PORT }],
                readinessProbe: { exec: { command: ['sh', '-c', IS_SERVING] }, periodSeconds: 5, timeoutSeconds: 5 },
              },
            ],
            volumes: [{ name: 'shared-memory', emptyDir: { medium: 'Memory', sizeLimit: size.sharedMemory } }],
          },
        },
        // Unlike a composed claim, one that the StatefulSet makes outlives the XR.
        volumeClaimTemplates: [
          {
            metadata: { name: 'data' },
            spec: {
              accessModes: ['ReadWriteOnce'],
              storageClassName,
              resources: { requests: { storage: size.storage } },
            },
          },
        ],
      },
    },
    // If another XR has the Service's name, starting a database would only hide that.
    { dependsOn: [credentials, service] },
  );

  const host = str`${service.name}.${namespace}.svc`;
  const env = { PGHOST: host, PGPORT: String(PORT), PGUSER: spec.database, PGDATABASE: spec.database };
  const prober = composeProber(composition, destination, server, { image, secretName, script: LOG_IN, env });

  const status = {
    host,
    port: PORT,
    database: spec.database,
    username: spec.database,
    secretName,
    target: destination.name,
  };
  return { status, resources: { credentials, service, server, prober } };
}
