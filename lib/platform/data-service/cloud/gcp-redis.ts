import type { Construct } from 'constructs';
import { z } from 'zod';
import { Instance } from '../../../../imports/kinds/redis.gcp.m.upbound.io/v1beta1/Instance';
import { join, map, optional, when } from '../../../core';
import type { Composed } from '../../composed';
import type { NoFields } from '../engine';
import { CloudBacking, type CloudBackingProps, type CloudService } from './cloud-backing';
import { assertUnchanged } from './limits';
import { cloudMadePassword } from './password';
import { gcpSettings } from './settings';

const gcpRedisSettings = z.object(gcpSettings);

export interface GcpRedisSize {
  readonly memoryGb: number;
  /** Whether the server has a replica in another zone. */
  readonly highAvailability: boolean;
}

export interface GcpRedisResources {
  readonly server: Composed<typeof Instance>;
}

const service: CloudService<'redis', typeof gcpRedisSettings, GcpRedisSize, GcpRedisResources> = {
  engine: 'redis',
  name: 'gcp',
  settings: gcpRedisSettings,
  sizes: {
    small: { memoryGb: 1, highAvailability: false },
    medium: { memoryGb: 2, highAvailability: true },
    large: { memoryGb: 5, highAvailability: true },
  },
  refuseResize: (from, to) =>
    from.highAvailability === to.highAvailability
      ? undefined
      : 'these sizes differ in tier, which Memorystore fixes at creation; create another cache',
  compose(context) {
    const { composition, values, providerConfigRef, retain } = context;
    const tier = when(values.highAvailability, 'STANDARD_HA', 'BASIC');

    const server = composition.resource(
      'memorystore',
      Instance,
      {
        metadata: { name: context.cloudName(40) },
        spec: {
          providerConfigRef,
          writeConnectionSecretToRef: cloudMadePassword(context, 'Memorystore'),
          forProvider: {
            region: values.region,
            labels: values.tags,
            redisVersion: 'REDIS_7_2',
            tier,
            memorySizeGb: values.memoryGb,
            authorizedNetwork: values.network,
            connectMode: 'DIRECT_PEERING',
            authEnabled: true,
            transitEncryptionMode: 'SERVER_AUTHENTICATION',
            deletionProtection: retain,
          },
        },
      },
      // Google moves that version on by itself.
      { retain, externalName: values.externalName, lateInitialize: false, unpin: ['maintenanceVersion'] },
    );
    const { atProvider } = server.observed.status;
    assertUnchanged<string>(composition, 'tier', atProvider.tier, tier);

    return {
      host: atProvider.host,
      port: atProvider.port,
      tls: true,
      // There are two while one is being replaced.
      caCertificate: join(
        map(optional(atProvider.serverCaCerts), (one) => one.cert),
        '\n',
      ),
      credentials: context.credentials({
        username: 'default',
        password: server.connectionDetail('attribute.auth_string'),
      }),
      servers: [server],
      resources: { server },
    };
  },
};

export type GcpRedisProps<TFields extends z.ZodRawShape = NoFields> = CloudBackingProps<
  'redis',
  TFields,
  typeof gcpRedisSettings,
  GcpRedisSize,
  GcpRedisResources
>;

/** Redis as an instance of Memorystore. */
export class GcpRedis<TFields extends z.ZodRawShape = NoFields> extends CloudBacking<
  'redis',
  TFields,
  typeof gcpRedisSettings,
  GcpRedisSize,
  GcpRedisResources
> {
  constructor(scope: Construct, id: string, props: GcpRedisProps<TFields>) {
    super(scope, id, props, service);
  }
}
