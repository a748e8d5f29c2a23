import { App, Chart } from 'cdk8s';
import {
  Composition,
  CrossplaneSettings,
  GitOps,
  k8s,
  match,
  ProviderConfigTarget,
  str,
  workloadFeatures as features,
  WorkloadXrd,
  Xrd,
} from 'cdk8s-crossplane';
import { z } from 'zod';

const group = 'platform.example.org';

export function platform(app = new App()) {
  const apis = new Chart(app, 'apis');

  // A ready-made API. It runs containers on the cluster whose kubeconfig is in the Secret edge-cluster.
  const edge = new ProviderConfigTarget(apis, 'edge', { kubeconfig: { secretName: 'edge-cluster' } });
  const workload = new WorkloadXrd(apis, 'workload', {
    group,
    targets: [edge],
    // What a Workload can ask for besides. Remove those that your platform does not offer.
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
      // For a certificate from cert-manager, give a clusterIssuer. For the Gateway API, use httpRoute() instead.
      features.ingress(),
      features.migration(),
      features.scheduledJobs(),
      features.disruptionBudget(),
      features.spread(),
      features.smoothAutoscaling(),
    ],
  });

  // An API of your own, and what it is made of.
  const cache = new Xrd(apis, 'cache-api', {
    group,
    kind: 'Cache',
    spec: z.object({ size: z.enum(['small', 'large']).default('small').describe('How much it can hold.') }),
    status: z.object({ host: z.string().describe('The name that it answers to in the cluster.') }),
  });

  const composition = new Composition(apis, 'cache', { xrd: cache });
  const { metadata, spec } = composition.xr;
  const labels = { [`${group}/cache`]: metadata.name };
  const memory = match(spec.size, { small: '128Mi', large: '1Gi' });
  composition.resource('server', k8s.Deployment, {
    spec: {
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: {
          containers: [
            {
              name: 'memcached',
              image: 'docker.io/library/memcached:1.6.38-alpine',
              args: [match(spec.size, { small: '--memory-limit=96', large: '--memory-limit=896' })],
              resources: { requests: { cpu: '50m', memory }, limits: { memory } },
              readinessProbe: { tcpSocket: { port: 11211 } },
            },
          ],
        },
      },
    },
  });
  const service = composition.resource('service', k8s.Service, {
    spec: { selector: labels, ports: [{ port: 11211 }] },
  });
  composition.status({ host: str`${service.observed.metadata.name}.${metadata.namespace}.svc` });

  // What the platform's users ask for.
  const apps = new Chart(app, 'apps', { namespace: 'default' });
  cache.instance(apps, 'sessions', { spec: { size: 'small' } });
  workload.instance(apps, 'hello', {
    spec: { image: 'docker.io/nginxinc/nginx-unprivileged:1.27-alpine', healthPath: '/' },
  });

  // The other tools are 'flux', 'argo-cd' and 'helm'.
  new GitOps(app, 'gitops', { tool: 'kubectl' });
  // You install Crossplane itself, with the arguments in dist/requirements.md.
  new CrossplaneSettings(app, 'settings', { managedElsewhere: ['core'] });

  return { app, cache, workload };
}
