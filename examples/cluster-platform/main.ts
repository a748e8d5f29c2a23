import { App, Chart } from 'cdk8s';
import { AwsProviders, CrossplaneInstall } from 'cdk8s-crossplane';
import { appApi } from './app';
import { clusterApi } from './cluster';
import { networkApi } from './network';

/** A team's first platform: a network, a cluster in it, and an app on that cluster. */
export function clusterPlatform(app = new App()) {
  const group = 'platform.example.org';
  const platform = new Chart(app, 'platform');
  new CrossplaneInstall(platform, 'crossplane', { tool: 'flux' });
  new AwsProviders(platform, 'aws');
  const networks = networkApi(platform, group);
  const clusters = clusterApi(platform, group, networks);
  const apps = appApi(platform, group, clusters);

  const team = new Chart(app, 'shop', { namespace: 'shop' });
  networks.instance(team, 'main', { spec: { region: 'eu-west-1', cidr: '10.20.0.0/16' } });
  clusters.instance(team, 'prod', { spec: { network: 'main' } });
  apps.instance(team, 'web', { spec: { cluster: 'prod', image: 'docker.io/nginxinc/nginx-unprivileged:1.27-alpine' } });
  return { app, networks, clusters, apps };
}

if (require.main === module) clusterPlatform().app.synth();
