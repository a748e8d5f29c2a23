import { App, Chart } from 'cdk8s';
import { Composition, CrossplaneSettings, generateSecret, k8s, str, when, Xrd } from 'cdk8s-crossplane';
import { z } from 'zod';

/** The platform in yaml/, ported. `cdk8s-crossplane diff yaml dist` shows no change. */
export function ported(app = new App()): App {
  const platform = new Chart(app, 'platform');
  // The team has installed Crossplane and its functions already.
  new CrossplaneSettings(platform, 'crossplane', { managedElsewhere: true });

  const site = new Xrd(platform, 'site-api', {
    group: 'example.org',
    kind: 'Site',
    spec: z.object({
      image: z.string(),
      replicas: z.int().min(0).max(20).default(2),
      public: z.boolean().default(false),
    }),
    status: z.object({ service: z.string() }),
  });

  // The composition's name and each key stay as they were: to Crossplane, a new key means a new resource.
  const composition = new Composition(platform, 'site', { xrd: site });
  const { metadata, spec } = composition.xr;
  const labels = { app: metadata.name };

  const session = composition.resource('session', k8s.Secret, {
    metadata: { name: str`${metadata.name}-session` },
    stringData: { SESSION_KEY: generateSecret() },
  });
  composition.resource('deployment', k8s.Deployment, {
    metadata: { name: metadata.name },
    spec: {
      replicas: spec.replicas,
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: { containers: [{ name: 'site', image: spec.image, envFrom: [{ secretRef: { name: session.name } }] }] },
      },
    },
  });
  const service = composition.resource('service', k8s.Service, {
    metadata: { name: metadata.name },
    spec: {
      type: when(spec.public, 'LoadBalancer', 'ClusterIP'),
      selector: labels,
      ports: [{ port: 80, targetPort: 8080 }],
    },
  });
  composition.status({ service: service.name });

  const sites = new Chart(app, 'sites', { namespace: 'web' });
  const image = 'docker.io/nginxinc/nginx-unprivileged:1.27-alpine';
  site.instance(sites, 'blog', { spec: { image, replicas: 1 } });
  site.instance(sites, 'shop', { spec: { image, public: true } });
  return app;
}

if (require.main === module) ported().synth();
