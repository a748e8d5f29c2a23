import { dump } from 'js-yaml';

// A small hand-written platform, of which each test changes one thing.

export const xrd = (spec = {}, more = {}, status = {}) => ({
  apiVersion: 'apiextensions.crossplane.io/v2',
  kind: 'CompositeResourceDefinition',
  metadata: { name: 'stores.example.org' },
  spec: {
    group: 'example.org',
    names: { kind: 'Store', plural: 'stores' },
    versions: [version('v1', spec, status)],
    ...more,
  },
});

export const version = (name, spec = {}, status = {}, referenceable = true) => ({
  name,
  served: true,
  referenceable,
  schema: {
    openAPIV3Schema: {
      type: 'object',
      properties: { spec: { type: 'object', ...spec }, status: { type: 'object', ...status } },
    },
  },
});

export const store = (spec = {}, name = 'orders') => ({
  apiVersion: 'example.org/v1',
  kind: 'Store',
  metadata: { name, namespace: 'shop' },
  spec,
});

const KEY = 'gotemplating.fn.crossplane.io/composition-resource-name';

/** Each resource is a manifest, in which text may be a template, or else template text. */
export function composition(
  resources,
  name = 'store',
  steps = [{ step: 'ready', functionRef: { name: 'function-auto-ready' } }],
) {
  const documents = Object.entries<any>(resources).map(([key, one]) =>
    typeof one === 'string' ? one : document(key, one),
  );
  const input = {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: { template: `{{- $xr := .observed.composite.resource }}\n${documents.join('')}` },
  };
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name },
    spec: {
      compositeTypeRef: { apiVersion: 'example.org/v1', kind: 'Store' },
      mode: 'Pipeline',
      pipeline: [{ step: 'render', functionRef: { name: 'function-go-templating' }, input }, ...steps],
    },
  };
}

export function document(key, { metadata = {} as any, ...rest }) {
  const keyed = { ...rest, metadata: { ...metadata, annotations: { ...metadata.annotations, [KEY]: key } } };
  return `---\n${dump(keyed, { lineWidth: -1, noRefs: true })}`;
}

export const configMap = (name, data = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace: 'shop' },
  data,
});

export const secret = (data, field = 'stringData') => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'login', namespace: 'shop' },
  [field]: data,
});

export const deployment = (app = 'web', container = {}) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web', namespace: 'shop' },
  spec: {
    selector: { matchLabels: { app } },
    template: { metadata: { labels: { app } }, spec: { containers: [{ name: 'web', image: 'web:1', ...container }] } },
  },
});

export const database = (forProvider = {}, spec = {}, metadata = {}) => ({
  apiVersion: 'rds.aws.m.upbound.io/v1beta1',
  kind: 'Instance',
  metadata: { name: 'db', ...metadata },
  spec: { forProvider: { engine: 'postgres', ...forProvider }, ...spec },
});

export const object = (manifest, spec = {}, name = 'carrier') => ({
  apiVersion: 'kubernetes.m.crossplane.io/v1alpha1',
  kind: 'Object',
  metadata: { name, namespace: 'shop' },
  spec: { providerConfigRef: { kind: 'ClusterProviderConfig', name: 'edge' }, forProvider: { manifest }, ...spec },
});

export const role = (resources, verbs, metadata = {}, apiGroups = ['apps']) => ({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRole',
  metadata: { name: 'rights', ...metadata },
  rules: [{ apiGroups, resources, verbs }],
});

export const providerBinding = {
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRoleBinding',
  metadata: { name: 'rights' },
  roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'rights' },
  subjects: [{ kind: 'ServiceAccount', name: 'provider-kubernetes', namespace: 'crossplane-system' }],
};

export const kclStep = (source = 'items = []') => ({
  step: 'kcl',
  functionRef: { name: 'function-kcl' },
  input: { apiVersion: 'krm.kcl.dev/v1alpha1', kind: 'KCLInput', spec: { source } },
});

export const asYaml = (...manifests) => manifests.map((one) => dump(one)).join('---\n');

/** A platform with one XR. */
export const platform = (resources, ...more) => [xrd(), composition(resources), store(), ...more];

/** Each change as `impact id`. */
export const lines = ({ changes }) => changes.map(({ impact, id }) => `${impact} ${id}`);

/** The changes and gaps that must be acknowledged. */
export const blocking = ({ changes, notChecked }) => [
  ...changes.filter(({ impact }) => impact === 'breaking' || impact === 'destructive'),
  ...notChecked.filter((one) => one.blocking),
];

export const gates = (result) => blocking(result).map(({ id }) => id);

export const manifest = (apiVersion, kind, body = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: 'it', ...metadata },
  ...body,
});
