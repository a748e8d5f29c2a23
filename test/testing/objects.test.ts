import { Simulator } from '../../lib/testing';
import { leastSpec } from '../kubernetes/least-specs';
import { Bucket, ConfigMap, Deployment, doc, KubernetesObject, Secret, simulate } from './platform';

const edge = { kind: 'ClusterProviderConfig', name: 'edge' };
const at = { name: 'web', namespace: 'shop' };
const rolledOut =
  'has(object.status.availableReplicas) && object.status.observedGeneration == object.metadata.generation && ' +
  'object.status.replicas == object.spec.replicas && object.status.availableReplicas == object.spec.replicas';
const cel = (celQuery: string) => ({ readiness: { policy: 'DeriveFromCelQuery', celQuery } });

/** A simulator with one Object and no XR. */
function wrap(manifest: object, spec: object = {}, options = {}) {
  const object = {
    ...KubernetesObject,
    metadata: at,
    spec: { providerConfigRef: edge, forProvider: { manifest }, ...spec },
  };
  const sim = new Simulator(object, options);
  return { sim, object: sim.get(KubernetesObject, 'web', 'shop'), target: sim.target('edge') };
}
const deployment = { ...Deployment, metadata: at, spec: leastSpec('Deployment') };
const settings = { ...ConfigMap, metadata: at, data: { a: '1' } };

describe('readiness', () => {
  test.each([
    ['the default policy', {}, 'True', 'True', 'True'],
    ['DeriveFromObject', { readiness: { policy: 'DeriveFromObject' } }, 'False', 'False', 'False'],
    ['AllTrue', { readiness: { policy: 'AllTrue' } }, 'False', 'True', 'True'],
    ['a strict query', cel(rolledOut), 'False', 'True', 'False'],
    ['a query that is not statically bool', cel('object.spec.paused'), 'False', 'False', 'False'],
  ])('of a new, a healthy and a stuck Deployment under %s', async (_, spec, ...expected) => {
    const { sim, object } = wrap({ ...deployment, spec: leastSpec('Deployment', { paused: true }) }, spec);
    const seen = [];
    for (const state of [undefined, 'healthy', 'stuckRollout'] as const) {
      if (state) object.become(state);
      await sim.settle();
      seen.push(object.condition('Ready')?.status);
    }
    expect(seen).toEqual(expected);
  });

  test('a Deployment that is recreated is not available while its rollout is stuck', async () => {
    const recreated = { ...deployment, spec: leastSpec('Deployment', { strategy: { type: 'Recreate' } }) };
    const { sim, object } = wrap(recreated, { readiness: { policy: 'AllTrue' } });
    const seen = [];
    for (const state of ['healthy', 'stuckRollout'] as const) {
      await sim.settle();
      object.become(state);
      await sim.settle();
      seen.push(object.condition('Ready')?.status);
    }
    expect(seen).toEqual(['True', 'False']);
  });

  test.each([
    ['object.status.replicas == 1', 'failed to eval the program: no such key: replicas'],
    ['object.kind.lowerAscii() == "a"', "failed to compile query: undeclared reference to 'lowerAscii'"],
  ])('%s gives its error, and leaves Synced alone', async (query, message) => {
    const { sim, object } = wrap(deployment, cel(query));
    await sim.settle();
    expect(object.condition('Ready')).toMatchObject({ status: 'False', reason: 'Unavailable', message });
    expect(object.condition('Ready')).not.toHaveProperty('observedGeneration');
    expect(object.condition('Synced')).toMatchObject({ status: 'True', observedGeneration: 1 });
  });
});

describe('the target', () => {
  test('shows an edit in atProvider only once the provider has acted', async () => {
    const { sim, object } = wrap(settings);
    await sim.settle();
    object.patch({ spec: { forProvider: { manifest: { data: { a: '2' } } } } });
    await sim.step({ providers: false });
    expect(object.field('status.atProvider.manifest.data.a')).toBe('1');
    expect(object.condition('Synced')?.observedGeneration).toBe(1);
    const { changed } = await sim.step();
    expect(changed).toMatchObject([{ kind: 'ConfigMap', target: 'edge' }]);
    expect(object.field('status.atProvider.manifest.data.a')).toBe('2');
    expect(object.condition('Synced')?.observedGeneration).toBe(2);
  });

  test.each([
    [true, true, true],
    [true, false, false],
    [false, true, false],
  ])('with the flag %s and spec.watch %s, a deletion is seen before the poll: %s', async (flag, watch, seen) => {
    const { sim, object } = wrap(settings, { watch });
    const containers = [{ name: 'package-runtime', args: flag ? ['--enable-watches'] : [] }];
    const spec = { deploymentTemplate: { spec: { template: { spec: { containers } } } } };
    sim.apply({
      apiVersion: 'pkg.crossplane.io/v1beta1',
      kind: 'DeploymentRuntimeConfig',
      metadata: { name: 'a' },
      spec,
    });
    await sim.settle();
    object.become('deletedOnTarget');
    await sim.settle({ poll: false });
    expect(object.remote.exists).toBe(seen);
    await sim.settle();
    expect(object.remote.exists).toBe(true);
  });

  test('that is unreachable leaves a stale Ready, and recovers', async () => {
    const { sim, object } = wrap(settings);
    await sim.settle();
    object.become('targetUnreachable');
    await sim.settle();
    expect(object.condition('Ready')?.status).toBe('True');
    expect(object.condition('Synced')?.message).toMatch(/^observe failed: cannot get object: .*connection refused/);
    object.become('healthy');
    await sim.settle();
    expect(object.condition('Synced')?.status).toBe('True');
  });

  test('is a cluster of its own for each provider config', async () => {
    const { sim, target } = wrap(settings);
    await sim.settle();
    expect([target, sim.target('core'), sim].map((cluster) => cluster.list(ConfigMap).length)).toEqual([1, 0, 0]);
  });

  const config = (name: string, source: string) => ({
    ...{ apiVersion: KubernetesObject.apiVersion, kind: 'ClusterProviderConfig', metadata: { name } },
    spec: { credentials: { source } },
  });

  test('is refused when no provider config has its name', () => {
    const sim = wrap(settings).sim.apply(config('edge', 'Secret'));
    expect(sim.target('edge').list()).toEqual([]);
    expect(() => sim.target('egde')).toThrow(/no provider config "egde".*ClusterProviderConfig edge/);
  });

  test('is the control plane under InjectedIdentity', async () => {
    const { sim } = wrap(settings);
    await sim.apply(config('edge', 'InjectedIdentity')).settle();
    expect(sim.get(ConfigMap, 'web', 'shop').exists).toBe(true);
  });

  test.each([
    ['a config that is missing', settings, (sim: Simulator) => sim.apply(config('other', 'Secret')), 'connect failed'],
    ['no namespace', { ...ConfigMap, metadata: { name: 'a' } }, () => {}, 'an empty namespace may not be set'],
    ['a Secret with only stringData', { ...Secret, metadata: at, stringData: { a: 'b' } }, () => {}, 'observed state'],
    [
      'a namespace that it lacks',
      settings,
      (sim: Simulator) =>
        sim.target('edge').apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'other' } }),
      'namespaces "shop" not found',
    ],
  ])('is not Synced with %s', async (_, manifest, prepare, message) => {
    const { sim, object } = wrap(manifest);
    prepare(sim);
    await sim.settle();
    expect(object.condition('Synced')).toMatchObject({ status: 'False', message: expect.stringContaining(message) });
  });

  test('two Objects that want different values fight, and never settle', async () => {
    const { sim, object } = wrap(settings);
    const spec = { providerConfigRef: edge, forProvider: { manifest: { ...settings, data: { a: '2' } } } };
    sim.apply({ ...KubernetesObject, metadata: { ...at, name: `${object.name}-2` }, spec });
    await expect(sim.settle()).rejects.toThrow('ConfigMap shop/web on target edge: data.a: "1" -> "2"');
  });

  test.each([
    [true, { redacted: null }],
    [false, { password: 'c2VjcmV0' }],
  ])("with sanitizeSecrets %s, a Secret's data in atProvider is %j", async (sanitizeSecrets, data) => {
    const secret = { ...Secret, metadata: at, data: { password: 'c2VjcmV0' } };
    const { sim, object } = wrap(secret, {}, { provider: { sanitizeSecrets } });
    await sim.settle();
    expect(object.field('status.atProvider.manifest.data')).toEqual(data);
    expect(object.remote.field('data')).toEqual(secret.data);
  });
});

describe('management policies', () => {
  test.each([
    [['*'], { a: '2', kept: false }],
    [['Observe', 'Create'], { a: '1', kept: true }],
    [['Observe', 'Create', 'Update', 'LateInitialize'], { a: '2', kept: true }],
  ])('%j', async (managementPolicies, { a, kept }) => {
    const { sim, object } = wrap(settings, { managementPolicies });
    await sim.settle();
    const { remote } = object.patch({ spec: { forProvider: { manifest: { data: { a: '2' } } } } });
    await sim.settle();
    expect(remote.field('data.a')).toBe(a);
    object.delete();
    const { orphaned } = await sim.settle();
    expect([object.exists, remote.exists, orphaned.length]).toEqual([false, kept, Number(kept)]);
  });

  test('Observe alone reads what is there, and fails until it is', async () => {
    const { sim, object, target } = wrap({ ...ConfigMap, metadata: at }, { managementPolicies: ['Observe'] });
    await sim.settle();
    expect(object.condition('Synced')?.message).toBe('observe failed: external resource does not exist');
    target.apply(settings);
    await sim.settle();
    expect(object.field('status.atProvider.manifest.data')).toEqual({ a: '1' });
  });

  test('an unsupported combination is refused', async () => {
    const { sim, object } = wrap(settings, { managementPolicies: ['Create'] });
    expect(await sim.settle()).toChangeNothing();
    expect(object.condition('Synced')?.message).toContain('value([Create]) which is not supported');
  });
});

test('a reference patches the manifest, and holds the resource that it reads', async () => {
  const from = { ...ConfigMap, name: 'source', namespace: 'shop', fieldPath: 'data.x' };
  const { sim, object } = wrap(settings, { references: [{ patchesFrom: from, toFieldPath: 'data.b' }] });
  await sim.settle();
  expect(object.condition('Synced')?.message).toContain('cannot get referenced resource');
  await sim.apply({ ...ConfigMap, metadata: { name: 'source', namespace: 'shop' }, data: { x: 'patched' } }).settle();
  expect(object.remote.field('data')).toEqual({ a: '1', b: 'patched' });
  const source = sim.get(ConfigMap, 'source', 'shop');
  source.delete();
  await sim.settle();
  expect(source.exists).toBe(true);
  object.delete();
  await sim.settle();
  expect(source.exists).toBe(false);
});

test("an Object's connection details come from the target", async () => {
  const connectionDetails = [{ ...ConfigMap, ...at, fieldPath: 'data.a', toConnectionSecretKey: 'key' }];
  const { sim } = wrap(settings, { connectionDetails, writeConnectionSecretToRef: { name: 'out' } });
  await sim.settle();
  expect(sim.get(Secret, 'out', 'shop').field('data')).toEqual({ key: 'MQ==' });
});

describe('a Usage', () => {
  const Usage = { apiVersion: 'protection.crossplane.io/v1beta1', kind: 'Usage' };
  const party = (type: object, role: string) =>
    JSON.stringify({ ...type, resourceSelector: { matchControllerRef: true, matchLabels: { role } } });
  const all =
    doc('a-bucket', Bucket, 'spec: { forProvider: {} }', 'labels: { role: used }') +
    doc(
      'usage',
      Usage,
      `spec: { replayDeletion: true, of: ${party(Bucket, 'used')}, by: ${party(KubernetesObject, 'user')} }`,
    ) +
    doc(
      'web',
      KubernetesObject,
      `spec: { forProvider: { manifest: ${JSON.stringify(settings)} } }`,
      'labels: { role: user }',
    );

  test('refuses the deletion of what is in use', async () => {
    const { sim, app } = simulate(all);
    await sim.settle({ healthy: true });
    expect(app).toBeReady();
    expect(() => app.resource('a-bucket').delete()).toThrow(/is in-use by 1 usage\(s\).* by resource Object\/orders-/);
  });

  test.each([
    ['orders deletion when the XR is deleted', (app: any) => app.delete(), ['ConfigMap', 'Object', 'Usage', 'Bucket']],
    [
      'goes first, and orders nothing, when a pass omits it',
      (app: any) => app.patch({ spec: { off: true } }),
      ['Usage', 'Bucket', 'ConfigMap', 'Object'],
    ],
  ])('%s', async (_, act, order) => {
    const { sim, app } = simulate(`{{ if not $spec.off }}${all}{{ end }}`);
    await sim.settle({ healthy: true });
    act(app);
    const kinds = (await sim.settle()).deleted.map(({ kind }) => kind).filter((kind) => kind !== 'App');
    expect(kinds).toEqual(order);
  });
});
