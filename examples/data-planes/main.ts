import { App, Chart } from 'cdk8s';
import {
  AwsPostgres,
  AwsProviders,
  CloudNativePg,
  ControlPlane,
  DataServiceXrd,
  GcpPostgres,
  GcpProviders,
} from 'cdk8s-crossplane';
import { z } from 'zod';

const group = 'platform.example.org';
const fields = {
  backupDays: z.int().min(7).max(35).optional().describe('How long backups are kept, where there are any.'),
};

/** Three clusters with one API. Each has its own backings, and the XR `orders` is the same on all. */
export function dataPlanes(app = new App()): App {
  const dataPlane = (name: string, inCluster?: false) => {
    const plane = new ControlPlane(app, name);
    const platform = new Chart(plane, 'platform');
    const apps = new Chart(plane, 'apps', { namespace: 'shop' });
    const xrd = new DataServiceXrd(platform, 'data-service', { group, fields, inCluster });
    xrd.instance(apps, 'orders', { spec: { database: 'orders', backupDays: 30 } });
    return { platform, apps, xrd };
  };

  // With two backings, a developer can choose the one that is not the default.
  const development = dataPlane('development');
  const cnpg = new CloudNativePg(development.platform, 'cnpg', { xrd: development.xrd, retain: false });
  development.xrd.instance(development.apps, 'failover-drill', {
    spec: { size: 'medium' },
    composition: cnpg.composition,
  });

  const europe = dataPlane('europe', false);
  new AwsPostgres(europe.platform, 'rds', {
    xrd: europe.xrd,
    providerConfig: new AwsProviders(europe.platform, 'aws'),
    settings: {
      namePrefix: 'europe',
      region: 'eu-west-1',
      subnetGroupName: 'private',
      securityGroupIds: ['sg-0a1b2c3d'],
    },
    expose: (spec) => ({ backupRetentionDays: spec.backupDays }),
  });

  const america = dataPlane('america', false);
  new GcpPostgres(america.platform, 'cloud-sql', {
    xrd: america.xrd,
    providerConfig: new GcpProviders(america.platform, 'gcp', { projectId: 'example-america' }),
    settings: { namePrefix: 'america', region: 'us-east1', network: 'projects/example-america/global/networks/main' },
    sizes: { small: { highAvailability: true } },
    expose: (spec) => ({ backupRetentionDays: spec.backupDays }),
  });
  return app;
}

if (require.main === module) dataPlanes().synth();
