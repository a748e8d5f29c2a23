import type { Construct } from 'constructs';
import type { z } from 'zod';
import { match } from '../../../core';
import { RESTRICTED_CONTAINER } from '../../pods';
import { Backing } from '../backing';
import type { BackingContext, BackingProps } from '../backing-contract';
import { IN_CLUSTER } from '../data-service-api';
import { ENGINES, type NoFields } from '../engine';
import { type SizeChanges, sizeTable, type SizeTable } from '../sizes';
import { IS_SERVING, START_REDIS } from './redis-scripts';
import { composeServer, type InClusterResources } from './server';

export interface InClusterRedisSize {
  readonly cpu: string;
  /** The container's limit. Half of it is for data. */
  readonly memory: string;
  readonly storage: string;
}

const SIZES: SizeTable<InClusterRedisSize> = {
  small: { cpu: '100m', memory: '256Mi', storage: '1Gi' },
  medium: { cpu: '500m', memory: '2Gi', storage: '4Gi' },
  large: { cpu: '1', memory: '8Gi', storage: '16Gi' },
};

type InClusterRedisProps<TFields extends z.ZodRawShape> = BackingProps<'redis', TFields, InClusterResources>;

export interface InClusterRedisOptions<TFields extends z.ZodRawShape = NoFields> extends Pick<
  InClusterRedisProps<TFields>,
  'extend'
> {
  /** @default - small: 100m, 256Mi and 1Gi; medium: 500m, 2Gi and 4Gi; large: 1, 8Gi and 16Gi */
  readonly sizes?: SizeChanges<InClusterRedisSize>;

  /** @default - the cluster's default */
  readonly storageClassName?: string;

  /** @default 'docker.io/library/redis:8.2-bookworm' */
  readonly image?: string;

  /**
   * Which keys the server evicts when its memory is full. With `noeviction` it refuses writes instead.
   *
   * @default 'allkeys-lru'
   */
  readonly evictionPolicy?: 'noeviction' | 'volatile-ttl' | `${'allkeys' | 'volatile'}-${'lru' | 'lfu' | 'random'}`;
}

const PORT = 6379;

/** Redis in a StatefulSet. */
export class InClusterRedis extends Backing<'redis', NoFields, InClusterResources> {
  constructor(scope: Construct, id: string, props: InClusterRedisProps<NoFields> & InClusterRedisOptions) {
    super(scope, id, props, { engine: 'redis', name: IN_CLUSTER });
    const sizes = sizeTable(SIZES, props.sizes);
    this.offer({ compose: (context) => compose(context, sizes, props) });
  }
}

function compose(
  context: BackingContext<'redis'>,
  sizes: SizeTable<InClusterRedisSize>,
  { storageClassName, image = ENGINES.redis.clientImage, evictionPolicy = 'allkeys-lru' }: InClusterRedisOptions,
) {
  const size = match(context.spec.size, sizes);
  const credentials = context.credentials({ username: 'default', rotates: true });
  const password = { secretKeyRef: { name: credentials.secretName, key: 'password' } };

  const server = composeServer(context, {
    port: { name: 'redis', number: PORT },
    credentials,
    storage: size.storage,
    storageClassName,
    pod: {
      containers: [
        {
          name: 'redis',
          image,
          command: ['sh', '-c', START_REDIS, 'redis'],
          workingDir: '/data',
          env: [
            { name: 'REDIS_PASSWORD', valueFrom: password },
            { name: 'REDIS_PORT', value: String(PORT) },
            { name: 'EVICTION_POLICY', value: evictionPolicy },
            { name: 'MEMORY_LIMIT', valueFrom: { resourceFieldRef: { resource: 'limits.memory', divisor: '1' } } },
            { name: 'POD_IP', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } },
          ],
          ports: [{ name: 'redis', containerPort: PORT }],
          readinessProbe: { exec: { command: ['sh', '-c', IS_SERVING] }, periodSeconds: 5, timeoutSeconds: 5 },
          resources: { requests: { cpu: size.cpu, memory: size.memory }, limits: { memory: size.memory } },
          securityContext: { ...RESTRICTED_CONTAINER, readOnlyRootFilesystem: true },
          volumeMounts: [{ name: 'data', mountPath: '/data' }],
        },
      ],
    },
  });
  return { ...server, proberImage: image };
}
