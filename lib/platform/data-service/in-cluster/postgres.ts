import type { Construct } from 'constructs';
import type { z } from 'zod';
import { eq, match, str, when } from '../../../core';
import { RESTRICTED_CONTAINER } from '../../pods';
import { Backing } from '../backing';
import type { BackingContext, BackingProps } from '../backing-contract';
import { IN_CLUSTER } from '../data-service-api';
import type { NoFields } from '../engine';
import { type SizeChanges, sizeTable, type SizeTable } from '../sizes';
import { IS_SERVING, SET_PASSWORD } from './postgres-scripts';
import { composeServer, type InClusterResources } from './server';

export interface InClusterPostgresSize {
  readonly cpu: string;
  readonly memory: string;
  readonly storage: string;
  /** The size of /dev/shm, which parallel queries need. It counts towards `memory`. */
  readonly sharedMemory: string;
}

const SIZES: SizeTable<InClusterPostgresSize> = {
  small: { cpu: '250m', memory: '512Mi', storage: '5Gi', sharedMemory: '128Mi' },
  medium: { cpu: '1', memory: '2Gi', storage: '20Gi', sharedMemory: '512Mi' },
  large: { cpu: '2', memory: '8Gi', storage: '100Gi', sharedMemory: '2Gi' },
};

type InClusterPostgresProps<TFields extends z.ZodRawShape> = BackingProps<'postgres', TFields, InClusterResources>;

export interface InClusterPostgresOptions<TFields extends z.ZodRawShape = NoFields> extends Pick<
  InClusterPostgresProps<TFields>,
  'extend'
> {
  /** @default - small: 250m, 512Mi and 5Gi; medium: 1, 2Gi and 20Gi; large: 2, 8Gi and 100Gi */
  readonly sizes?: SizeChanges<InClusterPostgresSize>;

  /** @default - the cluster's default */
  readonly storageClassName?: string;

  /**
   * The repository of the official image, or of a mirror. Its tags look like `17-bookworm`.
   *
   * @default 'docker.io/library/postgres'
   */
  readonly imageRepository?: string;
}

/** PostgreSQL in a StatefulSet. */
export class InClusterPostgres extends Backing<'postgres', NoFields, InClusterResources> {
  constructor(scope: Construct, id: string, props: InClusterPostgresProps<NoFields> & InClusterPostgresOptions) {
    super(scope, id, props, { engine: 'postgres', name: IN_CLUSTER });
    const sizes = sizeTable(SIZES, props.sizes);
    this.offer({
      refuse: {
        version: () => 'a new major version cannot start on the old files; create another database and copy the data',
      },
      compose: (context) => compose(context, sizes, props),
    });
  }
}

function compose(
  context: BackingContext<'postgres'>,
  sizes: SizeTable<InClusterPostgresSize>,
  { storageClassName, imageRepository = 'docker.io/library/postgres' }: InClusterPostgresOptions,
) {
  const { spec } = context;
  const size = match(spec.size, sizes);
  const credentials = context.credentials({ username: spec.database, rotates: true });
  // A new Debian release sorts text differently, which corrupts indexes, so the tag names one.
  const image = str`${imageRepository}:${spec.version}-bookworm`;
  // From 18 the image wants its volume one level up. Either refuses to start, or loses data, on the other's path.
  const mountPath = when(eq(spec.version, '18'), '/var/lib/postgresql', '/var/lib/postgresql/data');

  const container = {
    image,
    env: [
      { name: 'POSTGRES_USER', value: spec.database },
      { name: 'POSTGRES_DB', value: spec.database },
      { name: 'POSTGRES_PASSWORD', valueFrom: { secretKeyRef: { name: credentials.secretName, key: 'password' } } },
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

  const server = composeServer(context, {
    port: { name: 'postgres', number: 5432 },
    credentials,
    storage: size.storage,
    storageClassName,
    pod: {
      initContainers: [{ name: 'set-password', ...container, command: ['sh', '-c', SET_PASSWORD] }],
      containers: [
        {
          name: 'postgres',
          ...container,
          ports: [{ name: 'postgres', containerPort: 5432 }],
          readinessProbe: { exec: { command: ['sh', '-c', IS_SERVING] }, periodSeconds: 5, timeoutSeconds: 5 },
        },
      ],
      volumes: [{ name: 'shared-memory', emptyDir: { medium: 'Memory', sizeLimit: size.sharedMemory } }],
    },
  });
  return { ...server, proberImage: image };
}
