import { App, Chart } from 'cdk8s';
import * as x from 'cdk8s-crossplane';
import { Simulator } from 'cdk8s-crossplane/testing';

export const group = 'platform.example.org';
export const sizes = ['small', 'medium', 'large'] as const;

const guid = '00000000-0000-0000-0000-000000000000';
const azure = (chart) => ({
  providerConfig: new x.AzureProviders(chart, 'azure', { subscriptionId: guid, tenantId: guid, clientId: guid }),
  settings: { namePrefix: 'prod', location: 'westeurope', tags: { team: 'data' } },
});
const aws = (chart) => ({
  providerConfig: new x.AwsProviders(chart, 'aws'),
  settings: { namePrefix: 'prod', region: 'eu-west-1', subnetGroupName: 'private', securityGroupIds: ['sg-0a1b'] },
});
const gcp = (chart) => ({
  providerConfig: new x.GcpProviders(chart, 'gcp', { projectId: 'shop' }),
  settings: { namePrefix: 'prod', region: 'europe-west1', network: 'projects/shop/global/networks/main' },
});

/** The backings by engine. `key` is the server's, and `nameLimit` the platform's. */
export const cells = [
  { title: 'in-cluster postgres', engine: 'postgres', key: 'server', port: 5432, tls: false },
  { title: 'in-cluster redis', engine: 'redis', key: 'server', port: 6379, tls: false },
  {
    title: 'cnpg',
    engine: 'postgres',
    key: 'cluster',
    port: 5432,
    Backing: x.CloudNativePg,
    props: () => ({ retain: false }),
  },
  {
    title: 'azure postgres',
    engine: 'postgres',
    key: 'flexible-server',
    port: 5432,
    Backing: x.AzurePostgres,
    props: azure,
    nameLimit: 63,
  },
  {
    title: 'azure redis',
    engine: 'redis',
    key: 'managed-redis',
    port: 10000,
    Backing: x.AzureRedis,
    props: azure,
    nameLimit: 60,
  },
  {
    title: 'aws postgres',
    engine: 'postgres',
    key: 'rds-instance',
    port: 5432,
    Backing: x.AwsPostgres,
    props: aws,
    nameLimit: 63,
  },
  {
    title: 'aws redis',
    engine: 'redis',
    key: 'replication-group',
    port: 6379,
    Backing: x.AwsRedis,
    props: aws,
    nameLimit: 40,
  },
  {
    title: 'gcp postgres',
    engine: 'postgres',
    key: 'sql-instance',
    port: 5432,
    Backing: x.GcpPostgres,
    props: gcp,
    nameLimit: 63,
  },
  {
    title: 'gcp redis',
    engine: 'redis',
    key: 'memorystore',
    port: 6378,
    Backing: x.GcpRedis,
    props: gcp,
    nameLimit: 40,
  },
].map((cell: any) => ({ tls: true, ...cell }));

export const cellNamed = (title: string) => cells.find((cell) => cell.title === title);

const reports = {
  'FlexibleServer.dbforpostgresql': { atProvider: { fqdn: 'orders.postgres.example' } },
  'ManagedRedis.cache': {
    atProvider: { hostname: 'orders.redis.example', defaultDatabase: { port: 10000 } },
    connectionDetails: { 'attribute.default_database.0.primary_access_key': 'made-by-azure' },
  },
  'Instance.rds': { atProvider: { address: 'orders.rds.example', port: 5432 } },
  'ReplicationGroup.elasticache': { atProvider: { primaryEndpointAddress: 'orders.cache.example' } },
  'DatabaseInstance.sql': { atProvider: { privateIpAddress: '192.0.2.5' } },
  'Instance.redis': {
    atProvider: { host: '192.0.2.6', port: 6378, serverCaCerts: [{ cert: 'OLD' }, { cert: 'NEW' }] },
    connectionDetails: { 'attribute.auth_string': 'made-by-google' },
  },
};

/** What each cloud's provider reports of a working server. */
export const healthy = ({ kind, apiVersion }) => reports[`${kind}.${apiVersion.split('.')[0]}`];

/** A platform whose data service has this cell as its only backing. */
export function platformOf(cell, { xrd: xrdProps = {}, backing: backingProps = {} as any, withWorkload = false } = {}) {
  const app = new App();
  const chart = new Chart(app, 'platform');
  const targets = [new x.ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } })];
  const inCluster = cell.Backing ? false : backingProps;
  const xrd = new x.DataServiceXrd(chart, 'data', { group, targets, engine: cell.engine, inCluster, ...xrdProps });
  const defaults = cell.props?.(chart);
  const settings = defaults?.settings && { ...defaults.settings, ...backingProps.settings };
  const backing = cell.Backing && new cell.Backing(chart, 'backing', { xrd, ...defaults, ...backingProps, settings });
  const workload = withWorkload
    ? new x.WorkloadXrd(chart, 'workload', { group, targets, dataService: xrd })
    : undefined;
  const manifests = chart.toJson();

  const start = (spec = {}, { placement = 'local', name = 'orders', namespace = 'shop' } = {}) => {
    const sim = new Simulator(manifests);
    const compositionRef = { name: `${backing?.name ?? 'dataservice'}-${placement}` };
    const xr: any = sim.applyXr(xrd, {
      metadata: { name, namespace },
      spec: { ...spec, crossplane: { compositionRef } },
    });
    return { sim, xr };
  };
  const settled = async (...args: Parameters<typeof start>) => {
    const started = start(...args);
    await started.sim.settle({ healthy });
    return started;
  };
  return { app, chart, xrd, backing, workload, manifests, start, settled };
}

const plain = new Map();

/** The same with no changes, built once. */
export function plainPlatformOf(cell): ReturnType<typeof platformOf> {
  if (!plain.has(cell)) plain.set(cell, platformOf(cell));
  return plain.get(cell);
}

export const decoded = (secret) =>
  Object.fromEntries(Object.entries(secret.manifest.data).map(([key, value]) => [key, atob(value as string)]));
