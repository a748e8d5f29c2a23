import { Testing } from 'cdk8s';
import fc from 'fast-check';
import { z } from 'zod';
import { Xrd } from '../../lib/crossplane/xrd';
import { immutable, keyedList, withRules } from '../../lib/schema';
import { admit } from '../../lib/schema/admission';
import { compositeSchema } from '../../lib/schema/composite';
import { toOpenApi } from '../../lib/schema/from-zod';
import { everyFeature, ruleCases } from '../schema/features';
import { type Cluster, crdOfXrd, eventually, installCrds, installXrd, startCluster } from './servers';
import { Connection } from './servers/connection';

let cluster: Cluster;
beforeAll(async () => (cluster = await startCluster()));
afterAll(() => cluster?.stop());

function define(kind: string, spec: z.ZodObject, props = {}) {
  const chart = Testing.chart();
  new Xrd(chart, 'xrd', { group: 'schema.example.org', kind, spec, ...props });
  return Testing.synth(chart)[0];
}

const widget = define('Widget', everyFeature, {
  status: z.object({ endpoint: z.object({ host: z.string(), port: z.int() }) }),
  immutableComposition: true,
  maxNameLength: 20,
  nameRules: [{ rule: "!self.metadata.name.startsWith('kube-')", message: 'that prefix is reserved' }],
  servedVersions: [{ name: 'v1alpha0', deprecationWarning: 'Use v1alpha1.' }],
  printerColumns: [{ name: 'PORT', jsonPath: '.status.endpoint.port' }],
  shortNames: ['wd'],
});

test('an XRD with every feature is accepted, and so is the CRD that Crossplane derives from it', async () => {
  await installCrds(cluster.client, 'crossplane', /compositeresourcedefinitions/);
  expect((await cluster.client.dryRun(widget)).spec).toMatchObject(widget.spec);
  await installXrd(cluster.client, widget);

  const xr = { apiVersion: 'schema.example.org/v1alpha1', kind: 'Widget', metadata: { name: 'partial' } };
  await cluster.client.apply({ ...xr, spec: { image: 'a' } });
  const { status } = await cluster.client.patchStatus(xr, { endpoint: { port: 1 } });
  expect(status).toEqual({ endpoint: { port: 1 } });
});

describe('synth and the API server agree on which rules a CRD can have', () => {
  const crdWith = (field: object) => {
    const xrd = define('Ruled', z.object({}));
    xrd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties = { field };
    return cluster.client.dryRun(crdOfXrd(xrd));
  };

  test.each(ruleCases.map(([schema, rule, fault]) => ({ schema, rule, fault })))('$rule', async (one) => {
    const attempt = crdWith({ ...toOpenApi(one.schema, 'test'), 'x-kubernetes-validations': [{ rule: one.rule }] });
    if (one.fault) await expect(attempt).rejects.toThrow(/x-kubernetes-validations/);
    else await expect(attempt).resolves.toBeDefined();
  });

  test('an immutable field of a list item needs bounds', async () => {
    const list = (value: z.ZodString) =>
      keyedList(z.array(z.object({ key: z.string(), value: immutable(value) })), 'key');
    expect(() => toOpenApi(list(z.string()), 'test')).toThrow(/budget/);
    const bounded = toOpenApi(list(z.string().max(10)), 'test');
    await expect(crdWith(bounded)).resolves.toBeDefined();
    delete bounded.items.properties.value.maxLength;
    await expect(crdWith(bounded)).rejects.toThrow(/budget/);
  });

  test('a default that a rule reads is spelled out', async () => {
    const range = withRules(z.object({ min: z.int().default(1) }), { rule: 'self.min > 0' }).prefault({});
    await expect(crdWith(toOpenApi(range, 'test'))).resolves.toBeDefined();
    await expect(crdWith({ ...toOpenApi(range, 'test'), default: {} })).rejects.toThrow(/no such key/);
  });
});

describe('admit() gives what the API server gives', () => {
  const schema = compositeSchema(widget.spec.versions[0].schema.openAPIV3Schema, 'Namespaced');
  const collection = '/apis/schema.example.org/v1alpha1/namespaces/default/widgets';
  const user = (name: string, role?: string) => ({ name, role });
  const choices: Record<string, unknown[]> = {
    image: ['b', 'Latest', '', 'x'.repeat(41), '😀'.repeat(40)],
    region: ['eu', 'us', 'asia'],
    zone: ['a', 'b'],
    slug: ['aÉ/', 'b', 'a1', 'a\n'],
    replicas: [10, 0, 7, 7, 11, -1],
    ratio: [0.5, 0.9, 0, 1],
    step: [10, 7],
    level: [2, 4],
    enabled: [true, true, false],
    note: ['x', 'TODO', null],
    port: [80, 'http'],
    storage: ['2Gi', '1024Mi', '1G', '1.5e9', 5, 2e9, 'lots'],
    backup: [{}, { days: null }, { days: 0, bucket: 'a' }, { bucket: 'b', typo: 1 }],
    scaling: [{ min: 3 }, { min: 5 }, { max: 0 }],
    network: [{ 'dns-name': 'a' }, { 'dns-name': 'b' }, { 'dns-name': 'a', namespace: 'n' }, {}],
    tags: [['a', 'b'], ['b', 'a'], ['a', 'a', 'a'], ['a', 'b', 'c', 'd'], ['toolong'], [null]],
    users: [[user('a'), user('b', 'write')], [user('b'), user('a')], [user('a'), user('a', 'write')], [{}]],
    steps: [[1, 2], [2, 1], [10, 10], []],
    env: [{ A: '1' }, { a: '1' }, { A: null }, { A: 1 }, { constructor: 'x' }],
    limits: [{ cpu: '1', gpu: 1 }, { memory: '1GB' }],
    values: [{ a: { b: null, c: [{ d: 1 }] } }],
    extra: [{ id: 1, more: { x: 1 } }, { id: 'x' }],
    anything: [1, [{ a: null }], { a: 1 }],
    owner: ['a@b.example', 'A B <a@b>', 'a', 'a b@c'],
    site: ['https://a.example/x?y', '/path', 'a.example', 'http://a b/', 'http://a:x/'],
    host: ['a.example', 'localhost', 'a-b', 'ab-c', 'a_b.example', 'a.b1'],
    address: ['10.0.0.1', '010.0.0.1', '10.0.0.256', '::1'],
    range: ['10.0.0.0/8', '10.0.0.0/33'],
    id: ['123e4567-e89b-12d3-a456-426614174000', '123'],
    until: ['2030-01-01T00:00:00Z', '2030-01-01T00:00:00.5+01:00', '2010-01-01T00:00:00Z', '2030-01-01'],
    day: ['2024-02-29', '2023-02-29'],
    blob: ['aGk=', 'aGk', ''],
    crossplane: [{ compositionRef: { name: 'a' } }, { compositionRef: { name: 'b' } }, { compositionRef: {} }],
    unknown: [{ a: 1 }],
  };
  const anyType = fc.constantFrom<unknown>(null, undefined, undefined, 'text', 3, 1.5, true, [], {});
  const edit = fc
    .constantFrom(...Object.keys(choices))
    .chain((key) =>
      fc.tuple(fc.constant(key), fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...choices[key]) }, anyType)),
    );
  // The API server lets a list pass for a string that has a format. admit() refuses it.
  const fair = edit.filter(([key, value]) => !(Array.isArray(value) && schema.properties.spec.properties[key]?.format));
  const edits = fc.array(fair, { minLength: 1, maxLength: 3 }).map(Object.fromEntries);
  const xr = (metadata: object, spec: object) =>
    JSON.parse(JSON.stringify({ apiVersion: 'schema.example.org/v1alpha1', kind: 'Widget', metadata, spec }));
  const seen = { accepted: 0, refused: 0 };

  async function compare(method: string, path: string, body: any, old?: object) {
    const ours = admit(schema, body, old);
    expect(ours.unchecked).toEqual([]);
    const send = (fieldValidation: string) =>
      new Connection(cluster.client.endpoint)
        .json(method, path, { body, query: { dryRun: 'All', fieldValidation } })
        .catch((error) => error.message as string);

    const real = await send('Ignore');
    const context = { spec: body.spec };
    if (typeof real === 'string') {
      seen.refused++;
      // It gives no path for a failed anyOf or allOf. We do.
      const lines = ours.problems.map(
        ({ path, message }) => `${path && !/must validate/.test(message) ? path : '<nil>'}: ${message}`,
      );
      const rest = lines.reduce((text, line) => text.replace(line, ''), real);
      expect({ ...context, invented: lines.filter((line) => !real.includes(line)), real }).toEqual({
        ...context,
        invented: [],
        real,
      });
      // Each path that it blames, we blame.
      const missed = [...rest.matchAll(/[ [](spec[^ :]*|metadata\.name): /g)].map(([, at]) => at);
      expect({
        ...context,
        real,
        missed: missed.filter((at) => !ours.problems.some(({ path }) => path === at)),
      }).toEqual({ ...context, real, missed: [] });
      expect(ours.problems).not.toEqual([]);
    } else {
      seen.accepted++;
      expect({ ...context, problems: ours.problems, stored: ours.object.spec }).toEqual({
        ...context,
        problems: [],
        stored: real.spec,
      });
      const strict = await send('Strict');
      const unknown = typeof strict === 'string' ? [...strict.matchAll(/unknown field "(.*?)"/g)] : [];
      expect(ours.pruned).toEqual(unknown.map(([, at]) => at).sort());
    }
  }

  beforeAll(() => installXrd(cluster.client, widget));
  beforeEach(() => Object.assign(seen, { accepted: 0, refused: 0 }));
  afterEach(() => expect(Math.min(seen.accepted, seen.refused)).toBeGreaterThan(30));

  test('for each sample value', async () => {
    for (const [key, values] of Object.entries(choices)) {
      for (const value of values) await compare('POST', collection, xr({ name: 'w' }, { image: 'a', [key]: value }));
    }
    for (const name of ['kube-w', 'w'.repeat(21)]) await compare('POST', collection, xr({ name }, { image: 'a' }));
  });

  test('on creation', async () => {
    const property = fc.asyncProperty(edits, (spec) =>
      compare('POST', collection, xr({ name: 'w' }, { image: 'a', ...spec })),
    );
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });

  test('on an update, also of an object that an older schema let in', async () => {
    const full = Object.fromEntries(
      Object.entries(choices).flatMap(([key, [first]]) => (key === 'unknown' ? [] : [[key, first]])),
    );
    delete full.limits;
    const { client } = cluster;
    const stored = [
      await client.create(xr({ name: 'bare' }, { image: 'a' })),
      await client.create(xr({ name: 'full' }, full)),
    ];

    const lax = define('Widget', z.looseObject({}), { servedVersions: ['v1alpha0'] });
    await installXrd(client, lax);
    const outdated = xr(
      { name: 'outdated' },
      { image: '', replicas: 11, scaling: { min: 5 }, steps: [2, 1], tags: ['a', 'a'] },
    );
    const { metadata } = await eventually('the lax schema', () => client.create(outdated));
    await installXrd(client, widget);
    await eventually('the strict schema', () =>
      client.create(xr({ name: 'w' }, {}), { dryRun: true }).then(
        () => false,
        () => true,
      ),
    );
    stored.push(await client.get({ ...outdated, metadata }));

    const property = fc.asyncProperty(fc.constantFrom(...stored), edits, (old, spec) => {
      const { name, resourceVersion } = old.metadata as any;
      return compare('PUT', `${collection}/${name}`, xr({ name, resourceVersion }, { ...old.spec, ...spec }), old);
    });
    await fc.assert(property, { seed: 2, numRuns: 600 });
  });
});
