import { Chart, Testing } from 'cdk8s';
import * as x from 'cdk8s-crossplane';
import { z } from 'zod';
import type { Resource } from '../../cluster/servers';
import { pod } from '../../composition/platform';
import { GOOD_IMAGE, type LabOptions } from '../rig';

const group = 'lab.example.org';
export const apiVersion = `${group}/v1alpha1`;
export const TOKEN = 'a,b=c: "007"';

/** Stands for a cloud's cluster and its credentials. Nothing runs it, so the test writes its connection Secret. */
export const Machine: x.Kind<any, any> = {
  apiVersion,
  kind: 'Machine',
  plural: 'machines',
  scope: 'Namespaced',
  readiness: x.Readiness.successfulCreate(),
};

const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
const MACHINE_CRD = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `machines.${group}` },
  spec: {
    group,
    scope: 'Namespaced',
    names: { kind: 'Machine', plural: 'machines' },
    versions: [{ name: 'v1alpha1', served: true, storage: true, schema }],
  },
};

/** All the clusters are one API server, so each keeps to a namespace there, which is named like its XR. */
function addCluster(chart: Chart, helmChart: x.HelmChart, kind: string, scope: 'Namespaced' | 'Cluster') {
  const id = kind.toLowerCase();
  const xrd = new x.Xrd(chart, id, {
    group,
    kind,
    scope,
    spec: z.object({ image: z.string().default(GOOD_IMAGE) }),
    status: z.object({ target: z.string() }),
  });
  const c = new x.Composition(chart, `${id}-default`, { xrd });
  const { name } = c.xr.metadata;
  const metadata = scope === 'Cluster' ? { namespace: name } : {};
  const cluster = c.resource('cluster', Machine, { metadata });
  const auth = c.resource('auth', Machine, {
    metadata,
    spec: { cluster: cluster.observed.metadata.name, writeConnectionSecretToRef: { name: 'kubeconfig' } },
  });
  const secretName = auth.observed.spec.writeConnectionSecretToRef.name;
  const target = new x.ProviderConfigTarget(c, 'target', { kubeconfig: { secretName } });
  const addOn = new x.HelmRelease(c, 'add-on', {
    target,
    chart: helmChart,
    name: 'add-on',
    namespace: name,
    values: { image: c.xr.spec.image },
    secretValues: { token: TOKEN },
    workloads: { server: { kind: 'Deployment' } },
  });
  const agent = { kind: 'ConfigMap', metadata: { name: 'agent', namespace: name }, data: { a: 'b' } } as const;
  new x.RemoteObject(c, 'agent', { target, manifest: agent, dependsOn: [addOn] });
  c.status({ target: target.configName });
  return { xrd, target };
}

function addApp(chart: Chart, kind: string, clusters: x.Xrd<any, any>, fleet: x.Fleet) {
  const id = kind.toLowerCase();
  const xrd = new x.Xrd(chart, id, { group, kind, spec: z.object({ cluster: z.string() }) });
  const c = new x.Composition(chart, `${id}-default`, { xrd });
  const name = c.lookUp<any, any>('cluster', clusters, { name: c.xr.spec.cluster }).observed.status.target;
  const target = new x.FleetTarget(c, 'target', { fleet, name });
  const manifest = { kind: 'Deployment', metadata: { name: 'web' }, spec: pod(GOOD_IMAGE) } as const;
  new x.RemoteObject(c, 'web', { target, manifest });
}

function addUpdates(chart: Chart) {
  const target = new x.ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' }, account: false });
  const update = (scope, name: string) => {
    const manifest = { kind: 'ConfigMap', metadata: { name, namespace: 'default' }, data: { ours: '1' } } as const;
    new x.RemoteObject(scope, name, { target, manifest, updateOnly: true });
  };
  const xrd = new x.Xrd(chart, 'tuning', { group, kind: 'Tuning', spec: z.object({}) });
  update(new x.Composition(chart, 'tuning-default', { xrd }), 'composed');
  update(chart, 'static');
}

function addSwitch(chart: Chart) {
  const xrd = new x.Xrd(chart, 'toggle', { group, kind: 'Toggle', spec: z.object({ enabled: z.boolean() }) });
  const c = new x.Composition(chart, 'toggle-default', { xrd });
  const used = c.resource('used', Machine, {}, { when: c.xr.spec.enabled });
  c.resource('user', Machine, {}, { dependsOn: [used], orderDeletion: true });
}

/** The new cluster's kubeconfig has the rights that synth lists for the cluster's own target and its fleet, and no others. */
export function newClusterLab(helmChart: x.HelmChart): LabOptions {
  const chart = new Chart(Testing.app(), 'platform');
  const own = addCluster(chart, helmChart, 'Cluster', 'Namespaced');
  const shared = addCluster(chart, helmChart, 'SharedCluster', 'Cluster');
  const subject = {
    kind: 'User',
    name: `system:serviceaccount:crossplane-access:crossplane-target-${own.target.name}`,
  } as const;
  const fleet = new x.Fleet(chart, 'fleet', { account: { subject } });
  addApp(chart, 'App', own.xrd, fleet);
  addApp(chart, 'SharedApp', shared.xrd, new x.Fleet(chart, 'shared', { configKind: 'ClusterProviderConfig' }));
  addUpdates(chart);
  addSwitch(chart);
  return {
    platform: [MACHINE_CRD, ...Testing.synth(chart)],
    targetAccess: [...own.target.accessManifests(), ...fleet.accessManifests()] as Resource[],
    coreArgs: ['--circuit-breaker-burst=1000'],
  };
}
