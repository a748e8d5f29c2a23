import type { Construct } from 'constructs';
import { z } from 'zod';
import { ReplicationGroup } from '../../../../imports/kinds/elasticache.aws.m.upbound.io/v1beta1/ReplicationGroup';
import { gt, orElse, str } from '../../../core';
import type { Composed } from '../../composed';
import type { NoFields } from '../engine';
import { CloudBacking, type CloudBackingProps, type CloudService } from './cloud-backing';
import { chosenPassword } from './password';
import { awsSettings } from './settings';

const awsRedisSettings = z.object({
  ...awsSettings,
  backupRetentionDays: z.int().min(0).max(35).optional().describe('Without it, 1.'),
});

export interface AwsRedisSize {
  readonly nodeType: string;
  /** The number of nodes. With more than one, a replica in another zone takes over if the primary fails. */
  readonly nodes: number;
}

export interface AwsRedisResources {
  readonly server: Composed<typeof ReplicationGroup>;
}

const PORT = 6379;

const service: CloudService<'redis', typeof awsRedisSettings, AwsRedisSize, AwsRedisResources> = {
  engine: 'redis',
  name: 'aws',
  settings: awsRedisSettings,
  sizes: {
    small: { nodeType: 'cache.t4g.micro', nodes: 1 },
    medium: { nodeType: 'cache.t4g.small', nodes: 2 },
    large: { nodeType: 'cache.t4g.medium', nodes: 2 },
  },
  compose(context) {
    const { composition, values, providerConfigRef, retain } = context;
    const { name, namespace } = composition.xr.metadata;
    const password = chosenPassword(context);
    const hasReplica = gt(values.nodes, 1);

    const server = composition.resource(
      'replication-group',
      ReplicationGroup,
      {
        metadata: { name: context.cloudName(40) },
        spec: {
          providerConfigRef,
          forProvider: {
            region: values.region,
            tags: values.tags,
            description: str`${namespace}/${name}`,
            engine: 'redis',
            engineVersion: '7.1',
            port: PORT,
            nodeType: values.nodeType,
            numCacheClusters: values.nodes,
            automaticFailoverEnabled: hasReplica,
            multiAzEnabled: hasReplica,
            subnetGroupName: values.subnetGroupName,
            securityGroupIds: values.securityGroupIds,
            // The provider types one as a string and the other as a boolean.
            atRestEncryptionEnabled: 'true',
            transitEncryptionEnabled: true,
            authTokenSecretRef: password.secretRef,
            authTokenUpdateStrategy: 'ROTATE',
            snapshotRetentionLimit: orElse(values.backupRetentionDays, 1),
            applyImmediately: true,
          },
        },
      },
      {
        retain,
        externalName: values.externalName,
        dependsOn: password.sources,
        firstValues: { authTokenSecretRef: password.firstSecretRef },
        // Both follow from the number of nodes, and would fight a new one.
        lateInitialize: false,
        unpin: ['replicasPerNodeGroup', 'nodeGroupConfiguration'],
      },
    );

    return {
      host: server.observed.status.atProvider.primaryEndpointAddress,
      port: PORT,
      tls: true,
      credentials: password.credentials('default', server),
      servers: [server],
      resources: { server },
    };
  },
};

export type AwsRedisProps<TFields extends z.ZodRawShape = NoFields> = CloudBackingProps<
  'redis',
  TFields,
  typeof awsRedisSettings,
  AwsRedisSize,
  AwsRedisResources
>;

/** Redis as a replication group of Amazon ElastiCache. */
export class AwsRedis<TFields extends z.ZodRawShape = NoFields> extends CloudBacking<
  'redis',
  TFields,
  typeof awsRedisSettings,
  AwsRedisSize,
  AwsRedisResources
> {
  constructor(scope: Construct, id: string, props: AwsRedisProps<TFields>) {
    super(scope, id, props, service);
  }
}
