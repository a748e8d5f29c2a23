import { readdirSync } from 'node:fs';
import { Chart, Testing, Yaml } from 'cdk8s';
import * as x from 'cdk8s-crossplane';
import { HelmRelease, k8s, ProviderConfigTarget } from 'cdk8s-crossplane';
import { Simulator } from 'cdk8s-crossplane/testing';
import { z } from 'zod';
import { platform, running, synth, Thing } from '../composition/platform';
import { CHART } from './cluster-platform';

const workloads = { server: { kind: 'Deployment' } } as const;

function inChart(props = {}, targetProps = {}) {
  const app = Testing.app();
  const chart = new Chart(app, 'platform', { namespace: 'shop' });
  const target = new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' }, ...targetProps });
  new HelmRelease(chart, 'web', { target, chart: CHART, ...props });
  const rules = () => (target.accessManifests().find(({ kind }) => kind === 'ClusterRole') as any).rules;
  return { app, chart, target, rules, manifests: Testing.synth(chart) };
}

const ofHelm = (manifests) => manifests.filter((manifest) => JSON.stringify(manifest).includes('helm'));

describe('in a Chart', () => {
  test('it installs the provider and its config, and reads each workload', () => {
    const { manifests } = inChart({ values: { replicas: 2 }, valuesFrom: [{ secretName: 'web' }], workloads });
    expect(manifests).toContainEqual(
      expect.objectContaining({
        spec: expect.objectContaining({ package: expect.stringMatching(/provider-helm:v1\.3\.0$/) }),
      }),
    );
    expect(Yaml.stringify(...ofHelm(manifests))).toMatchSnapshot();
  });

  test('removing it takes away all that it asked for', () => {
    const { chart, rules } = inChart();
    chart.node.tryRemoveChild('web');
    expect([ofHelm(Testing.synth(chart)), rules()]).toEqual([[], []]);
  });

  test('with no target it is installed on the control plane, with rights of its own', async () => {
    const app = Testing.app();
    const chart = new Chart(app, 'platform');
    new HelmRelease(chart, 'web', { chart: CHART, workloads });
    new HelmRelease(chart, 'operator', { chart: CHART, kinds: ['ClusterRole'] });
    const manifests = Testing.synth(chart);
    const named = (kind, name) => manifests.find((one) => one.kind === kind && one.metadata.name === name);
    const resources = (role) => named('ClusterRole', role).rules.flatMap((rule) => rule.resources);
    expect(named('ClusterRoleBinding', 'crossplane-helm-control-plane').subjects).toEqual([
      { kind: 'ServiceAccount', name: 'provider-helm', namespace: 'crossplane-system' },
    ]);
    expect(named('ServiceAccount', 'provider-helm')).toBeDefined();
    expect(resources('crossplane-helm-control-plane')).toEqual(expect.arrayContaining(['secrets', 'clusterroles']));
    expect(resources('crossplane-target-control-plane')).toEqual(['deployments']);

    const sim = new Simulator(app);
    for (const release of sim.list({ apiVersion: 'helm.m.crossplane.io/v1beta1', kind: 'Release' }))
      release.become('healthy');
    await sim.settle();
    expect(sim.get(k8s.Deployment, 'web').exists).toBe(true);
  });

  test("the account gets an app's kinds, and others only by name", () => {
    const resources = (...args) =>
      inChart(...args)
        .rules()
        .flatMap((rule) => rule.resources);
    expect(resources()).toEqual(expect.arrayContaining(['deployments', 'secrets', 'namespaces']));
    expect(resources()).not.toContain('things');
    expect(resources({ kinds: [Thing] })).toContain('things');
    expect(inChart({ kinds: 'any' }, { account: { manageRbac: true } }).rules()).toContainEqual(
      expect.objectContaining({ apiGroups: ['*'], resources: ['*'] }),
    );
  });

  test('an account that is limited to namespaces creates none', () => {
    const { manifests, rules } = inChart({}, { account: { namespaces: ['shop'] }, watch: false });
    expect(manifests.find(({ kind }) => kind === 'Release').spec.forProvider.skipCreateNamespace).toBe(true);
    expect(rules().flatMap((rule) => rule.resources)).not.toContain('namespaces');
  });

  const limited = { account: { namespaces: ['shop'] }, watch: false };
  test.each([
    [{ chart: { ...CHART, version: '^1.2.0' } }, {}, /would upgrade at every poll/],
    [{ chart: { ...CHART, version: undefined } }, {}, /chart.version is missing/],
    [{ name: 'a'.repeat(54) }, {}, /at most 53 characters/],
    [{ namespace: 'Shop' }, {}, /namespace is "Shop"/],
    [{ secretValues: {} }, {}, /secretValues works only in a Composition/],
    [{ kinds: 'any' }, {}, /manageRbac: true/],
    [{ kinds: ['Role'] }, {}, /manageRbac: true/],
    [{ namespace: 'blog' }, limited, /no rights in "blog"/],
    [{ createNamespace: true }, limited, /Remove createNamespace/],
    [{}, { configNamespace: 'shop' }, /Set kubeconfig.namespace to "shop"/],
    [{ workloads: { thing: { kind: { ...Thing, readiness: undefined } } } }, {}, /has no readiness rule/],
  ])('%j on a target with %j is refused', (props, targetProps, message) => {
    expect(() => inChart(props, targetProps)).toThrow(message);
  });

  test('under GitOps, check finds nothing, and the release follows its provider and its config', async () => {
    const { app, chart } = inChart({ workloads });
    new HelmRelease(chart, 'local', { chart: CHART });
    new x.CrossplaneInstall(chart, 'crossplane', { tool: 'flux' });
    new x.GitOps(app, 'gitops', { tool: 'flux' });
    app.synth();
    expect((await x.check(app.outdir)).findings).toEqual([]);
    const files = readdirSync(app.outdir, { recursive: true, encoding: 'utf8' });
    const stageOf = (file) => files.find((one) => file.test(one)).split('/')[1];
    const stages = [/provider\.provider-helm/, /clusterproviderconfig\.edge/, /\/release\./].map(stageOf);
    expect(stages).toEqual(['2-packages', '3-definitions', '5-resources']);
  });

  test('two releases of one name are refused', () => {
    const { chart, target } = inChart();
    expect(() => new HelmRelease(chart, 'other', { target, chart: CHART, name: 'web' })).toThrow('would fight');
  });
});

describe('in a Composition', () => {
  async function installed(props: (c) => object = () => ({}), more = (_c, _release) => {}) {
    const built = running(
      { replicas: z.number().int().default(1), on: z.boolean().default(true) },
      (c, { target }) => more(c, new HelmRelease(c, 'web', { target, chart: CHART, workloads, ...props(c) })),
      { status: { up: z.boolean().optional() } },
    );
    await built.sim.settle({ healthy: true });
    return built;
  }

  test('values follow the XR, which is not ready until the provider has seen them', async () => {
    const { sim, xr } = await installed((c) => ({ values: { replicaCount: c.xr.spec.replicas } }));
    expect(xr).toBeReady();
    xr.patch({ spec: { replicas: 3 } });
    await sim.settle();
    expect(xr.resource('web').field('spec.forProvider')).toMatchObject({
      namespace: 'default',
      values: { replicaCount: 3 },
    });
    expect(xr.ready).toBe(false);
    await sim.settle({ healthy: true });
    expect(xr).toBeReady();
  });

  test.each([
    ['remote-web-server', 'stuckRollout', /^Deployment shop-web-\w+ on edge is not ready/],
    ['remote-web-server', 'deletedOnTarget', /external resource does not exist/],
    ['web', 'failed', /simulated failure/],
    ['web', 'targetUnreachable', /^Release .* connection refused/],
  ] as const)('the XR is red when %s is %s', async (key, state, message) => {
    const { sim, xr } = await installed(undefined, (c, release) => c.status({ up: release.ready }));
    expect(xr.status.up).toBe(true);
    xr.resource(key).become(state);
    await sim.settle();
    expect([xr.ready, xr.status.up, xr.waitingFor[0]]).toEqual([false, false, expect.stringMatching(message)]);
  });

  test('it is ready again when its target answers', async () => {
    const { sim, xr } = await installed();
    xr.resource('web').become('targetUnreachable');
    await sim.settle();
    xr.resource('remote-web-server').become('healthy');
    await sim.settle();
    expect(xr).toBeReady();
  });

  test('a release that Helm calls failed says why', async () => {
    const { sim, xr } = await installed();
    xr.resource('web').setStatus({ atProvider: { state: 'failed', releaseDescription: 'a hook failed' } });
    await sim.settle();
    expect(xr.waitingFor[0]).toMatch(/is not ready: Helm says: a hook failed$/);
  });

  test('what depends on it waits for its workloads too', async () => {
    const { sim, xr } = running({}, (c, { target }) => {
      const release = new HelmRelease(c, 'web', { target, chart: CHART, workloads });
      c.resource('after', Thing, {}, { dependsOn: [release] });
    });
    await sim.settle();
    xr.resource('web').become('healthy');
    await sim.settle();
    expect(xr.keys).toEqual(['remote-web-server', 'web']);
    xr.resource('remote-web-server').become('healthy');
    await sim.settle();
    expect(xr.keys).toContain('after');
  });

  test('secret values are in a Secret as text, and not in the Release', async () => {
    const password = 'a,b=c: "d"\n007';
    const { sim, xr } = await installed((c) => ({
      valuesFrom: [{ secretName: 'shared', key: 'web.yaml' }],
      secretValues: { auth: { password: c.lookUp('login', k8s.Secret, { name: 'login' }).secretValue('password') } },
    }));
    expect(xr.keys).toEqual([]);
    sim.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'login' }, stringData: { password } });
    await sim.settle({ healthy: true });
    const secret = xr.resource(xr.keys.find((key) => key.startsWith('web-values/')));
    expect(JSON.parse(atob(secret.field('data[values.yaml]') as string))).toEqual({ auth: { password } });
    expect(xr.resource('web').field('spec.forProvider.valuesFrom')).toEqual([
      { secretKeyRef: { name: 'shared', key: 'web.yaml' } },
      { secretKeyRef: { name: secret.name, key: 'values.yaml' } },
    ]);
  });

  test('an edit that reaches only the secret values is not ready until the provider has seen it', async () => {
    const { sim, xr } = await installed((c) => ({ secretValues: { replicaCount: c.xr.spec.replicas } }));
    xr.patch({ spec: { replicas: 3 } });
    await sim.settle();
    expect(xr.ready).toBe(false);
    xr.resource('web').become('healthy');
    await sim.settle();
    expect([xr.ready, sim.list(k8s.Secret).length]).toEqual([true, 1]);
  });

  test('a secret in plain values is refused', () => {
    const build = (c) => new HelmRelease(c, 'web', { chart: CHART, values: { password: x.generateSecret() } });
    expect(() => synth({}, build)).toThrow('Move it to secretValues');
  });

  test.each([
    [false, 0],
    [true, 1],
  ])('switched off with retain: %s, it leaves %i workloads', async (retain, left) => {
    const { sim, xr } = await installed((c) => ({ when: c.xr.spec.on, retain }));
    xr.patch({ spec: { on: false } });
    await sim.settle();
    expect([xr.keys, sim.target('edge').list().length]).toEqual([[], left]);
  });

  test('under a new id with previousKeys, it is the same release', async () => {
    const { sim, xr } = await installed();
    const before = xr.resource('web').manifest;
    const renamed = (c, { target }) =>
      new HelmRelease(c, 'site', { target, chart: CHART, workloads, previousKeys: ['web'] });
    sim.apply(synth({}, renamed).filter(({ kind }) => kind === 'Composition'));
    await sim.settle({ healthy: true });
    expect(xr).toBeReady();
    const { uid, annotations } = xr.resource('web').manifest.metadata;
    const name = 'crossplane.io/external-name';
    expect([uid, annotations[name]]).toEqual([before.metadata.uid, before.metadata.annotations[name]]);
  });

  test('under a new id with previousKeys, its Secrets and the Objects of its workloads stay', async () => {
    const props = () => ({ secretValues: { password: x.generateSecret() } });
    const { sim, xr } = await installed(props);
    const uids = () => xr.keys.map((key) => [key, xr.resource(key).manifest.metadata.uid]);
    const before = uids();
    const renamed = (c, { target }) =>
      new HelmRelease(c, 'site', { target, chart: CHART, workloads, ...props(), previousKeys: ['web'] });
    sim.apply(synth({}, renamed).filter(({ kind }) => kind === 'Composition'));
    await sim.settle({ healthy: true });
    expect([xr.ready, before.length, uids()]).toEqual([true, 4, before]);
  });

  test('a generated secret value outlives an edit, and a time when the release is off', async () => {
    const { sim, xr } = await installed((c) => {
      const kept = x.generateSecret();
      c.resource('kept', k8s.Secret, { stringData: { kept } });
      const auth = { password: x.generateSecret(), 'a url': x.str`redis://${x.generateSecret()}@cache` };
      return { when: c.xr.spec.on, secretValues: { replicas: c.xr.spec.replicas, auth, kept } };
    });
    const values = () =>
      JSON.parse(
        atob(xr.resource(xr.keys.find((key) => key.startsWith('web-values/'))).field('data[values.yaml]') as string),
      );
    const before = values();
    expect(before.auth).toEqual({
      password: atob(xr.resource('web-generated').field('data[auth.password]') as string),
      'a url': expect.stringMatching(/^redis:\/\/\w{32}@cache$/),
    });
    expect(Object.keys(xr.resource('web-generated').field('data') as object)).toHaveLength(2);
    for (const spec of [{ replicas: 3 }, { on: false }, { on: true }]) {
      xr.patch({ spec });
      await sim.settle({ healthy: true });
    }
    expect([xr.ready, values()]).toEqual([true, { ...before, replicas: 3 }]);
  });

  describe('in a loop', () => {
    const fields = { teams: z.array(z.string()) };
    const looped =
      (props) =>
      (c, { target, spec }) =>
        c.forEach(
          spec.teams,
          { key: (team) => team },
          (each, team) => new HelmRelease(each, 'web', { target, chart: CHART, workloads, ...props(team) }),
        );

    test.each([
      ['no name', () => ({ secretValues: { password: x.generateSecret() } })],
      ['a name from the item', (team) => ({ name: team })],
      ['a namespace from the item', (team) => ({ name: 'web', namespace: team })],
    ])('with %s, each round has a release', async (_how, props) => {
      const { sim, xr } = running(fields, looped(props), { spec: { teams: ['a', 'b'] } });
      await sim.settle({ healthy: true });
      expect(xr).toBeReady();
      expect(sim.target('edge').list()).toHaveLength(2);
    });

    test('a fixed name is refused', () => {
      expect(() =>
        synth(
          fields,
          looped(() => ({ name: 'web' })),
        ),
      ).toThrow('Put the item in the name prop');
    });
  });

  test('two cluster-scoped XRs cannot share a release', async () => {
    const build = (c, { target }) =>
      new HelmRelease(c, 'web', { target, chart: CHART, name: 'web', namespace: 'shared' });
    const { sim, xr, xrd } = running({}, build, { scope: 'Cluster' });
    await sim.settle({ healthy: true });
    const second = sim.applyXr(xrd, { metadata: { name: 'blog' }, spec: {} });
    await sim.settle({ healthy: true });
    expect([xr.ready, second.ready]).toEqual([true, false]);
    second.delete();
    await sim.settle();
    expect([xr.ready, xr.resource('web').exists]).toEqual([true, true]);
  });

  test('two XRs get a release each, and cannot share one that is named', async () => {
    const second = async (props) => {
      const { sim, xrd } = await installed(() => props);
      const xr = sim.applyXr(xrd, { metadata: { name: 'blog' }, spec: {} });
      await sim.settle({ healthy: true });
      return xr.ready;
    };
    expect([await second({}), await second({ name: 'web' })]).toEqual([true, false]);
  });

  test.each([
    [undefined, { verdict: 'applied', text: expect.stringContaining('names no workloads'), fix: expect.any(String) }],
    [workloads, { verdict: 'working', text: expect.any(String) }],
  ])('audit of a release with the workloads %j', async (named, green) => {
    const { app } = platform(
      {},
      (c, { target }) => new HelmRelease(c, 'web', { target, chart: CHART, workloads: named }),
    );
    const { apis } = await x.audit(app);
    expect(apis[0].compositions[0].resources.find(({ key }) => key === 'web').green).toEqual(green);
  });
});
