import * as x from 'cdk8s-crossplane';
import { Fleet, FleetTarget, k8s, ProviderConfigTarget, RemoteObject } from 'cdk8s-crossplane';
import { Simulator } from 'cdk8s-crossplane/testing';
import { z } from 'zod';
import { Bucket, platform, running, synth } from '../composition/platform';
import { clusterPlatform, EKS } from './cluster-platform';

const SCOPES = ['Namespaced', 'Cluster'] as const;
const CASCADES = ['background', 'foreground'] as const;
const USAGE = { apiVersion: 'protection.crossplane.io/v1beta1', kind: 'Usage' };
const configMap = { kind: 'ConfigMap', data: { a: 'b' } } as const;
const config = (name, source, namespace = 'default') => ({
  apiVersion: 'kubernetes.m.crossplane.io/v1alpha1',
  kind: 'ProviderConfig',
  metadata: { name, namespace },
  spec: { credentials: { source } },
});

async function withCluster(scope: (typeof SCOPES)[number] = 'Namespaced') {
  const { app, clusterXrd, appXrd } = clusterPlatform(scope);
  const sim = new Simulator(app);
  const cluster = sim.applyXr(clusterXrd, { metadata: { name: 'prod' }, spec: {} });
  const addApp = async () => {
    const xr = sim.applyXr(appXrd, { metadata: { name: 'shop' }, spec: { cluster: 'prod' } });
    await sim.settle({ healthy: true });
    return xr;
  };
  await sim.settle({ healthy: true });
  const there = sim.target(cluster.status.target, scope === 'Namespaced' ? 'default' : undefined);
  return { sim, cluster, there, addApp };
}

const leftIn = (sim) =>
  sim
    .list()
    .filter((one) => one.manifest.metadata.ownerReferences || ['Cluster', 'App'].includes(one.kind))
    .map(String);

describe('a target in a Composition', () => {
  test("a namespaced XR's configs are in its namespace, and name its Secret", async () => {
    const { cluster, there } = await withCluster();
    expect(cluster).toBeReady();
    const secretRef = { namespace: 'default', name: 'prod-kubeconfig', key: 'kubeconfig' };
    const expected = {
      kind: 'ProviderConfig',
      metadata: { name: cluster.status.target, namespace: 'default' },
      spec: { credentials: { source: 'Secret', secretRef } },
    };
    expect([cluster.resource('target').manifest, cluster.resource('target-helm').manifest]).toMatchObject([
      { ...expected, apiVersion: 'kubernetes.m.crossplane.io/v1alpha1' },
      { ...expected, apiVersion: 'helm.m.crossplane.io/v1beta1' },
    ]);
    expect(there.list().map(({ kind, name }) => `${kind} ${name}`)).toEqual(['DaemonSet agent', 'Deployment metrics']);
  });

  test("a cluster-scoped XR's configs are shared, and find the Secret beside its writer", async () => {
    const { cluster } = await withCluster('Cluster');
    expect(cluster).toBeReady();
    expect(cluster.resource('target').manifest).toMatchObject({
      kind: 'ClusterProviderConfig',
      spec: { credentials: { secretRef: { namespace: 'clusters', name: 'prod-kubeconfig' } } },
    });
  });

  test('nothing is sent before the Secret has its key, and all that it depends on is ready', async () => {
    const { app, clusterXrd } = clusterPlatform();
    const sim = new Simulator(app);
    const xr = sim.applyXr(clusterXrd, { metadata: { name: 'prod' }, spec: {} });
    const composed = () => xr.keys.filter((key) => !key.includes('-uses-'));
    await sim.settle({ healthy: () => ({ connectionDetails: { endpoint: 'somewhere' } }) });
    expect(composed()).toEqual(['auth', 'cluster', 'nodes']);
    expect(xr.waitingFor[0]).toBe('Secret prod-kubeconfig is not ready: it has no key "kubeconfig"');

    xr.resource('nodes').become('failed');
    xr.resource('auth').become('healthy', { connectionDetails: { kubeconfig: 'written late' } });
    await sim.settle({ healthy: true });
    expect(composed()).toEqual(['auth', 'cluster', 'nodes']);

    xr.resource('nodes').become('healthy');
    await sim.settle({ healthy: true });
    expect(xr).toBeReady();
  });

  test('when the Secret vanishes, the XR says so and nothing is deleted', async () => {
    const { sim, cluster } = await withCluster();
    sim.get(k8s.Secret, 'prod-kubeconfig').delete();
    expect(await sim.settle()).toDeleteNothing();
    expect(cluster.waitingFor).toContain('Secret prod-kubeconfig is not ready: it was not found');
    expect(cluster.resource('remote-agent').condition('Synced').message).toContain('cannot get credentials secret');
  });

  test('a name that is read from the writer orders it too, and an order written by hand is not doubled', async () => {
    const { sim, xr } = running({}, (c) => {
      const cluster = c.resource('cluster', EKS.Cluster, { spec: { forProvider: {} } });
      const spec = { forProvider: {}, writeConnectionSecretToRef: { name: 'access' } };
      const auth = c.resource('auth', EKS.ClusterAuth, { spec }, { dependsOn: [cluster], orderDeletion: true });
      const secretName = auth.observed.spec.writeConnectionSecretToRef.name;
      const target = new ProviderConfigTarget(c, 'target', { name: 'prod', kubeconfig: { secretName } });
      new RemoteObject(c, 'sent', { target, manifest: configMap });
      new RemoteObject(c, 'kept', { target, manifest: configMap, retain: true });
    });
    await sim.settle({ healthy: true });
    expect(xr).toBeReady();
    expect(xr.resource('target').name).toBe('prod');
    const usages = xr.keys.filter((key) => key.includes('-uses-'));
    expect(usages).toEqual(['auth-uses-cluster', 'remote-sent-uses-target', 'target-uses-auth']);
  });

  test('with previousKeys, a new id keeps its configs, and runs no Job again', async () => {
    const named = (id, previousKeys?) => (c) => {
      c.resource('access', k8s.Secret, { metadata: { name: 'a' }, stringData: { kubeconfig: 'x' } });
      const target = new ProviderConfigTarget(c, id, { kubeconfig: { secretName: 'a' }, helm: true, previousKeys });
      const template = { spec: { restartPolicy: 'Never', containers: [{ name: 'job', image: 'job:1' }] } };
      new RemoteObject(c, 'job', { target, manifest: { kind: 'Job', spec: { template } } } as any);
    };
    const { sim, xr } = running({}, named('old'));
    await sim.settle({ healthy: true });
    const { created, deleted } = await sim.apply(platform({}, named('new', ['old'])).app).settle({ healthy: true });
    expect([created, deleted]).toEqual([[], []]);
    expect(xr.keys).toEqual(expect.arrayContaining(['old', 'old-helm']));
    expect(xr).toBeReady();
  });

  test('it installs provider-helm only for a release, or when asked', () => {
    const providers = (helm) =>
      synth({}, (c) => new ProviderConfigTarget(c, 'target', { kubeconfig: { secretName: 'a' }, helm }))
        .filter(({ kind }) => kind === 'Provider')
        .map(({ metadata }) => metadata.name);
    expect(providers(undefined)).toEqual(['provider-kubernetes']);
    expect(providers(true)).toEqual(['provider-helm', 'provider-kubernetes']);
  });

  const target = (c, props = {}) =>
    new ProviderConfigTarget(c, 'target', { kubeconfig: { secretName: 'a' }, ...props });
  test.each([
    ['a loop', (c) => c.forEach(['a'], { key: (one) => one }, (each) => target(each)), /in a loop.*an XR of its own/],
    [
      'a writer that can be switched off',
      (c, { spec }) => {
        const secret = c.resource('access', k8s.Secret, {}, { when: spec.on });
        target(c, { kubeconfig: { secretName: secret.name } });
      },
      /comes from platform\/app-default\/access, which can be deleted while the XR stays/,
    ],
    [
      'a writer that comes after it',
      (c) => [target(c), c.resource('access', k8s.Secret, { metadata: { name: 'a' } })],
      /written by platform\/app-default\/access, which comes after it.*Create the target after/,
    ],
    [
      'another namespace',
      (c) => target(c, { kubeconfig: { secretName: 'a', namespace: 'b' } }),
      /Remove kubeconfig.namespace/,
    ],
    [
      'an optional name',
      (c, { spec }) => target(c, { kubeconfig: { secretName: spec.secret } }),
      /spec.secret is optional/,
    ],
    [
      'a kubeconfig in place of a name',
      (c) => target(c, { kubeconfig: { secretName: 'kind: Config' } }),
      /must name a Secret/,
    ],
    ['inCluster', (c) => target(c, { kubeconfig: undefined, inCluster: true }), /in-cluster target belongs in a Chart/],
    ['configNamespace', (c) => target(c, { configNamespace: 'a' }), /Remove configNamespace/],
    [
      'an expression in a Chart',
      (_, { chart, metadata }) => target(chart, { kubeconfig: { secretName: metadata.name } }),
      /metadata.name is an expression/,
    ],
    [
      'a user outside its Composition',
      (c, { chart }) => new RemoteObject(chart, 'sent', { target: target(c), manifest: configMap }),
      /only for the XRs of its own Composition.*FleetTarget/,
    ],
    [
      'a choice among such targets',
      (c) => new RemoteObject(c, 'sent', { target: { among: [target(c)], name: 'target' }, manifest: configMap }),
      /cannot be in target.among/,
    ],
  ])('%s is refused', (_, build, message) => {
    expect(() => synth({ on: z.boolean(), secret: z.string().optional() }, build)).toThrow(message);
  });

  test('a cluster-scoped XR must say where a Secret is that it does not write', () => {
    expect(() => synth({}, (c) => target(c), { scope: 'Cluster' })).toThrow('Set kubeconfig.namespace');
  });
});

describe.each(SCOPES.flatMap((scope) => CASCADES.map((cascade) => [scope, cascade] as const)))(
  'deleting a %s cluster in the %s',
  (scope, cascade) => {
    test('takes what was sent, then the configs, the Secret and the cluster', async () => {
      const { sim, cluster, there } = await withCluster(scope);
      cluster.delete({ cascade });
      const { deleted } = await sim.settle();
      const order = deleted.map(({ key, name }) => key ?? name);
      for (const chain of [
        ['agent', 'remote-agent', 'target', 'auth', 'cluster'],
        ['metrics', 'target-helm', 'target', 'prod-kubeconfig'],
        ['target', 'nodes', 'cluster'],
      ]) {
        expect([...new Set(order.filter((one) => chain.includes(one)))]).toEqual(chain);
      }
      expect(order.at(cascade === 'background' ? 0 : -1)).toBe('prod');
      expect([leftIn(sim), there.list()]).toEqual([[], []]);
    });

    test.each(CASCADES)('waits for what another XR has sent, which is then deleted in the %s', async (appCascade) => {
      const { sim, cluster, there, addApp } = await withCluster(scope);
      const app = await addApp();
      expect(app).toBeReady();
      cluster.delete({ cascade });
      await sim.settle();
      expect(sim.list(EKS.Cluster)).toHaveLength(1);
      expect(there.list().map(({ kind }) => kind)).toEqual(['Deployment', 'Deployment']);
      expect(app.ready).toBe(false);

      app.delete({ cascade: appCascade });
      await sim.settle();
      expect([leftIn(sim), there.list()]).toEqual([[], []]);
    });
  },
);

describe("without Usages, a provider's own hold on its config", () => {
  async function deleteBoth(cascade) {
    const { sim, xr } = running({}, (c, { target }) => new RemoteObject(c, 'sent', { target, manifest: configMap }));
    await sim.settle();
    const edge = sim.get({ apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'ClusterProviderConfig' }, 'edge');
    edge.delete();
    await sim.settle();
    expect(edge.exists).toBe(true);
    xr.delete({ cascade });
    await sim.settle();
    return { config: edge.exists, left: sim.target('edge').list().length };
  }

  test('is enough in the background', async () => {
    expect(await deleteBoth('background')).toEqual({ config: false, left: 0 });
  });

  test('ends too early in the foreground', async () => {
    expect(await deleteBoth('foreground')).toEqual({ config: false, left: 1 });
  });
});

describe('a fleet', () => {
  const sendingByName = (spec) =>
    running(
      { cluster: z.string() },
      (c, { chart }) => {
        const target = new FleetTarget(c, 'target', { fleet: new Fleet(chart, 'fleet'), name: c.xr.spec.cluster });
        new RemoteObject(c, 'sent', { target, manifest: configMap });
      },
      { spec },
    );

  test('an XR waits for the config that it names, in its own namespace, and then holds it', async () => {
    const { sim, xr } = sendingByName({ cluster: 'north' });
    sim.apply(config('north', 'Secret', 'other'));
    await sim.settle();
    expect([xr.keys, xr.waitingFor[0]]).toEqual([[], 'ProviderConfig north is not ready: it was not found']);

    sim.apply(config('north', 'Secret'));
    await sim.settle();
    expect(xr).toBeReady();
    expect(sim.target('north', 'default').list(k8s.ConfigMap)).toHaveLength(1);
    expect(() => sim.get(config('north', 'Secret'), 'north').delete()).toThrow('This resource is in-use');
  });

  test('an XR cannot name a config that reaches the control plane', async () => {
    const { sim, xr } = sendingByName({ cluster: 'here' });
    await sim.apply(config('here', 'InjectedIdentity')).settle();
    expect(xr.keys).toEqual([]);
    expect(xr.waitingFor[0]).toContain('it reaches the control plane itself');
  });

  test('the field that leads to the config cannot change, even through a look-up', async () => {
    const app = await (await withCluster()).addApp();
    expect(() => app.patch({ spec: { cluster: 'other' } })).toThrow(/spec.cluster/);
  });

  test('a loop sends to each cluster that a search finds', async () => {
    const { sim, xr } = running({}, (c, { chart }) => {
      const fleet = new Fleet(chart, 'fleet');
      const names = c.lookUpAll('clusters', Bucket, { labels: { tier: 'edge' }, select: (one) => one.metadata.name });
      c.forEach(names, { key: (name) => name }, (each, name) => {
        const target = new FleetTarget(each, 'target', { fleet, name });
        new RemoteObject(each, 'sent', { target, manifest: { ...configMap, metadata: { name: 'banner' } } });
      });
    });
    for (const name of ['north', 'south']) {
      const metadata = { name, namespace: 'default', labels: { tier: 'edge' } };
      sim.apply([config(name, 'Secret'), { apiVersion: Bucket.apiVersion, kind: Bucket.kind, metadata }]);
    }
    await sim.settle();
    expect(xr).toBeReady();
    for (const name of ['north', 'south']) expect(sim.target(name, 'default').list()).toHaveLength(1);
    expect(sim.list(USAGE)).toHaveLength(2);
  });

  test('it lists the rights that its clusters must give', () => {
    const { rules } = clusterPlatform()
      .fleet.accessManifests()
      .find(({ kind }) => kind === 'ClusterRole') as any;
    expect(rules).toContainEqual({ apiGroups: [''], resources: ['namespaces'], verbs: ['create'] });
    expect(rules.flatMap(({ resources }) => resources)).toContain('deployments');
    expect(rules.flatMap(({ resources }) => resources)).not.toContain('clusterroles');
  });

  test('a cluster-scoped XR needs shared configs, and a Fleet a Chart', () => {
    const named = (c, { chart }) => new FleetTarget(c, 'target', { fleet: new Fleet(chart, 'fleet'), name: 'a' });
    expect(() => synth({}, named, { scope: 'Cluster' })).toThrow("Set configKind to 'ClusterProviderConfig'");
    expect(() => synth({}, (c) => new Fleet(c, 'fleet'))).toThrow('a Fleet belongs in a Chart');
  });
});

test.each(SCOPES)('check and audit find nothing in a platform of %s clusters', async (scope) => {
  const { app, chart, clusterXrd, appXrd } = clusterPlatform(scope);
  clusterXrd.instance(chart, 'prod', { spec: {} });
  appXrd.instance(chart, 'shop', { spec: { cluster: 'prod' } });
  new x.CrossplaneSettings(chart, 'settings', { managedElsewhere: ['core', 'provider-family-aws'] });
  app.synth();
  expect((await x.check(app.outdir)).findings).toEqual([]);
  const compositions = (await x.audit(app.outdir)).apis.flatMap((api) => api.compositions);
  const gaps = compositions.flatMap(({ resources }) =>
    resources.filter((one) => JSON.stringify(one).includes('"fix"')),
  );
  expect([gaps, compositions.map(({ notChecked }) => notChecked)]).toEqual([[], [undefined, undefined]]);
});
