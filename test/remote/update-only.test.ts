import { Chart, Testing } from 'cdk8s';
import { k8s, ProviderConfigTarget, RemoteObject } from 'cdk8s-crossplane';
import { Simulator } from 'cdk8s-crossplane/testing';
import { configMap, running, synth } from '../composition/platform';

const OBJECT = { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'Object' };
const manifest = { kind: 'ConfigMap', metadata: { name: 'dns', namespace: 'system' }, data: { ours: '1' } } as const;
const theirs = configMap('dns', { theirs: '2' }, { namespace: 'system' });
const update = (scope, target) => new RemoteObject(scope, 'dns', { target, manifest, updateOnly: true });

function inChart() {
  const app = Testing.app();
  const chart = new Chart(app, 'platform');
  const target = new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } });
  update(chart, target);
  const sim = new Simulator(app);
  const objects = sim.list(OBJECT);
  const isReady = () => objects.every((one) => one.condition('Synced').status === 'True');
  return { sim, target, isReady, remove: () => objects.forEach((one) => one.delete()) };
}

function inComposition() {
  const { sim, xr } = running({}, (c, { target }) => update(c, target));
  return { sim, isReady: () => xr.ready, remove: () => xr.delete() };
}

test.each([
  ['Chart', inChart],
  ['Composition', inComposition],
])('in a %s it waits for the object, adds its fields, and never creates or deletes it', async (_, start) => {
  const { sim, isReady, remove } = start();
  const edge = sim.target('edge');
  const dns = edge.get(k8s.ConfigMap, 'dns', 'system');
  for (const round of ['first', 'made again']) {
    await sim.settle();
    expect([round, dns.exists, isReady()]).toEqual([round, false, false]);
    edge.apply(theirs);
    await sim.settle();
    expect([round, dns.field('data'), isReady()]).toEqual([round, { ours: '1', theirs: '2' }, true]);
    if (round === 'first') dns.delete();
  }
  remove();
  await sim.settle();
  expect([sim.list(OBJECT), dns.exists]).toEqual([[], true]);
});

test('the management policies alone would let the provider create it', async () => {
  const spec = { managementPolicies: ['Observe', 'Update'], forProvider: { manifest: theirs } };
  const sim = new Simulator({ ...OBJECT, metadata: { name: 'dns' }, spec });
  await sim.settle();
  expect(sim.target('default').list()).toHaveLength(1);
});

test('its account may not create or delete the kind', () => {
  const { rules } = inChart()
    .target.accessManifests()
    .find(({ kind }) => kind === 'ClusterRole') as any;
  expect(rules).toEqual([{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list', 'watch', 'patch'] }]);
});

test.each([
  [{ manifest: { kind: 'ConfigMap' } }, 'updateOnly needs the name of the object to update'],
  [{ manifest, createOnly: true }, 'createOnly and updateOnly exclude each other'],
])('%j is refused', (props: any, message) => {
  const build = (c, { target }) => new RemoteObject(c, 'dns', { target, updateOnly: true, ...props });
  expect(() => synth({}, build)).toThrow(message);
});
