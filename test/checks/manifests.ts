// Hand-written manifests for the rules' cases, as a team with no constructs would have them.

export const text = { type: 'string' };
export const object = (properties, more = {}) => ({ type: 'object', properties, ...more });

export const version = (
  spec = {},
  { name = 'v1', status = {}, referenceable = true, root = {}, required = [] }: any = {},
) => ({
  ...{ name, served: true, referenceable },
  schema: { openAPIV3Schema: object({ spec: object(spec, { required }), status: object(status), ...root }) },
});

export function xrd(
  spec = {},
  { kind = 'App', group = 'example.org', name = undefined, more = {}, ...rest }: any = {},
) {
  const plural = `${kind.toLowerCase()}s`;
  return {
    apiVersion: 'apiextensions.crossplane.io/v2',
    kind: 'CompositeResourceDefinition',
    metadata: { name: name ?? `${plural}.${group}` },
    spec: { group, scope: 'Namespaced', names: { kind, plural }, versions: [version(spec, rest)], ...more },
  };
}

export const xr = (spec = {}, name = 'shop', kind = 'App') => ({
  ...{ apiVersion: 'example.org/v1', kind },
  ...{ metadata: { name, namespace: 'team' }, spec },
});

export const step = (name, group, input) => ({
  step: name,
  functionRef: { name: `function-${name}` },
  input: { apiVersion: `${group}.fn.crossplane.io/v1beta1`, kind: 'Input', ...input },
});

/** `$xr` is the XR. */
export function composition(template, { name = 'app', kind = 'App', before = [], metadata = {}, more = {} }: any = {}) {
  const inline = { template: `{{- $xr := .observed.composite.resource }}\n${template}` };
  const pipeline = [
    ...before,
    step('go-templating', 'gotemplating', { source: 'Inline', inline }),
    { step: 'ready', functionRef: { name: 'function-auto-ready' } },
  ];
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name, ...metadata },
    spec: { compositeTypeRef: { apiVersion: 'example.org/v1', kind }, mode: 'Pipeline', pipeline, ...more },
  };
}

/** A document of a template. A string between << and >> is printed with no quotes. */
export function doc(key, { metadata = {}, ...manifest }: any) {
  const annotations = { 'gotemplating.fn.crossplane.io/composition-resource-name': key, ...metadata.annotations };
  const json = JSON.stringify({ ...manifest, metadata: { ...metadata, annotations } });
  return `---\n${json.replace(/"<<(.*?)>>"/g, '$1').replaceAll('\\"', '"')}\n`;
}

export const status = (yaml) => `---\napiVersion: example.org/v1\nkind: App\n${yaml}\n`;

/** An XRD and its one composition. */
export const api = (template, spec = {}, options = {}) => [xrd(spec, options), composition(template)];

export const named = (apiVersion, kind, name, body = {}, metadata = {}) => ({
  ...{ apiVersion, kind, metadata: { name, ...metadata } },
  ...body,
});

export const configMap = (data = {}, metadata = {}) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data });
export const secret = (data) => named('v1', 'Secret', 'login', { data });

export const workload = (kind, container = {}, spec: any = {}) =>
  named('apps/v1', kind, 'web', {
    spec: {
      selector: { matchLabels: { app: 'web' } },
      template: {
        metadata: { labels: spec.selector?.matchLabels ?? { app: 'web' } },
        spec: { containers: [{ name: 'main', image: 'nginx:1.27', ...container }] },
      },
      ...spec,
    },
  });
export const deployment = workload('Deployment');

export const wrap = (manifest, spec = {}, metadata = {}) =>
  named(
    'kubernetes.m.crossplane.io/v1alpha1',
    'Object',
    'wrapper',
    {
      spec: { providerConfigRef: { kind: 'ClusterProviderConfig', name: 'edge' }, forProvider: { manifest }, ...spec },
    },
    metadata,
  );

export const query = (celQuery) => ({ readiness: { policy: 'DeriveFromCelQuery', celQuery } });
export const ROLLED_OUT =
  'object.status.replicas == object.spec.replicas && object.status.updatedReplicas == object.spec.replicas';

export const pkg = (kind, name, reference = `xpkg.crossplane.io/crossplane-contrib/${name}:v1.2.1`, config?) =>
  named('pkg.crossplane.io/v1', kind, name, {
    spec: { package: reference, ...(config && { runtimeConfigRef: { name: config } }) },
  });

export const runtimeConfig = (container = {}, spec = {}) =>
  named('pkg.crossplane.io/v1beta1', 'DeploymentRuntimeConfig', 'tuned', {
    spec: {
      deploymentTemplate: {
        spec: { selector: {}, template: { spec: { containers: [{ name: 'package-runtime', ...container }] } } },
      },
      ...spec,
    },
  });

export const provider = (...args) => [
  pkg('Provider', 'provider-kubernetes', undefined, 'tuned'),
  runtimeConfig({ args }),
];

export const core = (...args) =>
  named('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'crossplane', {
    spec: { chart: { spec: { chart: 'crossplane', version: '2.3.4' } }, values: { args } },
  });

export const clusterRole = (apiGroup, resource, verbs = ['*'], labels = {}) =>
  named(
    'rbac.authorization.k8s.io/v1',
    'ClusterRole',
    'rights',
    { rules: [{ apiGroups: [apiGroup], resources: [resource], verbs }] },
    { labels },
  );

export const flux = (path, spec = {}) =>
  named('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', path, { spec: { path: `./${path}`, ...spec } });
