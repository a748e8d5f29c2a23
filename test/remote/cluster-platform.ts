import { Chart, Testing } from 'cdk8s';
import * as x from 'cdk8s-crossplane';
import { z } from 'zod';
import { pod } from '../composition/platform';

const eks = (kind: string): x.Kind<any, any> => ({
  apiVersion: 'eks.aws.m.upbound.io/v1beta1',
  kind,
  plural: `${kind.toLowerCase()}s`,
  scope: 'Namespaced',
  category: 'managed',
});

export const EKS = { Cluster: eks('Cluster'), ClusterAuth: eks('ClusterAuth'), NodeGroup: eks('NodeGroup') };
export const CHART = { repository: 'https://charts.example.org', name: 'web', version: '1.2.3' };

/** A Cluster API that installs a chart and an agent on its new cluster, and an App API that is sent to one by name. */
export function clusterPlatform(scope: 'Namespaced' | 'Cluster' = 'Namespaced') {
  const app = Testing.app();
  const chart = new Chart(app, 'platform');
  const group = 'example.org';
  const clusterXrd = new x.Xrd(chart, 'cluster', {
    group,
    kind: 'Cluster',
    scope,
    spec: z.object({}),
    status: z.object({ target: z.string() }),
  });
  const c = new x.Composition(chart, 'cluster-aws', { xrd: clusterXrd });
  const metadata = scope === 'Cluster' ? { namespace: 'clusters' } : {};
  const cluster = c.resource('cluster', EKS.Cluster, { metadata, spec: { forProvider: {} } });
  const onCluster = () => ({ clusterName: cluster.observed.status.atProvider.id });
  const nodes = c.resource('nodes', EKS.NodeGroup, { metadata, spec: { forProvider: onCluster() } });
  const secretName = x.str`${c.xr.metadata.name}-kubeconfig`;
  c.resource('auth', EKS.ClusterAuth, {
    metadata,
    spec: { forProvider: onCluster(), writeConnectionSecretToRef: { name: secretName } },
  });
  const target = new x.ProviderConfigTarget(c, 'target', { kubeconfig: { secretName }, dependsOn: [nodes] });
  const workloads = { server: { kind: 'Deployment' } } as const;
  new x.HelmRelease(c, 'metrics', { target, chart: CHART, name: 'metrics', namespace: 'kube-system', workloads });
  const agent = { name: 'agent', namespace: 'kube-system' };
  new x.RemoteObject(c, 'agent', { target, manifest: { kind: 'DaemonSet', metadata: agent, spec: pod('agent:1') } });
  c.status({ target: target.configName });

  const configKind = scope === 'Cluster' ? 'ClusterProviderConfig' : 'ProviderConfig';
  const fleet = new x.Fleet(chart, 'fleet', { configKind });
  const appXrd = new x.Xrd(chart, 'app', { group, kind: 'App', spec: z.object({ cluster: z.string() }) });
  const a = new x.Composition(chart, 'app-remote', { xrd: appXrd });
  const home = a.lookUp('cluster', clusterXrd, { name: a.xr.spec.cluster });
  const there = new x.FleetTarget(a, 'target', { fleet, name: home.observed.status.target });
  new x.RemoteObject(a, 'web', { target: there, manifest: { kind: 'Deployment', spec: pod('web:1') } });
  new x.HelmRelease(a, 'cache', { target: there, chart: CHART, workloads });
  return { app, chart, clusterXrd, appXrd, target, fleet };
}
