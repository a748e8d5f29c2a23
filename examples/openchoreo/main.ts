import { App, Chart } from 'cdk8s';
import {
  AzurePostgres,
  AzureProviders,
  AzureRedis,
  ControlPlane,
  DataServiceXrd,
  OpenChoreoAgentAccess,
  OpenChoreoResourceType,
} from 'cdk8s-crossplane';

/** Every data plane has the same two APIs, and builds them in its own way. */
function dataPlane(app: App, name: string, inCluster?: false) {
  const chart = new Chart(new ControlPlane(app, name), 'data-services');
  const shared = { group: 'data.example.org', inCluster };
  const postgres = new DataServiceXrd(chart, 'postgres', { ...shared, kind: 'PostgresInstance' });
  const redis = new DataServiceXrd(chart, 'redis', { ...shared, kind: 'RedisInstance', engine: 'redis' });
  new OpenChoreoAgentAccess(chart, 'agent', { xrds: [postgres, redis] });
  return { chart, postgres, redis };
}

/** One OpenChoreo Resource that is a StatefulSet in development, and a Flexible Server in production. */
export function openChoreo(app = new App()): App {
  dataPlane(app, 'development');

  const { chart, postgres, redis } = dataPlane(app, 'production', false);
  const providerConfig = new AzureProviders(chart, 'azure', { credentials: { secretName: 'azure-credentials' } });
  const settings = { namePrefix: 'example-prod', location: 'westeurope', resourceGroupName: 'data-production' };
  const firewallRules = [{ name: 'cluster-egress', startIpAddress: '203.0.113.10', endIpAddress: '203.0.113.10' }];
  new AzurePostgres(chart, 'azure-postgres', {
    xrd: postgres,
    providerConfig,
    settings: { ...settings, firewallRules },
  });
  new AzureRedis(chart, 'azure-redis', { xrd: redis, providerConfig, settings: { ...settings, publicAccess: true } });

  // The types name no composition, so the data plane decides.
  const types = new Chart(app, 'resource-types');
  const password = { secretNameFrom: 'secretName', key: 'password' } as const;
  const postgresType = new OpenChoreoResourceType(types, 'postgres-crossplane', {
    xrd: postgres,
    perEnvironment: ['size'],
    outputs: { host: 'host', port: 'port', database: 'database', username: 'username', password },
  });
  new OpenChoreoResourceType(types, 'redis-crossplane', {
    xrd: redis,
    perEnvironment: ['size'],
    outputs: { host: 'host', port: 'port', tls: 'tls', password },
  });

  const shop = new Chart(app, 'shop', { namespace: 'default' });
  const project = 'shop';
  const resource = postgresType.resource(shop, 'orders-db', {
    project,
    parameters: { database: 'orders', version: '16' },
  });
  for (const [environment, size] of [
    ['development', 'small'],
    ['production', 'medium'],
  ] as const) {
    postgresType.binding(shop, environment, { project, resource, environment, settings: { size } });
  }
  return app;
}

if (require.main === module) openChoreo().synth();
