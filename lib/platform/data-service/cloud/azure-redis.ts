import type { Construct } from 'constructs';
import { z } from 'zod';
import { ManagedRedis } from '../../../../imports/kinds/cache.azure.m.upbound.io/v1beta1/ManagedRedis';
import { eq, orElse, replace, str, truncate, when } from '../../../core';
import type { Composed } from '../../composed';
import type { NoFields } from '../engine';
import { type AzureResources, composeResourceGroup } from './azure-resource-group';
import { CloudBacking, type CloudBackingProps, type CloudService } from './cloud-backing';
import { assertUnchanged } from './limits';
import { cloudMadePassword } from './password';
import { azureSettings } from './settings';

const azureRedisSettings = z.object({
  ...azureSettings,
  publicAccess: z.boolean().optional().describe('Without it, the server is reached only through a private endpoint.'),
});

export interface AzureRedisSize {
  readonly skuName: string;
  readonly highAvailability: boolean;
}

export interface AzureRedisResources extends AzureResources {
  readonly server: Composed<typeof ManagedRedis>;
}

const service: CloudService<'redis', typeof azureRedisSettings, AzureRedisSize, AzureRedisResources> = {
  engine: 'redis',
  name: 'azure',
  settings: azureRedisSettings,
  sizes: {
    small: { skuName: 'Balanced_B0', highAvailability: false },
    medium: { skuName: 'Balanced_B1', highAvailability: true },
    large: { skuName: 'Balanced_B3', highAvailability: true },
  },
  refuseResize: (from, to) =>
    from.highAvailability === to.highAvailability
      ? undefined
      : 'these sizes differ in high availability, which Azure fixes at creation; create another cache',
  compose(context) {
    const { composition, values, providerConfigRef, retain } = context;
    const { resourceGroup, resourceGroupName } = composeResourceGroup(context);
    // The name and the region's name have 63 characters between them. Any name that fits is kept whole.
    const host = str`${context.cloudName(60)}${replace(values.location, ' ', '')}`;
    const name = when(eq(truncate(host, 63), host), context.cloudName(60), context.cloudName(40));

    const server = composition.resource(
      'managed-redis',
      ManagedRedis,
      {
        metadata: { name },
        spec: {
          providerConfigRef,
          writeConnectionSecretToRef: cloudMadePassword(context, 'Azure'),
          forProvider: {
            location: values.location,
            resourceGroupName,
            tags: values.tags,
            skuName: values.skuName,
            highAvailabilityEnabled: values.highAvailability,
            publicNetworkAccess: when(orElse(values.publicAccess, false), 'Enabled', 'Disabled'),
            defaultDatabase: {
              accessKeysAuthenticationEnabled: true,
              clientProtocol: 'Encrypted',
              // One endpoint, so that a client need not know of shards.
              clusteringPolicy: 'EnterpriseCluster',
            },
          },
        },
      },
      { retain, externalName: values.externalName, dependsOn: [resourceGroup] },
    );
    const { atProvider } = server.observed.status;
    assertUnchanged(composition, 'high availability', atProvider.highAvailabilityEnabled, values.highAvailability);

    const password = server.connectionDetail('attribute.default_database.0.primary_access_key');
    return {
      host: atProvider.hostname,
      port: atProvider.defaultDatabase.port,
      tls: true,
      credentials: context.credentials({ username: 'default', password }),
      servers: [server],
      resources: { resourceGroup, server },
    };
  },
};

export type AzureRedisProps<TFields extends z.ZodRawShape = NoFields> = CloudBackingProps<
  'redis',
  TFields,
  typeof azureRedisSettings,
  AzureRedisSize,
  AzureRedisResources
>;

/** Redis as Azure Managed Redis. */
export class AzureRedis<TFields extends z.ZodRawShape = NoFields> extends CloudBacking<
  'redis',
  TFields,
  typeof azureRedisSettings,
  AzureRedisSize,
  AzureRedisResources
> {
  constructor(scope: Construct, id: string, props: AzureRedisProps<TFields>) {
    super(scope, id, props, service);
  }
}
