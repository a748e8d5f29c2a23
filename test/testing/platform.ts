import { type Manifest, matchers, serializer, Simulator, type SimulatorOptions } from '../../lib/testing';

expect.extend(matchers);
expect.addSnapshotSerializer(serializer);

export const App = { apiVersion: 'example.org/v1', kind: 'App' };
export const ConfigMap = { apiVersion: 'v1', kind: 'ConfigMap' };
export const Secret = { apiVersion: 'v1', kind: 'Secret' };
export const Deployment = { apiVersion: 'apps/v1', kind: 'Deployment' };
export const Bucket = { apiVersion: 's3.aws.m.upbound.io/v1beta1', kind: 'Bucket' };
export const KubernetesObject = { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'Object' };

const anything = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

export function xrd({ kind = 'App', spec = anything as object, status = {} as object, ...rest } = {} as any): Manifest {
  const plural = `${kind.toLowerCase()}s`;
  const openAPIV3Schema = { type: 'object', properties: { spec, status: { type: 'object', properties: status } } };
  return {
    apiVersion: 'apiextensions.crossplane.io/v2',
    kind: 'CompositeResourceDefinition',
    metadata: { name: `${plural}.example.org` },
    spec: {
      group: 'example.org',
      names: { kind, plural },
      scope: 'Namespaced',
      versions: [{ name: 'v1', served: true, referenceable: true, schema: { openAPIV3Schema } }],
      ...rest,
    },
  };
}

/** A go-templating step, in which `$xr` is the XR and `$spec` its spec. */
export function templateStep(template: string) {
  const prelude = '{{- $xr := .observed.composite.resource }}{{ $spec := $xr.spec }}\n';
  return {
    step: 'render',
    functionRef: { name: 'function-go-templating' },
    input: {
      apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
      kind: 'GoTemplate',
      source: 'Inline',
      inline: { template: prelude + template },
    },
  };
}

export const autoReadyStep = { step: 'ready', functionRef: { name: 'function-auto-ready' } };

export function composition(steps: string | object[], { kind = 'App', name = '', labels = {} } = {}): Manifest {
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name: name || kind.toLowerCase(), labels },
    spec: {
      compositeTypeRef: { apiVersion: 'example.org/v1', kind },
      mode: 'Pipeline',
      pipeline: typeof steps === 'string' ? [templateStep(steps), autoReadyStep] : steps,
    },
  };
}

/** One document of a template. `body` and `metadata` are YAML in flow style. */
export function doc(key: string, type: { apiVersion: string; kind: string }, body = '', metadata = '') {
  return `
---
apiVersion: ${type.apiVersion}
kind: ${type.kind}
metadata: { annotations: { gotemplating.fn.crossplane.io/composition-resource-name: "${key}" }, ${metadata} }
${body}
`;
}

/** The body of a Deployment with one container. Both arguments are YAML in flow style. */
export const running = (image: string, fields = '', app = 'web') =>
  `spec: { selector: { matchLabels: { app: ${app} } }, ${fields && `${fields}, `}template: ` +
  `{ metadata: { labels: { app: ${app} } }, spec: { containers: [{ name: web, image: ${image} }] } } }`;

export const statusDoc = (status: string) => `\n---\napiVersion: example.org/v1\nkind: App\nstatus: ${status}\n`;

export const lookUp = (requirements: string) => `
---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ExtraResources
requirements: ${requirements}
`;

/** A simulator with one App, shop/orders. */
export function simulate(
  steps: string | object[],
  {
    spec = {},
    status,
    also = [],
    ...options
  }: { spec?: object; status?: object; also?: Manifest[] } & SimulatorOptions = {},
) {
  const sim = new Simulator([xrd({ status }), composition(steps), ...also], options);
  return { sim, app: sim.applyXr(App, { metadata: { name: 'orders', namespace: 'shop' }, spec }) };
}
