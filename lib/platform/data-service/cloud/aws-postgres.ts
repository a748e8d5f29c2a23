import type { Construct } from 'constructs';
import { z } from 'zod';
import { Instance } from '../../../../imports/kinds/rds.aws.m.upbound.io/v1beta1/Instance';
import { and, type Expr, first, gte, isPresent, not, orElse, split, str, when } from '../../../core';
import type { Composed } from '../../composed';
import type { NoFields } from '../engine';
import { CloudBacking, type CloudBackingProps, type CloudService } from './cloud-backing';
import { assertNoDowngrade, assertNotLower, refusingDecreases } from './limits';
import { chosenPassword } from './password';
import { awsSettings, postgresSettings, postgresValues } from './settings';

const awsPostgresSettings = z.object({ ...awsSettings, ...postgresSettings(0) });

export interface AwsPostgresSize {
  readonly instanceClass: string;
  readonly storageGb: number;
  /** Whether the server has a standby in another zone. */
  readonly highAvailability: boolean;
}

export interface AwsPostgresResources {
  readonly server: Composed<typeof Instance>;
}

const service: CloudService<'postgres', typeof awsPostgresSettings, AwsPostgresSize, AwsPostgresResources> = {
  engine: 'postgres',
  name: 'aws',
  settings: awsPostgresSettings,
  sizes: {
    small: { instanceClass: 'db.t4g.small', storageGb: 32, highAvailability: false },
    medium: { instanceClass: 'db.m7g.large', storageGb: 64, highAvailability: true },
    large: { instanceClass: 'db.m7g.xlarge', storageGb: 128, highAvailability: true },
  },
  ...refusingDecreases('storageGb'),
  compose(context) {
    const { composition, spec, values, providerConfigRef, retain } = context;
    const password = chosenPassword(context);
    const { username, backupDays } = postgresValues(values);
    // The provider pins what is left out. It ignores an empty name, so an adopted server keeps its own groups.
    const exposedName = values.externalName as Expr<string | undefined> | undefined;
    const isAdopted = exposedName === undefined ? false : isPresent(exposedName);
    const group = (name: Expr<string>) => when(isAdopted, '', name);
    // From this size RDS stripes the storage, and refuses the lower speed that it had before.
    const isStriped = and(gte(values.storageGb, 400), not(isAdopted));

    const server = composition.resource(
      'rds-instance',
      Instance,
      {
        spec: {
          providerConfigRef,
          // An instance is known by an id of AWS's. Its name counts only at creation, so an adopted one keeps its own.
          initProvider: { identifier: context.cloudName(63) },
          forProvider: {
            region: values.region,
            tags: values.tags,
            engine: 'postgres',
            engineVersion: spec.version,
            parameterGroupName: group(str`default.postgres${spec.version}`),
            optionGroupName: group(str`default:postgres-${spec.version}`),
            dbName: spec.database,
            instanceClass: values.instanceClass,
            multiAz: values.highAvailability,
            allocatedStorage: values.storageGb,
            storageType: 'gp3',
            iops: when(isStriped, 12000),
            storageThroughput: when(isStriped, 500),
            storageEncrypted: true,
            username,
            passwordSecretRef: password.secretRef,
            dbSubnetGroupName: values.subnetGroupName,
            vpcSecurityGroupIds: values.securityGroupIds,
            publiclyAccessible: false,
            backupRetentionPeriod: backupDays,
            allowMajorVersionUpgrade: true,
            // Otherwise an edit waits for the maintenance window, and the XR would be green before it is true.
            applyImmediately: true,
            deletionProtection: retain,
            // Deletion fails unless there is a name for the snapshot that no other has had.
            finalSnapshotIdentifier: str`final-${composition.xr.metadata.uid}`,
          },
        },
      },
      {
        retain,
        externalName: values.externalName,
        dependsOn: password.sources,
        firstValues: { passwordSecretRef: password.firstSecretRef },
      },
    );
    const { atProvider } = server.observed.status;
    assertNoDowngrade(composition, atProvider.engineVersion, spec.version, (version) =>
      orElse(first(split(version, '.')), '0'),
    );
    assertNotLower(composition, 'storageGb', atProvider.allocatedStorage, values.storageGb);

    return {
      host: atProvider.address,
      port: atProvider.port,
      tls: true,
      credentials: password.credentials(username, server),
      servers: [server],
      resources: { server },
    };
  },
};

export type AwsPostgresProps<TFields extends z.ZodRawShape = NoFields> = CloudBackingProps<
  'postgres',
  TFields,
  typeof awsPostgresSettings,
  AwsPostgresSize,
  AwsPostgresResources
>;

/** PostgreSQL as an instance of Amazon RDS. */
export class AwsPostgres<TFields extends z.ZodRawShape = NoFields> extends CloudBacking<
  'postgres',
  TFields,
  typeof awsPostgresSettings,
  AwsPostgresSize,
  AwsPostgresResources
> {
  constructor(scope: Construct, id: string, props: AwsPostgresProps<TFields>) {
    super(scope, id, props, service);
  }
}
