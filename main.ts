import { App, Chart } from 'cdk8s';
import {
  CrossplaneInstall,
  DataServiceXrd,
  GitOps,
  ProviderConfigTarget,
  RemoteObject,
  SmokeTest,
  WorkloadXrd,
} from 'cdk8s-crossplane';
import * as kplus from 'cdk8s-plus-28';

const group = 'platform.example.org';

/** The reference platform: two APIs on a control plane, and what they run on a second cluster. */
export function referencePlatform(app = new App()): App {
  const platform = new Chart(app, 'platform');
  new CrossplaneInstall(platform, 'crossplane', { tool: 'flux' });
  const target = new ProviderConfigTarget(platform, 'workload-target', {
    kubeconfig: { secretName: 'workload-target' },
  });
  const dataService = new DataServiceXrd(platform, 'data-service', { group, targets: [target] });
  const workload = new WorkloadXrd(platform, 'workload', { group, targets: [target], dataService });

  const apps = new Chart(app, 'apps', { namespace: 'default' });
  const image = 'docker.io/nginxinc/nginx-unprivileged:1.27-alpine';
  dataService.instance(apps, 'orders-db', { spec: { database: 'orders' } });
  workload.instance(apps, 'orders-api', { spec: { image, healthPath: '/', replicas: 2, dataServiceRef: 'orders-db' } });
  workload.instance(apps, 'search-api', { spec: { image, healthPath: '/', env: { LOG_LEVEL: 'info' } } });

  const clusterInfo = new kplus.ConfigMap(apps, 'cluster-info', {
    metadata: { name: 'cluster-info' },
    data: { managedBy: group },
  });
  new RemoteObject(apps, 'ship-cluster-info', { target, source: clusterInfo });

  new SmokeTest(platform, 'smoke-test');
  new GitOps(app, 'gitops', { tool: 'flux' });
  return app;
}

if (require.main === module) referencePlatform().synth();
