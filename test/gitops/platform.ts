import { ApiObject, Chart, Testing } from 'cdk8s';
import type { Construct } from 'constructs';
import { parseYaml } from '../../lib/manifests/yaml';
import { AwsProviders } from '../../lib/crossplane';
import { ClusterObject } from '../../lib/crossplane/manifest-object';
import { Needs } from '../../lib/crossplane/needs';
import { CrossplaneInstall, GitOps, type GitOpsProps, SmokeTest } from '../../lib/gitops';
import { ProviderConfigTarget } from '../../lib/remote/provider-config-target';

export const kind = (apiVersion: string, name: string, more = {}) =>
  ({ apiVersion, kind: name, plural: `${name.toLowerCase()}s`, scope: 'Namespaced', ...more }) as const;
export const Bucket = kind('s3.aws.m.upbound.io/v1beta1', 'Bucket', { category: 'managed' });
export const StatefulSet = kind('apps/v1', 'StatefulSet');

export const parse = (text = ''): any[] => parseYaml(text);

export function xrd(scope: Construct, name: string, status: string[] = [], xrdScope = 'Namespaced') {
  const plural = `${name.toLowerCase()}s`;
  const properties = Object.fromEntries(status.map((field) => [field, { type: 'string' }]));
  const schema = { type: 'object', properties: { spec: { type: 'object' }, status: { type: 'object', properties } } };
  return new ClusterObject(scope, plural, {
    apiVersion: 'apiextensions.crossplane.io/v2',
    kind: 'CompositeResourceDefinition',
    metadata: { name: `${plural}.example.org` },
    spec: {
      group: 'example.org',
      scope: xrdScope,
      names: { kind: name, plural },
      versions: [{ name: 'v1', served: true, referenceable: true, schema: { openAPIV3Schema: schema } }],
    },
  });
}

export const xr = (scope: Construct, name: string, id: string, namespace?: string) =>
  new ApiObject(scope, id, { apiVersion: 'example.org/v1', kind: name, metadata: { name: id, namespace }, spec: {} });

export const TEMPLATE =
  '{{- $name := .observed.composite.resource.metadata.name }}\nscript: echo ${DB_USER} {{ $name }}\n';

/** A small platform with something in every stage, written in the reverse of the order that it needs. */
export function platform(props: GitOpsProps, app = Testing.app()) {
  const chart = new Chart(app, 'platform');
  const needs = Needs.of(chart);
  new SmokeTest(chart, 'smoke');
  const gitops = new GitOps(app, 'gitops', props);

  xr(chart, 'Store', 'orders', 'shop');
  new ApiObject(chart, 'logs', {
    apiVersion: Bucket.apiVersion,
    kind: 'Bucket',
    metadata: { name: 'logs', namespace: 'shop' },
    spec: { forProvider: { region: 'eu-west-1' } },
  });
  const input = {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: { template: TEMPLATE },
  };
  new ClusterObject(chart, 'composition', {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name: 'store' },
    spec: {
      compositeTypeRef: { apiVersion: 'example.org/v1', kind: 'Store' },
      mode: 'Pipeline',
      pipeline: [{ step: 'render', functionRef: { name: 'function-go-templating' }, input }],
    },
  });
  xrd(chart, 'Store', ['secretName', 'target']);

  const target = new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge-cluster' } });
  target._rights.send(chart, StatefulSet, 'manage', true);
  needs.compose(chart, StatefulSet);
  needs.function(chart, 'go-templating');
  needs
    .function(chart, 'kcl')
    .configure(chart, { volumes: [{ name: 'lib', mountPath: '/lib', configMap: { name: 'lib' } }] });
  new ApiObject(chart, 'lib', {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'lib', namespace: 'crossplane-system' },
    data: { 'lib.k': 'a = "${b}"\n' },
  });
  new AwsProviders(chart, 'aws', { kinds: [Bucket] });
  new ClusterObject(chart, 'shop', { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } });
  if (props.tool === 'flux' || props.tool === 'argo-cd') new CrossplaneInstall(chart, 'install', { tool: props.tool });
  return { app, chart, gitops };
}

/** Keeps warnings out of the test's output, and gives them. */
export function warnings(): () => string[] {
  let spy: jest.SpyInstance;
  beforeEach(() => void (spy = jest.spyOn(console, 'warn').mockImplementation(() => {})));
  afterEach(() => spy.mockRestore());
  return () => spy.mock.calls.map(([line]) => line);
}
