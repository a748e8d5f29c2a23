import { createServer } from 'node:net';
import type { CompositionFunction } from '../../lib/testing';
import { leastSpec } from '../kubernetes/least-specs';
import { parseYaml } from '../../lib/manifests/yaml';
import { autoReadyStep, Bucket, ConfigMap, doc, lookUp, Secret, simulate, templateStep } from './platform';

const show = (expression: string) =>
  templateStep(doc('out', ConfigMap, `data: { out: {{ ${expression} | toJson | quote }} }`));
const shown = (app: any) => JSON.parse(app.resource('out').field('data.out'));
const custom = { step: 'custom', functionRef: { name: 'function-custom' } };
const found = (name: string, namespace: string, labels = {}) => ({
  ...ConfigMap,
  metadata: { name, namespace, labels },
});

describe('required resources', () => {
  const also = [found('b', 'red', { role: 'main' }), found('a', 'blue', { role: 'main' }), found('c', 'red')];
  const role = { matchLabels: { labels: { role: 'main' } } };

  test.each([
    [{ matchName: 'b', namespace: 'red' }, ['b']],
    [{ matchName: 'b' }, undefined],
    [role, ['a', 'b']],
    [{ ...role, namespace: 'red' }, ['b']],
    [{}, ['a', 'b', 'c']],
  ])('%j finds %j', async (selector, names) => {
    const requests: any[] = [];
    const run: CompositionFunction = (request) => {
      requests.push(request);
      return { requirements: { resources: { it: { ...ConfigMap, ...selector } } } };
    };
    await simulate([custom], { also, functions: { custom: run } }).sim.step();
    expect(requests).toHaveLength(2);
    expect(requests[0]).not.toHaveProperty('requiredResources');
    expect(requests[1].requiredResources.it.items?.map(({ resource }: any) => resource.metadata.name)).toEqual(names);
  });

  test('that never stabilise end the pass after six calls', async () => {
    let calls = 0;
    const run = () => ({ requirements: { resources: { it: { ...ConfigMap, matchName: `n${calls++}` } } } });
    const { sim, app } = simulate([custom], { functions: { 'function-custom': run } });
    await sim.step();
    expect(calls).toBe(6);
    expect(app).toFailWith("requirements didn't stabilize");
  });

  test('are never fetched by a step that fails without them', async () => {
    const template = `${lookUp('{ it: { apiVersion: v1, kind: ConfigMap, matchName: b, namespace: red } }')}
{{ if not (getExtraResources . "it") }}{{ fail "not found" }}{{ end }}`;
    const { sim, app } = simulate(template, { also });
    await sim.settle();
    expect(app).toFailWith('not found');
  });

  test('and credentials that a step declares are there on its first call', async () => {
    const step = {
      ...show(
        'list (index .requiredResources.it.items 0).resource.metadata.name .credentials.login.credentialData.data',
      ),
      requirements: { requiredResources: [{ requirementName: 'it', ...ConfigMap, name: 'c', namespace: 'red' }] },
      credentials: [{ name: 'login', source: 'Secret', secretRef: { name: 'login', namespace: 'ops' } }],
    };
    const { sim, app } = simulate([step], { also });
    await sim.step();
    expect(app).toFailWith('credential "login" from Secret: Secret "login" not found');
    await sim.apply({ ...Secret, metadata: { name: 'login', namespace: 'ops' }, stringData: { a: 'b' } }).step();
    expect(shown(app)).toEqual(['c', { a: 'Yg==' }]);
  });
});

test("a managed resource's connection details reach the pipeline", async () => {
  const bucket = doc('db', Bucket, 'spec: { forProvider: {}, writeConnectionSecretToRef: { name: conn } }');
  const reader = { ...show('dig "resources" "db" "connectionDetails" dict .observed'), step: 'read' };
  const { sim, app } = simulate([templateStep(bucket), reader]);
  await sim.settle({
    healthy: ({ kind }) => (kind === 'Bucket' ? { connectionDetails: { password: 'a' } } : undefined),
  });
  expect(shown(app)).toEqual({ password: 'YQ==' });
});

describe('function-environment-configs', () => {
  const config = (name: string, data: object, labels = {}) => ({
    ...{ apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' },
    ...{ metadata: { name, labels }, data },
  });
  const also = [
    config('base', { net: { a: 1, b: 1 } }),
    config('eu-1', { net: { b: 2 }, rank: 2 }, { region: 'eu' }),
    config('eu-2', { net: { b: 3 }, rank: 1 }, { region: 'eu' }),
  ];
  const run = async (spec: object) => {
    const input = { apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1', kind: 'Input', spec };
    const steps = [{ ...custom, input }, show('index .context "apiextensions.crossplane.io/environment"')];
    const { sim, app } = simulate(steps, { also, spec: { region: 'eu' } });
    await sim.step();
    return app;
  };
  const selector = (more = {}, label = {}) => ({
    type: 'Selector',
    selector: { matchLabels: [{ key: 'region', valueFromFieldPath: 'spec.region', ...label }], ...more },
  });

  test('merges defaults and configs in order', async () => {
    const environmentConfigs = [
      { ref: { name: 'base' } },
      selector({ mode: 'Multiple', sortByFieldPath: 'data.rank' }),
      { ref: { name: 'eu-2' }, toFieldPath: 'second.copy' },
      { ref: { name: 'absent' } },
      selector({}, { valueFromFieldPath: 'spec.absent', fromFieldPathPolicy: 'Optional' }),
    ];
    const app = await run({
      environmentConfigs,
      defaultData: { net: { a: 0, c: 0 } },
      policy: { resolution: 'Optional' },
    });
    expect(shown(app)).toEqual({
      ...{ apiVersion: 'internal.crossplane.io/v1alpha1', kind: 'Environment' },
      ...{ net: { a: 1, b: 2, c: 0 }, rank: 2, second: { copy: { net: { b: 3 }, rank: 1 } } },
    });
  });

  test.each([
    [{ ref: { name: 'absent' } }, 'Required environment config "absent" not found'],
    [selector(), 'expected exactly one required resource, got 2'],
    [selector({ mode: 'Multiple', minMatch: 3 }), 'expected at least 3 required resources, got 2'],
    [selector({}, { valueFromFieldPath: 'spec.absent' }), 'cannot get value from field path "spec.absent"'],
  ])('fails on %j', async (source, message) => {
    expect(await run({ environmentConfigs: [source] })).toFailWith(message);
  });
});

describe('function-extra-resources', () => {
  const run = async (...extraResources: object[]) => {
    const input = { apiVersion: 'extra-resources.fn.crossplane.io/v1beta1', kind: 'Input', spec: { extraResources } };
    const also = [found('b', 'blue', { role: 'main' }), found('a', 'red', { role: 'main' })];
    const { sim, app } = simulate(
      [{ ...custom, input }, show('index .context "apiextensions.crossplane.io/extra-resources"')],
      { also },
    );
    await sim.step();
    return app;
  };
  const byRole = (into: string, value: string, more = {}) => ({
    ...{ ...ConfigMap, into, type: 'Selector' },
    selector: { matchLabels: [{ key: 'role', type: 'Value', value }], ...more },
  });

  test('gives bare objects, sorted by name, and leaves out what matched nothing', async () => {
    const named = { ...ConfigMap, into: 'named', ref: { name: 'b' }, namespace: 'blue' };
    const app = await run(byRole('first', 'main', { maxMatch: 1 }), byRole('none', 'other'), named);
    const item = (name: string) => [expect.objectContaining({ metadata: expect.objectContaining({ name }) })];
    expect(shown(app)).toEqual({ first: item('a'), named: item('b') });
  });

  test('fails on a reference that is missing', async () => {
    expect(await run({ ...ConfigMap, into: 'x', ref: { name: 'no' } })).toFailWith(
      'Required extra resource "x" not found',
    );
  });
});

describe('function-auto-ready and the ready-made states', () => {
  const ready = async (
    apiVersion: string,
    kind: string,
    spec: string,
    state?: 'healthy' | 'stuckRollout' | 'failed',
  ) => {
    const whole = leastSpec(kind, parseYaml(spec)[0] as object);
    const { sim, app } = simulate(doc('a', { apiVersion, kind }, `spec: ${JSON.stringify(whole)}`));
    await sim.step();
    if (state) app.resource('a').become(state);
    await sim.settle();
    return app.ready;
  };

  test.each([
    ['apps/v1', 'Deployment', '{ replicas: 3 }'],
    ['apps/v1', 'StatefulSet', '{}'],
    ['apps/v1', 'DaemonSet', '{}'],
    ['apps/v1', 'ReplicaSet', '{}'],
    ['batch/v1', 'Job', '{}'],
    ['batch/v1', 'CronJob', '{}'],
    ['v1', 'Pod', '{}'],
    ['v1', 'Pod', '{ restartPolicy: Never }'],
    ['v1', 'PersistentVolumeClaim', '{}'],
    ['v1', 'Service', '{ type: LoadBalancer }'],
    ['networking.k8s.io/v1', 'Ingress', '{}'],
    ['autoscaling/v2', 'HorizontalPodAutoscaler', '{}'],
    ['cert-manager.io/v1', 'Certificate', '{}'],
    [Bucket.apiVersion, 'Bucket', '{ forProvider: {} }'],
  ])('%s %s %s is ready only once it is healthy', async (...type) => {
    expect([await ready(...type), await ready(...type, 'healthy')]).toEqual([false, true]);
  });

  test.each([
    ['apps/v1', 'Deployment', '{ replicas: 1 }', 'stuckRollout', true],
    ['apps/v1', 'Deployment', '{ replicas: 3 }', 'stuckRollout', false],
    ['apps/v1', 'Deployment', '{ replicas: 0 }', 'healthy', false],
    ['apps/v1', 'Deployment', '{}', 'failed', false],
    ['apps/v1', 'StatefulSet', '{}', 'stuckRollout', false],
    ['apps/v1', 'DaemonSet', '{}', 'stuckRollout', false],
    ['batch/v1', 'Job', '{}', 'failed', false],
    ['networking.k8s.io/v1', 'NetworkPolicy', '{}', 'healthy', false],
  ] as const)('%s %s %s in state %s is ready: %s', async (apiVersion, kind, spec, state, expected) => {
    expect(await ready(apiVersion, kind, spec, state)).toBe(expected);
  });

  test('a state that a kind does not have is refused', async () => {
    await expect(ready('v1', 'Service', '{}', 'stuckRollout')).rejects.toThrow('has no state "stuckRollout"');
  });
});

describe('finding a function', () => {
  test('goes by its package, whatever it is installed as', async () => {
    const spec = { package: 'xpkg.crossplane.io/crossplane-contrib/function-auto-ready:v0.7.0' };
    const installed = {
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Function',
      metadata: { name: 'function-custom' },
      spec,
    };
    const { sim, app } = simulate([templateStep(doc('a', ConfigMap)), custom], { also: [installed] });
    await sim.settle();
    expect(app).toBeReady();
  });

  test('refuses one that is not built in, and says how to run it', async () => {
    await expect(simulate([custom]).sim.step()).rejects.toThrow(
      /step "custom" uses function-custom, which is not built .*functions: \{ 'function-custom': 'localhost:9443' \}/,
    );
  });

  test('refuses a setting that is not modelled', async () => {
    const input = { apiVersion: 'autoready.fn.crossplane.io/v1beta1', kind: 'Input', celHealthCheckCustomization: {} };
    await expect(simulate([{ ...autoReadyStep, input }]).sim.step()).rejects.toThrow('does not model');
  });

  test('says so when nothing speaks gRPC at its address', async () => {
    const server = createServer((socket) => socket.destroy());
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    const address = `127.0.0.1:${(server.address() as any).port}`;
    try {
      const { sim } = simulate([custom], { functions: { custom: address } });
      await expect(sim.step()).rejects.toThrow(`No composition function answers at ${address}`);
    } finally {
      server.close();
    }
  });
});
