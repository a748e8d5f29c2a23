import { Chart, Testing } from 'cdk8s';
import { Composition, type Kind, ProviderConfigTarget, Readiness, Xrd } from 'cdk8s-crossplane';
import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { z } from 'zod';

expect.extend(matchers);

const apiVersion = 'test.example.org/v1';

/** Takes any spec, and only needs to exist. */
export const Thing: Kind<any, any> = {
  apiVersion,
  kind: 'Thing',
  plural: 'things',
  scope: 'Namespaced',
  readiness: Readiness.successfulCreate(),
};

export const Bucket: Kind<any, any> = {
  apiVersion,
  kind: 'Bucket',
  plural: 'buckets',
  scope: 'Namespaced',
  category: 'managed',
};

export const pod = (image) => ({
  selector: { matchLabels: { app: 'web' } },
  template: { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'web', image }] } },
});

/** An app with one Xrd and one Composition, which `build` fills. */
export function platform(fields, build, { status = {}, ...xrdProps }: any = {}) {
  const app = Testing.app();
  const chart = new Chart(app, 'platform');
  const xrd = new Xrd(chart, 'app', {
    group: 'example.org',
    kind: 'App',
    spec: z.object(fields),
    status: z.object(status),
    ...xrdProps,
  });
  const composition: any = new Composition(chart, 'app-default', { xrd });
  let target;
  const tools = {
    chart,
    xrd,
    spec: composition.xr.spec,
    metadata: composition.xr.metadata,
    get target() {
      return (target ??= new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } }));
    },
  };
  build(composition, tools);
  return { app, chart, xrd, composition };
}

/** The same, in a simulator, with one XR applied. */
export function running(fields, build, { spec = {}, name = 'shop', simulator = {}, ...options }: any = {}) {
  const built = platform(fields, build, options);
  const sim = new Simulator(built.app, simulator);
  const xr = sim.applyXr(built.xrd, { metadata: { name }, spec });
  return { ...built, sim, xr };
}

export const synth = (fields, build, options?) => Testing.synth(platform(fields, build, options).chart);

export const templateOf = (manifests) =>
  manifests.find(({ kind }) => kind === 'Composition').spec.pipeline[0].input.inline.templates.join('\n---\n');

export const configMap = (name, data, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});
