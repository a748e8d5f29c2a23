import { ApiObject, Chart, JsonPatch, Lazy, Testing, Yaml } from 'cdk8s';
import { Construct } from 'constructs';
import { z } from 'zod';
import { Xrd } from '../../lib/crossplane/xrd';
import { immutable, withRules } from '../../lib/schema';
import { admit } from '../../lib/schema/admission';
import { compositeSchema } from '../../lib/schema/composite';

const spec = z.object({
  region: z.enum(['eu', 'us']).default('eu').describe('Where the data lives.'),
  size: z.int().min(1),
  alias: z.object({ prefix: z.string().optional() }).optional(),
  readers: z.array(z.string()).default([]),
});
const status = z.object({
  endpoint: z.object({ host: z.string(), port: z.int() }),
  grants: z.array(z.object({ role: z.string() })).optional(),
});

function setUp(props = {}) {
  const chart = new Chart(Testing.app(), 'app', { namespace: 'team' });
  const xrd = new Xrd(chart, 'store', { group: 'platform.example.org', kind: 'Store', spec, status, ...props });
  const compose = (name, isDefault = false) => xrd._addComposition(name, new Construct(chart, name), isDefault);
  const synth = () => Testing.synth(chart);
  const refusals = (next, old) =>
    admit(compositeSchema(xrd.openApiSchema, xrd.scope), { spec: { size: 1, ...next } }, { spec: { size: 1, ...old } })
      .problems;
  return { chart, xrd, compose, synth, refusals };
}

test('writes an XRD that is named for its kind, has no namespace and is never pruned', () => {
  const { chart, xrd, compose, synth } = setUp({
    description: 'A bucket.',
    shortNames: ['st'],
    maxNameLength: 40,
    servedVersions: [{ name: 'v1alpha0', deprecationWarning: 'Use v1alpha1.' }],
    printerColumns: [{ name: 'PORT', jsonPath: '.status.endpoint.port' }],
  });
  compose('store-aws');
  xrd.instance(chart, 'photos', { spec: { size: 2 } });
  const [definition] = synth();
  expect(definition.metadata).toEqual({
    name: 'stores.platform.example.org',
    annotations: {
      'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
      'kustomize.toolkit.fluxcd.io/prune': 'disabled',
    },
  });
  expect(definition.spec.versions).toMatchObject([
    { name: 'v1alpha1', served: true, referenceable: true, additionalPrinterColumns: [{ type: 'integer' }] },
    { name: 'v1alpha0', served: true, referenceable: false, deprecated: true },
  ]);
  expect(Yaml.stringify(...synth())).toMatchSnapshot();
});

test('a status field that compositions would overwrite is refused', () => {
  const { compose } = setUp({ status: z.object({ observedGeneration: z.string() }) });
  expect(() => compose('store-aws')).toThrow('app/store: status.observedGeneration is written by every Composition');
});

test("a team's Argo CD options join ours", () => {
  const { xrd } = setUp({ annotations: { 'argocd.argoproj.io/sync-options': 'Replace=true, Prune=confirm' } });
  expect(ApiObject.of(xrd).toJson().metadata.annotations['argocd.argoproj.io/sync-options']).toBe(
    'Prune=confirm,Delete=false,Replace=true',
  );
});

test.each([
  ['Policy', 'policies'],
  ['Gateway', 'gateways'],
  ['Ingress', 'ingresses'],
])('the plural of %s is %s', (kind, plural) => expect(setUp({ kind }).xrd.plural).toBe(plural));

test('no status field is required outside lists, yet compositions can read the contract', () => {
  const { xrd } = setUp();
  const emitted = xrd.openApiSchema.properties.status;
  expect([emitted.required, emitted.properties.endpoint.required]).toEqual([undefined, undefined]);
  expect(emitted.properties.grants.items.required).toEqual(['role']);
  expect(xrd._statusSchema).toMatchObject({
    required: ['endpoint'],
    properties: { endpoint: { required: ['host', 'port'] } },
  });
});

test('a field that feeds a name becomes immutable, once', () => {
  const { xrd, refusals, synth } = setUp();
  expect(refusals({ alias: { prefix: 'a' } }, {})).toEqual([]);
  xrd._makeImmutable(['alias', 'prefix']);
  const once = synth();
  xrd._makeImmutable(['alias', 'prefix']);
  expect(synth()).toEqual(once);
  expect(refusals({ alias: { prefix: 'a' } }, {})).toMatchObject([{ path: 'spec.alias.prefix' }]);
  expect(refusals({ alias: {} }, {})).toEqual([]);

  xrd._makeImmutable(['readers', '0']);
  expect(refusals({ readers: ['a'] }, {})).toMatchObject([{ path: 'spec.readers' }]);
  expect(() => xrd._makeImmutable(['szie'])).toThrow(/spec\.szie .* not declared/);
  // Freezing all of a loose spec would stop Crossplane from writing spec.crossplane.
  expect(() => setUp({ spec: spec.loose() }).xrd._makeImmutable(['extra'])).toThrow(/not declared/);
});

describe('compositions', () => {
  const chosen = (name) => ({ crossplane: { compositionRef: { name } } });

  test('the only one is the default', () => {
    const { xrd, compose, synth } = setUp();
    compose('aws');
    xrd._setDefaultRevisionSelector(xrd, { channel: 'stable' });
    expect(synth()[0].spec).toMatchObject({
      defaultCompositionRef: { name: 'aws' },
      defaultCompositionRevisionSelector: { matchLabels: { channel: 'stable' } },
    });
  });

  test('several need exactly one default', () => {
    const { compose, synth } = setUp();
    compose('aws');
    compose('gcp');
    expect(synth).toThrow(/\[app\/store\] Store has several compositions \(aws, gcp\) and no default/);
    compose('azure', true);
    expect(synth()[0].spec.defaultCompositionRef).toEqual({ name: 'azure' });
    expect(() => compose('local', true)).toThrow(/app\/local: the default .* is already "azure"/);
  });

  test('two cannot share a name', () => {
    const { chart, xrd, compose } = setUp();
    compose('aws');
    expect(() => xrd._addComposition('aws', new Construct(chart, 'again'), false)).toThrow(
      /app\/again: .* at app\/aws/,
    );
  });

  test('the default must exist, here or elsewhere', () => {
    expect(setUp({ defaultComposition: 'aws' }).synth).toThrow(/defaultComposition is "aws".*externalCompositions/);
    const { synth } = setUp({ defaultComposition: 'aws', externalCompositions: ['aws', 'gcp'] });
    expect(synth()[0].spec.defaultCompositionRef).toEqual({ name: 'aws' });
  });

  test('a frozen choice can be made once', () => {
    const { refusals } = setUp({ immutableComposition: true });
    expect(refusals(chosen('a'), {})).toEqual([]);
    expect(refusals({ ...chosen('a'), size: 2 }, chosen('a'))).toEqual([]);
    expect(refusals(chosen('b'), chosen('a'))).toMatchObject([{ path: 'spec.crossplane.compositionRef' }]);
    expect(refusals({}, chosen('a'))).toHaveLength(1);
  });

  test('a rule can read the choice', () => {
    const rule = "self.?crossplane.compositionRef.name.orValue('') != 'big' || self.size > 9";
    const { refusals } = setUp({ rules: [{ rule, message: 'too small' }] });
    expect(refusals(chosen('big'), {})).toEqual([{ path: 'spec', message: 'Invalid value: "object": too small' }]);
  });
});

describe('an instance', () => {
  test('is named for its id, and holds only what was written', () => {
    const { chart, xrd, compose, synth } = setUp();
    compose('aws');
    xrd.instance(new Construct(chart, 'nested'), 'photos', { spec: { size: 2 }, composition: { name: 'aws' } });
    expect(synth()[1]).toEqual({
      apiVersion: 'platform.example.org/v1alpha1',
      kind: 'Store',
      metadata: { name: 'photos', namespace: 'team' },
      spec: { size: 2, crossplane: { compositionRef: { name: 'aws' } } },
    });
  });

  test('of a cluster-scoped kind has no namespace', () => {
    const { chart, xrd, synth } = setUp({ scope: 'Cluster' });
    xrd.instance(chart, 'photos', { spec: { size: 2 } });
    expect(synth()[1].metadata).toEqual({ name: 'photos' });
    expect(() => xrd.instance(chart, 'b', { namespace: 'a', spec: { size: 2 } })).toThrow(
      /app\/b: .* Remove namespace/,
    );
  });

  test('is admitted as it will be written', () => {
    const { chart, xrd, synth } = setUp();
    const xr = xrd.instance(chart, 'photos', { spec: { size: Lazy.any({ produce: () => 2 }) } });
    expect(synth()[1].spec).toEqual({ size: 2 });
    xr.addJsonPatch(JsonPatch.replace('/spec/size', 0));
    expect(synth).toThrow(/spec\.size: Invalid value: 0/);
  });

  test.each([
    [{ spec: {} }, /spec\.size: Required value\. Set it/],
    [{ spec: undefined, composition: 'aws' }, /spec\.size: Required value/],
    [{ spec: { size: 1, alias: { prefx: 'a' } } }, /spec\.alias\.prefx is not a field of Store\. Use one of: prefix/],
    [{ spec: { size: 1, region: null } }, /spec\.region is null/],
    [{ name: 'Photos' }, /"Photos" is not a valid name/],
    [{ name: 'p'.repeat(11) }, /metadata\.name: Too long: may not be more than 10/],
    [{ name: 'x-photos' }, /x- is reserved/],
    [{ namespace: 'a.b' }, /not a valid namespace/],
    [{ composition: 'gpc' }, /composition is "gpc", and Store has no such composition/],
    [{ composition: 'a', spec: { size: 1, crossplane: { compositionRef: { name: 'b' } } } }, /Keep one/],
  ])('is refused with %j', (props: any, fix) => {
    const nameRules = [{ rule: "!self.metadata.name.startsWith('x-')", message: 'x- is reserved' }];
    const attempt = () => {
      const { chart, xrd, synth } = setUp({ maxNameLength: 10, nameRules });
      xrd.instance(chart, 'photos', { spec: { size: 1 }, ...props });
      synth();
    };
    expect(attempt).toThrow(/app\/photos/);
    expect(attempt).toThrow(fix);
  });
});

test.each([
  [{ group: 'platform' }, /group is "platform"\. Use a lower-case domain/],
  [{ group: undefined }, /group is missing/],
  [{ group: 'apps.k8s.io' }, /Use your own/],
  [{ kind: 'data-store' }, /starting with a capital/],
  [{ plural: 'Stores' }, /such as "stores"/],
  [{ plural: 's'.repeat(43) }, /It has 64 characters/],
  [{ version: 'V1' }, /such as "v1alpha1"/],
  [{ servedVersions: ['v1alpha1'] }, /served already/],
  [{ scope: 'LegacyCluster' }, /"Namespaced" or "Cluster"/],
  [{ maxNameLength: 64 }, /from 1 to 63/],
  [{ spec: { size: z.int() } }, /Use z\.object/],
  [{ spec: z.object({ crossplane: z.string() }) }, /spec\.crossplane is Crossplane's own/],
  [{ spec: immutable(spec) }, /Call immutable\(\) on its fields/],
  [{ spec: withRules(spec, { rule: 'self.szie > 1' }) }, /spec has the rule .* no such field/],
  [{ spec: z.object({ a: z.date() }) }, /spec\.a uses zod's date/],
  [{ status: z.object({ conditions: z.string() }) }, /status\.conditions is Crossplane's own/],
  [{ status: z.looseObject({}) }, /freeFormObject/],
  [{ nameRules: [{ rule: 'self.name != ""' }] }, /reads \.name/],
  [{ printerColumns: [{ name: 'HOST', jsonPath: '.status.host' }] }, /The fields there are: endpoint, grants/],
  [{ printerColumns: [{ name: 'Ready', jsonPath: '.spec.size' }] }, /a name of its own/],
  [{ printerColumns: [{ name: 'R', jsonPath: '.spec.region', type: 'integer' }] }, /Leave type out/],
])('refuses bad props, with the path and the fix (%#)', (props, fix) => {
  expect(() => setUp(props)).toThrow(/^app\/store: /);
  expect(() => setUp(props)).toThrow(fix);
});

test('a control plane has each kind once', () => {
  const { chart } = setUp();
  expect(() => new Xrd(chart, 'again', { group: 'platform.example.org', kind: 'Store', spec })).toThrow(
    /at app\/store/,
  );
});
