import { Chart, Testing } from 'cdk8s';
import { audit, check, diff, k8s, ProviderConfigTarget, RemoteObject } from 'cdk8s-crossplane';
import { Simulator } from 'cdk8s-crossplane/testing';
import { configMap, platform, running, synth } from '../composition/platform';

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

test('previousKeys keeps both of its Objects', async () => {
  const { sim, xr } = running({}, (c, { target }) => update(c, target));
  sim.target('edge').apply(theirs);
  await sim.settle();
  const renamed = (c, { target }) =>
    new RemoteObject(c, 'names', { target, manifest, updateOnly: true, previousKeys: ['remote-dns'] });
  const { created, deleted } = await sim.apply(platform({}, renamed).app).settle();
  expect([created, deleted, xr.keys, xr.ready]).toEqual([[], [], ['remote-dns', 'remote-dns-uid'], true]);
});

test.each(['updateOnly', 'observeOnly'])('check, audit and diff give an %s object a stand-in', async (mode) => {
  const [before, after] = ['1', '2'].map((value) => {
    const { app, chart, xrd } = platform({}, (c, { target }) => {
      const dns = new RemoteObject(c, 'dns', { target, manifest, [mode]: true });
      c.resource('other', k8s.ConfigMap, { data: { value } }, { dependsOn: [dns] });
    });
    xrd.instance(chart, 'shop', { spec: {} });
    app.synth();
    return app.outdir;
  });
  expect((await check(after)).findings.filter(({ level }) => level === 'unchecked')).toEqual([]);
  const { apis } = await audit(after);
  expect(apis.flatMap((api) => api.compositions.map(({ notChecked }) => notChecked))).toEqual([undefined]);
  const result = JSON.stringify(await diff(before, after));
  expect(result).toContain('data.value');
  expect(result).not.toContain('ready on neither side');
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
