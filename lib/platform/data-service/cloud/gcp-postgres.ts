import type { Construct } from 'constructs';
import { z } from 'zod';
import { Database } from '../../../../imports/kinds/sql.gcp.m.upbound.io/v1beta1/Database';
import { DatabaseInstance } from '../../../../imports/kinds/sql.gcp.m.upbound.io/v1beta1/DatabaseInstance';
import { User } from '../../../../imports/kinds/sql.gcp.m.upbound.io/v1beta1/User';
import { min, str, subtract, trimPrefix, when } from '../../../core';
import type { Composed } from '../../composed';
import type { NoFields } from '../engine';
import { CloudBacking, type CloudBackingProps, type CloudService } from './cloud-backing';
import { assertNoDowngrade, assertNotLower, refusingDecreases } from './limits';
import { chosenPassword } from './password';
import { gcpSettings, postgresSettings, postgresValues } from './settings';

// Cloud SQL wants more backups than days of logs, of which it keeps at least one.
const gcpPostgresSettings = z.object({ ...gcpSettings, ...postgresSettings(2) });

export interface GcpPostgresSize {
  readonly tier: string;
  readonly storageGb: number;
  /** Whether the server has a standby in another zone. */
  readonly highAvailability: boolean;
}

export interface GcpPostgresResources {
  readonly server: Composed<typeof DatabaseInstance>;
  readonly database: Composed<typeof Database>;
  readonly user: Composed<typeof User>;
}

const service: CloudService<'postgres', typeof gcpPostgresSettings, GcpPostgresSize, GcpPostgresResources> = {
  engine: 'postgres',
  name: 'gcp',
  settings: gcpPostgresSettings,
  sizes: {
    small: { tier: 'db-custom-1-3840', storageGb: 32, highAvailability: false },
    medium: { tier: 'db-custom-2-7680', storageGb: 64, highAvailability: true },
    large: { tier: 'db-custom-4-15360', storageGb: 128, highAvailability: true },
  },
  ...refusingDecreases('storageGb'),
  compose(context) {
    const { composition, spec, values, providerConfigRef, retain } = context;
    const password = chosenPassword(context);
    const { username, backupDays } = postgresValues(values);

    const server = composition.resource(
      'sql-instance',
      DatabaseInstance,
      {
        metadata: { name: context.cloudName(63) },
        spec: {
          providerConfigRef,
          forProvider: {
            region: values.region,
            databaseVersion: str`POSTGRES_${spec.version}`,
            // This stops only the provider. The one in the settings is the cloud's.
            deletionProtection: retain,
            settings: {
              deletionProtectionEnabled: retain,
              // From version 16 the default is another edition, which has no custom tiers.
              edition: 'ENTERPRISE',
              tier: values.tier,
              availabilityType: when(values.highAvailability, 'REGIONAL', 'ZONAL'),
              // A disk that had grown by itself would be asked to shrink.
              diskSize: values.storageGb,
              diskAutoresize: false,
              ipConfiguration: { ipv4Enabled: false, privateNetwork: values.network, sslMode: 'ENCRYPTED_ONLY' },
              backupConfiguration: {
                enabled: true,
                pointInTimeRecoveryEnabled: true,
                transactionLogRetentionDays: min(subtract(backupDays, 1), 7),
                backupRetentionSettings: { retainedBackups: backupDays },
              },
              userLabels: values.tags,
            },
          },
        },
      },
      { retain, externalName: values.externalName },
    );
    const { atProvider } = server.observed.status;
    assertNoDowngrade(composition, atProvider.databaseVersion, spec.version, (name) => trimPrefix(name, 'POSTGRES_'));
    assertNotLower(composition, 'storageGb', atProvider.settings.diskSize, values.storageGb);

    // These go with the instance. Deleting them by themselves hangs while the user owns anything.
    const instanceRef = { name: server.name };
    const database = composition.resource(
      'database',
      Database,
      { spec: { providerConfigRef, forProvider: { instanceRef } } },
      { retain: true, externalName: spec.database, dependsOn: [server] },
    );
    const user = composition.resource(
      'user',
      User,
      { spec: { providerConfigRef, forProvider: { instanceRef, passwordSecretRef: password.secretRef } } },
      {
        retain: true,
        externalName: username,
        dependsOn: [server, ...password.sources],
        firstValues: { passwordSecretRef: password.firstSecretRef },
      },
    );

    return {
      host: atProvider.privateIpAddress,
      port: 5432,
      tls: true,
      credentials: password.credentials(username, user),
      servers: [server, database, user],
      resources: { server, database, user },
    };
  },
};

export type GcpPostgresProps<TFields extends z.ZodRawShape = NoFields> = CloudBackingProps<
  'postgres',
  TFields,
  typeof gcpPostgresSettings,
  GcpPostgresSize,
  GcpPostgresResources
>;

/** PostgreSQL as an instance of Cloud SQL. The network needs private services access. */
export class GcpPostgres<TFields extends z.ZodRawShape = NoFields> extends CloudBacking<
  'postgres',
  TFields,
  typeof gcpPostgresSettings,
  GcpPostgresSize,
  GcpPostgresResources
> {
  constructor(scope: Construct, id: string, props: GcpPostgresProps<TFields>) {
    super(scope, id, props, service);
  }
}
