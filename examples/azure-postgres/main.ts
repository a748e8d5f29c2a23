import { App, Chart } from 'cdk8s';
import { AzureProviders, Composition, eq, immutable, match, str, when, withRules, Xrd } from 'cdk8s-crossplane';
import { z } from 'zod';
import { ResourceGroup } from '../../imports/kinds/azure.m.upbound.io/v1beta1/ResourceGroup';
import { FlexibleServer } from '../../imports/kinds/dbforpostgresql.azure.m.upbound.io/v1beta1/FlexibleServer';

/** A team's own API of three fields. The region, the version and the backups are the platform's. */
export function azurePostgres(app = new App()): App {
  const platform = new Chart(app, 'platform');
  new AzureProviders(platform, 'azure', { credentials: { secretName: 'azure-credentials' } });

  const database = new Xrd(platform, 'postgres-database', {
    group: 'platform.example.org',
    kind: 'PostgresDatabase',
    spec: z.object({
      environment: immutable(z.enum(['development', 'staging', 'production'])),
      size: withRules(z.enum(['small', 'medium', 'large']), {
        rule: "self == oldSelf || oldSelf == 'small' || self == 'large'",
        message: "a server's storage cannot shrink",
      }).default('small'),
      highAvailability: z.boolean().default(false),
    }),
    status: z.object({ host: z.string(), username: z.string(), secretName: z.string() }),
    rules: [{ rule: "!self.highAvailability || self.size != 'small'", message: 'a small server has no standby' }],
  });

  const azure = new Composition(platform, 'postgres-database-azure', { xrd: database });
  const { spec, metadata } = azure.xr;
  const location = 'westeurope';
  const tags = { environment: spec.environment };
  const isProduction = eq(spec.environment, 'production');
  const size = match(spec.size, {
    small: { skuName: 'B_Standard_B1ms', storageMb: 32768, storageTier: 'P4' },
    medium: { skuName: 'GP_Standard_D2s_v3', storageMb: 131072, storageTier: 'P10' },
    large: { skuName: 'GP_Standard_D4s_v3', storageMb: 262144, storageTier: 'P15' },
  });
  const [username, secretName] = ['dbadmin', str`${metadata.name}-admin`];

  // Neither is given a name, so each gets one that differs between namespaces, as Azure needs.
  const group = azure.resource(
    'group',
    ResourceGroup,
    { spec: { forProvider: { location, tags } } },
    { retain: isProduction },
  );
  const server = azure.resource(
    'server',
    FlexibleServer,
    {
      spec: {
        // Azure chooses the zones, and swaps them in a failover. The provider ignores what is named only here.
        initProvider: { zone: '', highAvailability: when(spec.highAvailability, { standbyAvailabilityZone: '' }) },
        forProvider: {
          location,
          tags,
          resourceGroupNameSelector: { matchControllerRef: true },
          version: '17',
          skuName: size.skuName,
          storageMb: size.storageMb,
          storageTier: size.storageTier,
          highAvailability: when(spec.highAvailability, { mode: 'ZoneRedundant' }),
          backupRetentionDays: when(isProduction, 35, 7),
          publicNetworkAccessEnabled: false,
          administratorLogin: username,
          autoGeneratePassword: true,
          administratorPasswordSecretRef: { name: secretName, key: 'password' },
        },
      },
    },
    { dependsOn: [group], retain: isProduction, lateInitialize: false, unpin: ['zone'] },
  );
  azure.status({ host: server.observed.status.atProvider.fqdn, username, secretName });

  database.instance(new Chart(app, 'apps', { namespace: 'shop' }), 'orders', {
    spec: { environment: 'production', size: 'medium', highAvailability: true },
  });
  return app;
}

if (require.main === module) azurePostgres().synth();
