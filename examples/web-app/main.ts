import { App, Chart } from 'cdk8s';
import {
  CloudNativePg,
  type CloudNativePgProps,
  CrossplaneInstall,
  DataServiceXrd,
  GitOps,
  ProviderConfigTarget,
  workloadFeatures as features,
  WorkloadXrd,
} from 'cdk8s-crossplane';

const group = 'platform.example.org';

const backups = { store: { destinationPath: 's3://example-backups', s3Credentials: { inheritFromIAMRole: true } } };

/** Workloads with every feature, PostgreSQL on CloudNativePG with backups, and Redis in the cluster. */
export function webPlatform(app: App, postgres: Pick<CloudNativePgProps, 'backups' | 'sizes'> = { backups }) {
  const platform = new Chart(app, 'platform');
  new CrossplaneInstall(platform, 'crossplane', { tool: 'flux' });
  const targets = [
    new ProviderConfigTarget(platform, 'workload-target', { kubeconfig: { secretName: 'workload-target' } }),
  ];

  const database = new DataServiceXrd(platform, 'database', {
    group,
    targets,
    kind: 'Database',
    inCluster: false,
    fields: { restoreFrom: CloudNativePg.restoreFrom },
  });
  new CloudNativePg(platform, 'cnpg', { xrd: database, ...postgres });
  const cache = new DataServiceXrd(platform, 'cache', { group, targets, kind: 'Cache', engine: 'redis' });

  const workload = new WorkloadXrd(platform, 'workload', {
    group,
    targets,
    // A database that is kept when its XR is deleted can only be on a target, and a workload runs beside its database.
    local: false,
    dataService: [database, cache],
    features: [
      features.command(),
      features.variables(),
      features.files(),
      features.pullSecrets(),
      features.serviceAccount(),
      features.ports(),
      features.worker(),
      features.probes(),
      features.scratch(),
      features.storage(),
      features.httpRoute({
        gateway: { name: 'public', namespace: 'gateways', listener: 'https' },
        domains: ['example.org'],
      }),
      features.migration(),
      features.scheduledJobs(),
      features.disruptionBudget(),
      features.spread(),
      features.smoothAutoscaling(),
    ],
  });

  new GitOps(app, 'gitops', { tool: 'flux' });
  return { database, cache, workload };
}

/** That platform, and a shop on it: a web app with a migration and a nightly job, and a worker. */
export function webApp(app = new App()): App {
  const { database, cache, workload } = webPlatform(app);
  const shop = new Chart(app, 'shop', { namespace: 'default' });
  database.instance(shop, 'orders', { spec: { database: 'orders' } });
  cache.instance(shop, 'queue', { spec: {} });

  const release = {
    image: 'registry.example.org/shop:1.0.0',
    dataServiceRef: 'orders',
    bindings: [{ prefix: 'REDIS', kind: 'Cache', name: 'queue' }],
  };
  workload.instance(shop, 'web', {
    spec: {
      ...release,
      replicas: 2,
      healthPath: '/healthz',
      host: 'shop.example.org',
      migration: { args: ['migrate'] },
      scheduledJobs: [{ name: 'report', schedule: '0 3 * * *', args: ['report'] }],
      disruptionBudget: {},
      spread: ['zones'],
    },
  });
  workload.instance(shop, 'worker', { spec: { ...release, worker: true, args: ['work'] } });
  return app;
}

if (require.main === module) webApp().synth();
