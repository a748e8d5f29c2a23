import { ApiObject, Chart, Testing, Yaml } from 'cdk8s';
import * as x from 'cdk8s-crossplane';
import { k8s, ProviderConfigTarget, Readiness, RemoteObject } from 'cdk8s-crossplane';
import { Simulator } from 'cdk8s-crossplane/testing';
import * as kplus from 'cdk8s-plus-28';
import { z } from 'zod';
import { configMap, pod, running, synth, Thing } from '../composition/platform';

function inChart(build, targetProps = {}) {
  const app = Testing.app();
  const chart = new Chart(app, 'platform', { namespace: 'shop' });
  const target = new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' }, ...targetProps });
  build(chart, target, app);
  const manifests = Testing.synth(chart);
  return { app, target, manifests, objects: manifests.filter(({ kind }) => kind === 'Object') };
}

const send = (props, targetProps?) =>
  inChart((chart, target) => new RemoteObject(chart, 'web', { target, ...props }), targetProps);
const deployment = { apiVersion: 'apps/v1', kind: 'Deployment', spec: pod('nginx') };

test('a composed Service with no type is polled, under the revision that it has when it is watched', async () => {
  const sent = async (spec, props = {}) => {
    const { sim, xr } = running({}, (c) => {
      const target = new ProviderConfigTarget(Chart.of(c), 'edge', { kubeconfig: { secretName: 'edge' } });
      const manifest = { kind: k8s.Service, spec: { ports: [{ port: 80 }], ...spec } };
      new RemoteObject(c, 'web', { target, manifest, ...props });
    });
    await sim.step();
    const [object] = sim.list({ apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'Object' });
    expect(xr).toBeWaitingFor('it has not been created');
    return [object.manifest.spec.watch, object.manifest.metadata.annotations['cdk8s-crossplane/revision']];
  };
  const [isWatched, revision] = await sent({});
  expect(isWatched).toBe(false);
  expect(await sent({}, { watch: true })).toEqual([true, revision]);
  expect((await sent({ type: 'LoadBalancer' }))[0]).toBe(true);
  expect((await sent({}, { readiness: Readiness.condition() }))[0]).toBe(true);
});

describe('in a Chart', () => {
  test("a manifest gets its kind's rule, a watch, and the chart's namespace", () => {
    const { objects } = send({ manifest: deployment });
    expect(objects).toMatchObject([
      {
        metadata: { namespace: 'shop', labels: { 'cdk8s-crossplane/readiness': 'DeriveFromCelQuery' } },
        spec: { watch: true, forProvider: { manifest: { metadata: { name: 'web', namespace: 'shop' } } } },
      },
    ]);
    expect(Yaml.stringify(...objects)).toMatchSnapshot();
  });

  test('it is not ready over a stuck rollout', async () => {
    const sim = new Simulator(send({ manifest: deployment }).app);
    await sim.settle({ healthy: true });
    const [object] = sim.list({ apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'Object' });
    expect(object.condition('Ready')?.status).toBe('True');
    object.become('stuckRollout');
    await sim.settle();
    expect(object.condition('Ready')?.status).toBe('False');
  });

  test.each([
    [Readiness.successfulCreate(), { policy: 'SuccessfulCreate' }],
    [Readiness.deriveFromObject(), { policy: 'DeriveFromObject' }],
    [Readiness.allTrue(), { policy: 'AllTrue' }],
    [
      Readiness.deriveFromCelQuery('object.status.up == true'),
      { policy: 'DeriveFromCelQuery', celQuery: 'object.status.up == true' },
    ],
  ])('each policy can be chosen: %#', (readiness, expected) => {
    const [object] = send({ manifest: { kind: Thing }, readiness }).objects;
    expect(object.spec.readiness).toEqual(expected);
    expect(object.metadata.labels['cdk8s-crossplane/readiness']).toBe(expected.policy);
  });

  test('a cdk8s-plus construct is moved to the target, with later changes to it', () => {
    const { manifests, objects } = inChart((chart, target) => {
      const web = new kplus.Deployment(chart, 'web', { containers: [{ image: 'nginx', portNumber: 80 }] });
      web.exposeViaService();
      new RemoteObject(chart, 'ship', { target, source: web });
      web.metadata.addLabel('added', 'later');
    });
    expect(objects.map(({ spec }) => spec.forProvider.manifest.kind).sort()).toEqual(['Deployment', 'Service']);
    expect(JSON.stringify(objects)).toContain('"added":"later"');
    expect(manifests.map(({ kind }) => kind)).not.toContain('Deployment');
  });

  test('so is a whole Chart, with kinds of its own, and Secrets in the form that the provider can apply', () => {
    const { app, objects } = inChart((chart, target, app) => {
      const there = new Chart(app, 'there', { namespace: 'tools' });
      new kplus.Namespace(there, 'namespace', { metadata: { name: 'tools' } });
      new kplus.Secret(there, 'secret', { metadata: { name: 'token' }, stringData: { token: 'é' } });
      new ApiObject(there, 'thing', { apiVersion: Thing.apiVersion, kind: 'Thing', metadata: { name: 'one' } });
      new RemoteObject(chart, 'ship', { target, source: there, kinds: [Thing] });
    });
    const [namespace, secret, thing] = objects.map(({ spec }) => spec);
    expect(namespace.forProvider.manifest.metadata).toEqual({ name: 'tools' });
    expect(secret.forProvider.manifest).toMatchObject({ data: { token: 'w6k=' }, metadata: { namespace: 'tools' } });
    expect(secret.forProvider.manifest.stringData).toBeUndefined();
    expect([namespace.watch, secret.watch, thing.watch]).toEqual([false, false, true]);
    expect(app.charts.map(({ node }) => node.id)).toEqual(['platform']);
  });

  test.each([
    [{ observeOnly: true }, ['Observe'], ['get', 'patch']],
    [{ createOnly: true }, ['Observe', 'Create'], ['get', 'create', 'patch']],
    [{ retain: true }, ['Observe', 'Create', 'Update'], ['get', 'create', 'patch']],
  ])('%j limits the policies, and the rights on the target', (props, policies, verbs) => {
    const { objects, target } = send({ manifest: configMap('a', {}), watch: false, ...props });
    expect(objects[0].spec.managementPolicies).toEqual(policies);
    const { rules }: any = target.accessManifests().find(({ kind }) => kind === 'ClusterRole');
    expect(rules[0].verbs.toSorted()).toEqual(verbs.toSorted());
  });

  test.each([
    [{}, 'platform/web: give either manifest or source'],
    [{ manifest: { apiVersion: 'a.io/v1', kind: 'Odd' } }, 'Odd (a.io/v1) is not a built-in kind'],
    [{ manifest: { kind: { ...Thing, readiness: undefined } } }, 'has no readiness rule'],
    [{ manifest: { kind: 'ConfigMap' }, observeOnly: true }, 'observeOnly needs the name'],
    [{ manifest: { kind: 'ConfigMap' }, when: true }, 'when works only in a Composition'],
    [{ manifest: configMap('a', { b: x.upper('c') }) }, 'is an expression, which has a value only in a Composition'],
    [{ manifest: configMap('Not Valid', {}) }, '"Not Valid" is not a valid name'],
    [
      { manifest: deployment, readiness: Readiness.deriveFromCelQuery('object.status.ready') },
      'is not known to be a bool',
    ],
    [{ manifest: deployment, readiness: Readiness.deriveFromCelQuery('object.status ==') }, 'is not valid CEL'],
    [
      { manifest: deployment, readiness: Readiness.deriveFromCelQuery("self.a == 'b'") },
      'Its only variable is "object"',
    ],
    [
      { manifest: deployment, readiness: Readiness.deriveFromCelQuery("object.a.lowerAscii() == 'b'") },
      'uses lowerAscii',
    ],
    [
      { manifest: deployment, readiness: Readiness.rule((o: any) => x.eq(x.sha256(o.a), 'b')) },
      'cannot be part of a remote readiness rule',
    ],
  ])('bad props are refused: %#', (props, message) => {
    expect(() => send(props)).toThrow(message);
  });

  test('a namespace outside the account is refused', () => {
    expect(() => send({ manifest: deployment }, { watch: false, account: { namespaces: ['other'] } })).toThrow(
      'has no rights in "shop"',
    );
  });

  test('two Objects for one thing are refused', () => {
    const twice = (chart, target) =>
      ['a', 'b'].map((id) => new RemoteObject(chart, id, { target, manifest: configMap('same', {}) as any }));
    expect(() => inChart(twice)).toThrow('The two would fight on the target');
  });

  test('an object added to a source afterwards is not lost in silence', () => {
    const late = (chart, target) => {
      const web = new kplus.Deployment(chart, 'web', { containers: [{ image: 'nginx', portNumber: 80 }] });
      new RemoteObject(chart, 'ship', { target, source: web });
      web.exposeViaService();
    };
    expect(() => inChart(late)).toThrow('was added after platform/web was sent');
  });
});

describe('in a Composition', () => {
  test("it lands in the XR's namespace, under the name that a Chart would give its Object", async () => {
    const manifest: any = configMap('settings', { a: 'b' });
    const { sim, xr } = running({}, (c, { target }) => new RemoteObject(c, 'settings', { target, manifest }));
    await sim.settle();
    expect(sim.target('edge').get(k8s.ConfigMap, 'settings', 'default').field('data')).toEqual({ a: 'b' });
    const [fixed] = send({ manifest: configMap('settings', {}, { namespace: 'default' }) }).objects;
    expect(xr.resource('remote-settings').name).toBe(fixed.metadata.name);
  });

  test('an observed object gives typed fields, and is never written or deleted', async () => {
    const { sim, xr } = running(
      {},
      (c, { target }) => {
        const info = new RemoteObject(c, 'info', {
          target,
          observeOnly: true,
          manifest: { kind: 'ConfigMap', metadata: { name: 'info' } },
        });
        c.status({ region: info.observed.data.region });
      },
      { status: { region: z.string() } },
    );
    await sim.settle();
    const info = sim.target('edge').get(k8s.ConfigMap, 'info');
    expect([xr.ready, info.exists]).toEqual([false, false]);

    sim.target('edge').apply(configMap('info', { region: 'eu' }));
    const before = info.manifest;
    await sim.settle();
    expect([xr.ready, xr.status.region]).toEqual([true, 'eu']);
    xr.delete();
    await sim.settle();
    expect(info.manifest).toEqual(before);
  });

  describe('among several targets', () => {
    const among =
      (name) =>
      (c, { chart, spec, target }) => {
        const limited = new ProviderConfigTarget(chart, 'far', {
          kubeconfig: { secretName: 'far' },
          configNamespace: 'default',
          watch: false,
        });
        new RemoteObject(c, 'a', {
          target: { among: [target, limited], name: name(spec) },
          manifest: { kind: 'ConfigMap' },
        });
      };

    test.each([
      ['edge', 'ClusterProviderConfig', true],
      ['far', 'ProviderConfig', false],
    ])('the XR chooses %s, for good', async (name, kind, watch) => {
      const { sim, xr } = running(
        { on: z.enum(['edge', 'far']) },
        among((spec) => spec.on),
        { spec: { on: name } },
      );
      await sim.step();
      expect(xr).toCompose('remote-a', { spec: { providerConfigRef: { kind, name }, watch } });
      expect(() => xr.patch({ spec: { on: name === 'edge' ? 'far' : 'edge' } })).toThrow('spec.on');
    });

    test('and cannot name another provider config', async () => {
      const { sim, xr } = running(
        { on: z.string().max(9) },
        among((spec) => spec.on),
        { spec: { on: 'admin' } },
      );
      await sim.step();
      expect(xr).toFailWith('which is "admin"');
    });
  });

  test('a construct is refused', () => {
    const build = (c, { chart, target }) =>
      new RemoteObject(c, 'a', { target, source: new kplus.ConfigMap(chart, 'map') });
    expect(() => synth({}, build)).toThrow('would be the same for every XR');
  });
});
