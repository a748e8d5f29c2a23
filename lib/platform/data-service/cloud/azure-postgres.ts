import type { Construct } from 'constructs';
import { z } from 'zod';
import { FlexibleServer } from '../../../../imports/kinds/dbforpostgresql.azure.m.upbound.io/v1beta1/FlexibleServer';
import { FlexibleServerDatabase } from '../../../../imports/kinds/dbforpostgresql.azure.m.upbound.io/v1beta1/FlexibleServerDatabase';
import { FlexibleServerFirewallRule } from '../../../../imports/kinds/dbforpostgresql.azure.m.upbound.io/v1beta1/FlexibleServerFirewallRule';
import { gt, length, keyedList, match, when, withRules } from '../../../core';
import type { Composed } from '../../composed';
import type { NoFields } from '../engine';
import { type AzureResources, composeResourceGroup } from './azure-resource-group';
import { CloudBacking, type CloudBackingProps, type CloudService } from './cloud-backing';
import { assertNoDowngrade, assertNotLower, refusingDecreases } from './limits';
import { chosenPassword } from './password';
import { azureSettings, postgresSettings, postgresValues, setting } from './settings';

const firewallRule = withRules(
  z.object({
    name: z
      .string()
      .max(128)
      .regex(/^[\w-]+$/),
    startIpAddress: z.ipv4(),
    endIpAddress: z.ipv4(),
  }),
  { rule: "self.startIpAddress != '0.0.0.0'", message: 'a rule from 0.0.0.0 admits every Azure tenant' },
);

const azurePostgresSettings = withRules(
  z.object({
    ...azureSettings,
    ...postgresSettings(7),
    network: z.object({ delegatedSubnetId: setting(), privateDnsZoneId: setting() }).optional(),
    firewallRules: keyedList(z.array(firewallRule).max(256), 'name')
      .optional()
      .describe('With any, the server has a public address.'),
  }),
  {
    rule: '!has(self.network) || !has(self.firewallRules) || size(self.firewallRules) == 0',
    message: 'a server in a network has no firewall, so give network or firewallRules',
  },
);

export interface AzurePostgresSize {
  readonly skuName: string;
  readonly storageMb: number;
  /** Whether the server has a standby in another zone. */
  readonly highAvailability: boolean;
}

export interface AzurePostgresResources extends AzureResources {
  readonly server: Composed<typeof FlexibleServer>;
  readonly database: Composed<typeof FlexibleServerDatabase>;
}

/** The sizes that Azure has, each with the tier that is included in its price. The CRD enforces neither. */
const STORAGE_TIERS: Readonly<Record<number, string>> = {
  32768: 'P4',
  65536: 'P6',
  131072: 'P10',
  262144: 'P15',
  524288: 'P20',
  1048576: 'P30',
  2097152: 'P40',
  4193280: 'P50',
  4194304: 'P50',
  8388608: 'P60',
  16777216: 'P70',
  33553408: 'P80',
};

function checkSize({ skuName, storageMb, highAvailability }: AzurePostgresSize): string | undefined {
  if (!/^(B|GP|MO)_/.test(skuName)) return `the skuName "${skuName}" has no tier. Start it with B_, GP_ or MO_.`;
  if (!STORAGE_TIERS[storageMb])
    return `storageMb is ${storageMb}. Use one of: ${Object.keys(STORAGE_TIERS).join(', ')}.`;
  if (highAvailability && skuName.startsWith('B_'))
    return 'a burstable server has no standby. Use a GP_ or MO_ skuName.';
  return undefined;
}

const service: CloudService<'postgres', typeof azurePostgresSettings, AzurePostgresSize, AzurePostgresResources> = {
  engine: 'postgres',
  name: 'azure',
  settings: azurePostgresSettings,
  checkSize,
  sizes: {
    small: { skuName: 'B_Standard_B1ms', storageMb: 32768, highAvailability: false },
    medium: { skuName: 'GP_Standard_D2ds_v5', storageMb: 65536, highAvailability: true },
    large: { skuName: 'GP_Standard_D4ds_v5', storageMb: 131072, highAvailability: true },
  },
  ...refusingDecreases('storageMb'),
  compose(context) {
    const { composition, spec, values, providerConfigRef, retain } = context;
    const { resourceGroup, resourceGroupName } = composeResourceGroup(context);
    const password = chosenPassword(context);
    const { username, backupDays } = postgresValues(values);

    const server = composition.resource(
      'flexible-server',
      FlexibleServer,
      {
        metadata: { name: context.cloudName(63) },
        spec: {
          providerConfigRef,
          // Azure chooses the zones, and swaps them in a failover. The provider ignores what is named only here.
          initProvider: { zone: '', highAvailability: when(values.highAvailability, { standbyAvailabilityZone: '' }) },
          forProvider: {
            location: values.location,
            resourceGroupName,
            tags: values.tags,
            version: spec.version,
            skuName: values.skuName,
            storageMb: values.storageMb,
            storageTier: match(values.storageMb, STORAGE_TIERS),
            highAvailability: when(values.highAvailability, { mode: 'ZoneRedundant' }),
            backupRetentionDays: backupDays,
            administratorLogin: username,
            administratorPasswordSecretRef: password.secretRef,
            publicNetworkAccessEnabled: gt(length(values.firewallRules), 0),
            delegatedSubnetId: values.network.delegatedSubnetId,
            privateDnsZoneId: values.network.privateDnsZoneId,
          },
        },
      },
      {
        retain,
        externalName: values.externalName,
        dependsOn: [resourceGroup, ...password.sources],
        firstValues: { administratorPasswordSecretRef: password.firstSecretRef },
        lateInitialize: false,
        unpin: ['zone', 'highAvailability.standbyAvailabilityZone'],
      },
    );
    const { atProvider } = server.observed.status;
    assertNoDowngrade(composition, atProvider.version, spec.version);
    assertNotLower(composition, 'storageMb', atProvider.storageMb, values.storageMb);

    const serverId = atProvider.id;
    const database = composition.resource(
      'database',
      FlexibleServerDatabase,
      { spec: { providerConfigRef, forProvider: { serverId, charset: 'UTF8', collation: 'en_US.utf8' } } },
      { retain, externalName: spec.database, dependsOn: [server] },
    );
    // Never retained: a rule that is taken out of the settings must close.
    const rules = composition.forEach(values.firewallRules, { key: (rule) => rule.name }, (each, rule) => {
      const forProvider = { serverId, startIpAddress: rule.startIpAddress, endIpAddress: rule.endIpAddress };
      const options = { externalName: rule.name, dependsOn: [server] };
      each.resource('firewall-rule', FlexibleServerFirewallRule, { spec: { providerConfigRef, forProvider } }, options);
    });

    return {
      host: atProvider.fqdn,
      port: 5432,
      tls: true,
      credentials: password.credentials(username, server),
      servers: [server, database, rules],
      resources: { resourceGroup, server, database },
    };
  },
};

export type AzurePostgresProps<TFields extends z.ZodRawShape = NoFields> = CloudBackingProps<
  'postgres',
  TFields,
  typeof azurePostgresSettings,
  AzurePostgresSize,
  AzurePostgresResources
>;

/** PostgreSQL as a Flexible Server of Azure. */
export class AzurePostgres<TFields extends z.ZodRawShape = NoFields> extends CloudBacking<
  'postgres',
  TFields,
  typeof azurePostgresSettings,
  AzurePostgresSize,
  AzurePostgresResources
> {
  constructor(scope: Construct, id: string, props: AzurePostgresProps<TFields>) {
    super(scope, id, props, service);
  }
}
