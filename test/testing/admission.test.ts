import { App as CdkApp, ApiObject, Chart } from 'cdk8s';
import { Simulator } from '../../lib/testing';
import { App, Bucket, composition, ConfigMap, doc, Secret, simulate, statusDoc, templateStep, xrd } from './platform';
import { scratch } from './scratch';

const metadata = { name: 'orders', namespace: 'shop' };

describe('an XR', () => {
  const spec = {
    type: 'object',
    required: ['image'],
    properties: {
      image: { type: 'string' },
      replicas: { type: 'integer', default: 2, maximum: 9 },
      tier: { type: 'string', 'x-kubernetes-validations': [{ rule: 'self == oldSelf', message: 'tier is fixed' }] },
    },
  };
  const start = () => new Simulator([xrd({ spec }), composition('')]);

  test('gets its defaults and the default namespace', () => {
    const app = start().applyXr(App, { metadata: { name: 'a' }, spec: { image: 'x' } });
    expect([app.namespace, app.field('spec.replicas')]).toEqual(['default', 2]);
  });

  test('is pruned and defaulted as soon as the XRD changes, at the same generation', async () => {
    const sim = start();
    const body = { metadata, spec: { image: 'x', tier: 'gold' } };
    const app = sim.applyXr(App, body);
    await sim.settle();
    const generation = app.field('metadata.generation');

    const properties = { image: spec.properties.image, zone: { type: 'string', default: 'a' } };
    sim.apply(xrd({ spec: { ...spec, properties } }));
    expect(app.field('spec')).toEqual({ image: 'x', zone: 'a', crossplane: expect.any(Object) });
    expect(await sim.settle()).toChangeNothing();
    expect(app.field('metadata.generation')).toBe(generation);
    expect(app.patch({ spec: { image: 'y' } }).field('spec.zone')).toBe('a');
    expect(() => sim.applyXr(App, body)).toThrow('spec.tier: field not declared');
  });

  test('moves to the version that a changed XRD makes referenceable', () => {
    const sim = start();
    const app = sim.applyXr(App, { metadata, spec: { image: 'x' } });
    const [v1] = (xrd({ spec }).spec as any).versions;
    sim.apply(
      xrd({
        versions: [
          { ...v1, referenceable: false },
          { ...v1, name: 'v2' },
        ],
      }),
    );
    expect(app.patch({ spec: { image: 'y' } }).manifest.apiVersion).toBe('example.org/v2');
  });

  test('keeps a default that it was given when the XRD changes it', () => {
    const sim = start();
    const app = sim.applyXr(App, { metadata, spec: { image: 'x' } });
    sim.apply(
      xrd({ spec: { ...spec, properties: { ...spec.properties, replicas: { type: 'integer', default: 5 } } } }),
    );
    expect(app.patch({ spec: { image: 'y' } }).field('spec.replicas')).toBe(2);
  });

  test.each([
    [{}, 'spec.image: Required value'],
    [{ image: 'x', replicas: 10 }, 'spec.replicas: Invalid value: 10'],
    [{ image: 'x', imgae: 'x' }, 'spec.imgae: field not declared in schema'],
    [{ image: 1.1 }, 'must be of type string'],
  ])('with the spec %j is refused', (given, message) => {
    expect(() => start().applyXr(App, { metadata, spec: given })).toThrow(message);
  });

  test('is left as it was by an edit that a CEL rule refuses', () => {
    const app = start().applyXr(App, { metadata, spec: { image: 'x', tier: 'gold' } });
    expect(() => app.patch({ spec: { image: 'y', tier: 'tin' } })).toThrow('tier is fixed');
    expect(app.field('spec.image')).toBe('x');
  });

  test.each([
    [{ ...App, metadata: { name: 'a'.repeat(64) }, spec: { image: 'x' } }, 'metadata.name: Too long'],
    [{ ...App, apiVersion: 'example.org/v9', metadata }, 'It is served as example.org/v1'],
    [{ ...App, kind: 'Ap', metadata }, 'No XRD defines Ap.example.org. The XRDs given define: App.example.org.'],
    [{ ...App, spec: {} }, 'this App has no metadata.name'],
  ])('%j is refused', (xr, message) => {
    expect(() => start().applyXr(xr)).toThrow(message);
  });

  test('from a file is refused with its line', () => {
    const file = scratch('xr.yaml', 'apiVersion: example.org/v1\nkind: App\nmetadata: {name: a}\nspec:\n  image: on\n');
    expect(() => start().applyXr(file)).toThrow(`${file}:5: App default/a is refused: spec.image`);
  });

  test('from a cdk8s App is refused with its construct path', () => {
    const app = new CdkApp();
    const chart = new Chart(app, 'platform');
    new ApiObject(chart, 'orders', { ...App, metadata, spec: {} });
    new ApiObject(chart, 'xrd', xrd({ spec }));
    expect(() => new Simulator(app)).toThrow('platform/orders: App shop/orders is refused');
  });

  test('with a rule that cannot be evaluated here is admitted, with a warning', async () => {
    const version = { type: 'string', 'x-kubernetes-validations': [{ rule: 'semver(self).major() > 0' }] };
    const sim = new Simulator([xrd({ spec: { type: 'object', properties: { version } } }), composition('')]);
    sim.applyXr(App, { metadata, spec: { version: 'x' } });
    expect((await sim.settle()).warnings).toMatchObject([
      { message: expect.stringMatching(/^Not checked: spec.version/) },
    ]);
  });

  test('with such a rule on its status is warned of too', async () => {
    const version = { type: 'string', 'x-kubernetes-validations': [{ rule: 'semver(self).major() > 0' }] };
    const { sim } = simulate(statusDoc('{ version: x }'), { status: { version } });
    expect((await sim.settle()).warnings).toMatchObject([
      { message: expect.stringMatching(/^Not checked: status.version/) },
    ]);
  });

  test('is a copy, both ways', () => {
    const body = { metadata, spec: { image: 'x' } };
    const app = start().applyXr(App, body);
    body.spec.image = 'changed';
    (app.manifest as any).spec.image = 'changed';
    expect(app.field('spec.image')).toBe('x');
  });
});

describe('a composed resource with a CRD', () => {
  const forProvider = { type: 'object', required: ['region'], properties: { region: { type: 'string' } } };
  const atProvider = { type: 'object', properties: { arn: { type: 'string' }, port: { type: 'number' } } };
  const spec = { type: 'object', properties: { forProvider, paused: { type: 'boolean', default: false } } };
  const openAPIV3Schema = {
    type: 'object',
    properties: { spec, status: { type: 'object', properties: { atProvider } } },
  };
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'buckets.s3.aws.m.upbound.io' },
    spec: {
      ...{ group: 's3.aws.m.upbound.io', names: { kind: 'Bucket' }, scope: 'Namespaced' },
      versions: [{ name: 'v1beta1', served: true, schema: { openAPIV3Schema } }],
    },
  };
  const compose = async (fields: string) => {
    const template = doc('a', Bucket, `spec: { forProvider: ${fields} }`, 'name: b') + doc('z', ConfigMap);
    const { sim, app } = simulate(template, { also: [crd] });
    await sim.settle({ healthy: true });
    return app;
  };

  test('is defaulted, and reports what its CRD declares', async () => {
    expect(await compose('{ region: eu }')).toCompose('a', {
      spec: { paused: false },
      status: { atProvider: { arn: 'arn:aws:s3:eu-west-1:123456789012:bucket/b', port: 5432 } },
    });
  });

  test('that is invalid is skipped', async () => {
    const app = await compose('{}');
    expect(app).toFailWith('spec.forProvider.region: Required value');
    expect([app.keys, app.condition('Synced')?.message]).toEqual([['z'], 'Unsynced resources: a']);
  });

  test('that has an unknown field stops the pass', async () => {
    const app = await compose('{ region: eu, regoin: us }');
    expect(app.condition('Synced')?.message).toMatch(
      /typed patch object .* \.spec\.forProvider\.regoin: field not declared/,
    );
    expect(app.keys).toEqual([]);
  });
});

describe('selection', () => {
  const named = (name: string, labels = {}, key = name) => composition(doc(key, ConfigMap), { name, labels });
  const both = [named('aws', { cloud: 'aws' }), named('gcp', { cloud: 'gcp' })];
  const bySelector = { compositionSelector: { matchLabels: { cloud: 'gcp' } } };
  const aws = { name: 'aws' };

  test.each([
    ['the default', { defaultCompositionRef: aws }, {}, 'aws'],
    ['a selector over the default', { defaultCompositionRef: aws }, bySelector, 'gcp'],
    ['a reference over a selector', {}, { ...bySelector, compositionRef: aws }, 'aws'],
    ['the enforced one over a reference', { enforcedCompositionRef: aws }, { compositionRef: { name: 'gcp' } }, 'aws'],
  ])('takes %s', async (_, settings, crossplane, expected) => {
    const sim = new Simulator([xrd(settings), both]);
    const app = sim.applyXr(App, { metadata, spec: { crossplane } });
    expect((await sim.settle()).warnings).toEqual([]);
    expect(app.keys).toEqual([expected]);
  });

  test('warns when it is left to chance', async () => {
    const sim = new Simulator([xrd(), both, { ...App, metadata, spec: {} }]);
    expect((await sim.settle()).warnings[0].message).toContain('draws one of the compositions aws, gcp at random');
  });

  test('fails when nothing fits', async () => {
    const sim = new Simulator([xrd(), { ...App, metadata, spec: {} }]);
    await sim.settle();
    expect(sim.xrs[0]).toFailWith('cannot select Composition: no compatible Compositions found');
  });

  test('a new revision reaches each XR by its policy and its channel', async () => {
    const sim = new Simulator([xrd(), named('app', { channel: 'stable' }, 'old')]);
    const xrs = [
      {},
      { compositionUpdatePolicy: 'Manual' },
      { compositionRevisionSelector: { matchLabels: { channel: 'stable' } } },
    ].map((crossplane, n) => sim.applyXr(App, { metadata: { name: `xr${n}` }, spec: { crossplane } }));
    await sim.settle();
    await sim.apply(named('app', { channel: 'canary' }, 'new')).settle();
    expect(xrs.flatMap(({ keys }) => keys)).toEqual(['new', 'old', 'old']);
    await sim.apply(named('app', { channel: 'stable' }, 'new')).settle();
    expect(xrs.flatMap(({ keys }) => keys)).toEqual(['new', 'old', 'new']);
    await sim.apply(named('app', { channel: 'stable' }, 'old')).settle();
    expect(xrs.flatMap(({ keys }) => keys)).toEqual(['old', 'old', 'old']);
  });
});

describe('a v1 XRD', () => {
  const legacy = {
    ...xrd({ scope: undefined, claimNames: { kind: 'AppClaim' }, connectionSecretKeys: ['user'] }),
    apiVersion: 'apiextensions.crossplane.io/v1',
  };

  test('is cluster-scoped, keeps its machinery in spec, and publishes connection details', async () => {
    const details = `---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: CompositeConnectionDetails
data: { user: YQ==, other: Yg== }`;
    const sim = new Simulator([legacy, composition([templateStep(details)])]);
    const app = sim.applyXr(App, { metadata, spec: { writeConnectionSecretToRef: { name: 'out', namespace: 'ops' } } });
    await sim.settle();
    expect([app.namespace, app.field('spec.compositionRef.name')]).toEqual([undefined, 'app']);
    expect(sim.get(Secret, 'out', 'ops').field('data')).toEqual({ user: 'YQ==' });
  });
});

test.each([
  [xrd({ versions: [] }), 'spec.versions must be a list of at least one entry'],
  [xrd({ versions: [{ name: 'v1', served: true }] }), 'exactly one of spec.versions must be referenceable'],
  [xrd({ versions: [{ name: 'v1', served: true, referenceable: true }] }), 'openAPIV3Schema is missing'],
  [{ ...xrd(), spec: undefined }, 'spec.group is missing'],
  [composition([{ step: 'a' }]), 'spec.pipeline[0].functionRef.name is missing'],
  [composition([templateStep(''), templateStep('')]), 'two steps named render'],
])('a malformed definition is refused: %#', (manifest, message) => {
  expect(() => new Simulator(manifest)).toThrow(message);
});
