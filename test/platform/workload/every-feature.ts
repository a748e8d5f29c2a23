import { Chart, Testing } from 'cdk8s';
import { DataServiceXrd, ProviderConfigTarget, workloadFeatures, WorkloadXrd } from 'cdk8s-crossplane';
import { Simulator } from 'cdk8s-crossplane/testing';

const { httpRoute, ingress, ...others } = workloadFeatures;
export const group = 'platform.example.org';
export const gateway = { name: 'public', namespace: 'gateways', listener: 'https' };

/** Every feature, with one of the two that serve a host name. */
export const everyFeature = (host: any = ingress({ className: 'nginx', clusterIssuer: 'acme' })) => [
  ...Object.values(others).map((feature) => feature()),
  host,
];

/** A spec that uses every feature that goes with the others. */
export const EVERYTHING = {
  env: { MODE: 'on' },
  command: ['/bin/shop'],
  args: ['serve', '--port=$(PORT)'],
  variables: [
    { name: 'API_KEY', secret: 'stripe', key: 'api-key' },
    { name: 'REGION', configMap: 'cluster', key: 'region' },
  ],
  envFrom: [{ secret: 'mail', prefix: 'MAIL_' }, { configMap: 'flags' }],
  files: [
    { path: '/etc/tls', secret: 'client-certificate' },
    { path: '/etc/shop', configMap: 'settings' },
  ],
  pullSecrets: ['registry'],
  serviceAccount: { annotations: { 'example.org/role': 'shop' }, mountToken: true },
  ports: [{ name: 'metrics', port: 9090 }],
  startupProbe: { path: '/started', withinSeconds: 61 },
  livenessProbe: { command: ['test', '-e', '/tmp/alive'] },
  scratch: { path: '/tmp' },
  storage: { path: '/data', sizeGb: 5 },
  host: 'shop.example.org',
  migration: { args: ['migrate'] },
  scheduledJobs: [{ name: 'report', schedule: '0 3 * * *', args: ['report'] }],
  disruptionBudget: {},
  spread: ['zones', 'nodes'],
};

/** A Workload API with these props, beside a DataService in the cluster, on the control plane and one target. */
export function workloadPlatform(props: any = {}) {
  const chart = new Chart(Testing.app(), 'platform');
  const target = new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } });
  const dataService = new DataServiceXrd(chart, 'data', { group, targets: [target] });
  new WorkloadXrd(chart, 'workload', { group, targets: [target], dataService, ...props });
  const manifests = chart.toJson();

  const start = (place: string, namespace = 'shop') => {
    const sim = new Simulator(manifests);
    const apply = (kind, name, spec): any =>
      sim.applyXr({
        apiVersion: `${group}/v1alpha1`,
        kind,
        metadata: { name, namespace },
        spec: { ...spec, crossplane: { compositionRef: { name: `${kind.toLowerCase()}-${place}` } } },
      });
    const isLocal = place === 'local';
    return {
      sim,
      cluster: isLocal ? sim : sim.target('edge'),
      app: (spec = {}, name = 'api') => apply('Workload', name, { image: 'api:1', ...spec }),
      database: (spec = {}, name = 'db') => apply('DataService', name, spec),
      /** What an XR has made under a key, on the cluster where it runs. */
      live: (xr, key) => (isLocal ? xr.resource(key) : xr.resource(`remote-${key}`).remote),
      keysOf: (xr) => xr.keys.map((key) => key.replace(/^remote-/, '')).filter((key) => key !== 'namespace'),
      settle: () => sim.settle({ healthy: true }),
    };
  };
  return { manifests, target, start };
}
