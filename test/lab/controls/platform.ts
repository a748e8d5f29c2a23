import { kinds, ref, type Resource } from '../../cluster/servers';
import type { Placement, Subject } from '../rig';
import { dataService, local, remote, workload } from './compositions';

const group = 'usual.example.org';
const apiVersion = `${group}/v1alpha1`;

function xrd(kind: string, fields: Record<string, string>): Resource {
  const plural = `${kind.toLowerCase()}s`;
  const properties = Object.fromEntries(Object.entries(fields).map(([name, type]) => [name, { type }]));
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object', properties } } } };
  return {
    apiVersion: 'apiextensions.crossplane.io/v2',
    kind: 'CompositeResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      ...{ group, scope: 'Namespaced', names: { kind, plural } },
      versions: [{ name: 'v1alpha1', served: true, referenceable: true, schema }],
    },
  };
}

export function composition(kind: string, name: string, template: string, api = apiVersion): Resource {
  const input = {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: { template },
  };
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name },
    spec: {
      compositeTypeRef: { apiVersion: api, kind },
      mode: 'Pipeline',
      pipeline: [{ step: 'render', functionRef: { name: 'function-go-templating' }, input }],
    },
  };
}

const pkg = (kind: string, name: string, version: string, more = {}): Resource => ({
  ...ref({ apiVersion: 'pkg.crossplane.io/v1', kind }, name),
  spec: { package: `xpkg.crossplane.io/crossplane-contrib/${name}:${version}`, ...more },
});

/** The provider keeps its default poll of ten minutes, and has no watches. */
export const usualPackages: Resource[] = [
  pkg('Function', 'function-go-templating', 'v0.12.2'),
  pkg('Provider', 'provider-kubernetes', 'v1.2.1', { runtimeConfigRef: { name: 'usual' } }),
  {
    ...ref({ apiVersion: 'pkg.crossplane.io/v1beta1', kind: 'DeploymentRuntimeConfig' }, 'usual'),
    spec: {
      deploymentTemplate: {
        spec: {
          selector: {},
          template: { spec: { containers: [{ name: 'package-runtime', args: ['--sanitize-secrets'] }] } },
        },
      },
    },
  },
];

/** The APIs, apart from the packages, so that they can also be installed beside another platform. */
export const usualApis: Resource[] = [
  xrd('Workload', { image: 'string', port: 'integer', replicas: 'integer', dataServiceRef: 'string' }),
  xrd('DataService', { database: 'string' }),
  composition('Workload', 'usual-workload-local', local(workload)),
  composition('Workload', 'usual-workload-remote', remote(workload)),
  composition('Workload', 'usual-workload-available', remote(workload, { askAvailable: true })),
  composition('DataService', 'usual-dataservice-local', local(dataService)),
  composition('DataService', 'usual-dataservice-remote', remote(dataService)),
  {
    ...kinds.ClusterRole,
    metadata: { name: 'usual-statefulsets', labels: { 'rbac.crossplane.io/aggregate-to-crossplane': 'true' } },
    rules: [{ apiGroups: ['apps'], resources: ['statefulsets'], verbs: ['*'] }],
  },
  {
    ...ref({ apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'ClusterProviderConfig' }, 'usual-target'),
    spec: {
      credentials: {
        source: 'Secret',
        secretRef: { namespace: 'crossplane-system', name: 'usual-target', key: 'kubeconfig' },
      },
    },
  },
];

export const usualTargetAccess: Resource[] = [
  ref(kinds.ServiceAccount, 'usual', 'default'),
  {
    ...ref(kinds.ClusterRole, 'usual'),
    rules: [
      { apiGroups: [''], resources: ['configmaps', 'namespaces', 'secrets', 'services'], verbs: ['*'] },
      { apiGroups: ['apps'], resources: ['deployments', 'statefulsets'], verbs: ['*'] },
    ],
  },
  {
    ...ref(kinds.ClusterRoleBinding, 'usual'),
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'usual' },
    subjects: [{ kind: 'ServiceAccount', name: 'usual', namespace: 'default' }],
  },
];

const subject = (placement: Placement, variant: string = placement): Subject => ({
  apiVersion,
  placement,
  compositions: { Workload: `usual-workload-${variant}`, DataService: `usual-dataservice-${placement}` },
  wiring: (name) => ({ dataServiceRef: name }),
});

export const usual = {
  local: subject('local'),
  remote: subject('remote'),
  remoteAskingAvailable: subject('remote', 'available'),
};
