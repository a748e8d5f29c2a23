import { ApiObject, Size } from 'cdk8s';
import * as x from 'cdk8s-crossplane';
import { Composition, EnvironmentConfig, k8s, Readiness, str } from 'cdk8s-crossplane';
import { z } from 'zod';
import { Bucket, configMap, platform, running, synth, Thing } from './platform';

const fields = {
  suffix: z.string().optional(),
  flag: z.boolean().default(false),
  ratio: z.number().default(1),
  size: z.enum(['small', 'large']).default('small'),
  list: z.array(z.string()).default([]),
};
const withSpec = (make) => (c, tools) => c.resource('thing', Thing, { spec: { value: make(tools.spec, c) } });
const key = { key: (item) => item };

test.each([
  [
    'an optional value in a name',
    (c, { spec }) => c.resource('thing', Thing, { metadata: { name: spec.suffix } }),
    'platform/app-default/thing: spec.suffix is optional, so it cannot be part of a name. Give it a fallback with orElse(), or a default in the schema.',
  ],
  [
    'an optional value in a string',
    withSpec((spec) => str`a-${spec.suffix}`),
    'platform/app-default/thing: spec.suffix is optional, so it cannot be part of a string',
  ],
  ['a misspelt field', withSpec((spec) => spec.sufix), 'thing: spec has no field "sufix". Its fields: suffix, flag'],
  [
    'a method',
    withSpec((spec) => spec.list.map(String)),
    'spec.list is of type array, so it has no field "map". Operations are functions',
  ],
  [
    'length as a field',
    withSpec((spec) => spec.list.length),
    'spec.list is of type array, so it has no field "length"',
  ],
  ['an index', withSpec((spec) => spec.list[0]), 'spec.list[0] cannot be read by position. Use at() or find()'],
  [
    'an index into a status',
    withSpec((_, c) => c.resource('other', Thing, { spec: { value: 1 } }).observed.status.addresses[0].ip),
    'status.addresses[0] cannot be read by position',
  ],
  [
    'a template literal',
    withSpec((spec) => `a-${spec.size}`),
    'spec.size is an expression: it has no value until Crossplane runs. Build text with str`...`',
  ],
  ['an operator', withSpec((spec) => spec.ratio + 1), 'use add(), eq() or lt() for operators'],
  ['a spread', withSpec((spec) => ({ ...spec })), 'use merge()'],
  ['a for loop', withSpec((spec) => [...spec.list]), 'Loop with forEach() or map()'],
  ['JSON.stringify', withSpec((spec) => JSON.stringify({ size: spec.size })), 'json()'],
  [
    'if',
    (_, { spec }) => (spec.flag ? 1 : 2),
    '[platform/app-default] spec.flag was built, but reaches no output. If it was tested with if',
  ],
  ['a negation', (_, { spec }) => !x.eq(spec.size, 'small'), 'eq(spec.size, ...) was built, but reaches no output'],
  [
    'if on an optional field',
    (c, { spec }) => spec.suffix && withSpec((spec) => spec.suffix)(c, { spec }),
    'spec.suffix was built, but reaches no output',
  ],
  [
    'one name for every round of a loop',
    (c, { spec }) => c.forEach(spec.list, key, (each) => each.resource('a', Thing, { metadata: { name: 'same' } })),
    'its name is the same for every item of the loop over spec.list',
  ],
  ['a missing arm', withSpec((spec) => x.match(spec.size, { small: 1 })), 'match() on spec.size has no arm for large'],
  [
    'arithmetic on fractions',
    withSpec((spec) => x.add(spec.ratio, 1)),
    'spec.ratio is of type number, so it cannot be given to add()',
  ],
  [
    'a string as a condition',
    withSpec((spec) => x.when(spec.size, 1)),
    'spec.size is of type string, so it cannot be a condition',
  ],
  ['null', withSpec(() => null), 'Use undefined to leave a field out'],
  ['a cdk8s value class', withSpec(() => Size.gibibytes(1)), 'a value of class Size cannot be part of a manifest'],
  [
    'a bad name',
    (c) => c.resource('a', k8s.Service, { metadata: { name: 'My.Service' } }),
    '"My.Service" is not a valid name',
  ],
  [
    'a bad label',
    (c) => c.resource('a', Thing, { metadata: { labels: { owner: 'a b' } } }),
    'the label owner has the value "a b"',
  ],
  [
    'a bad label key',
    (c) => c.resource('a', Thing, { metadata: { labels: { 'a/b/c': 'x' } } }),
    '"a/b/c" is not a valid key',
  ],
  [
    'a number as an annotation',
    (c) => c.resource('a', Thing, { metadata: { annotations: { port: 80 } } }),
    'must be a string',
  ],
  ['a bad key', (c) => c.resource('a/b', Thing, {}), '"a/b" is not a valid key'],
  ['a key used twice', (c) => [c.resource('a', Thing, {}), c.resource('a', Thing, {})], 'the key "a" is already taken'],
  [
    'another namespace',
    (c) => c.resource('a', Thing, { metadata: { namespace: 'gateway' } }),
    "Crossplane would put this in the XR's namespace",
  ],
  [
    'a cluster-scoped kind',
    (c) => c.resource('a', k8s.ClusterRole, {}),
    'a namespaced XR cannot compose a ClusterRole',
  ],
  [
    'retain on a native resource',
    (c) => c.resource('a', k8s.PersistentVolumeClaim, {}, { retain: true }),
    'a PersistentVolumeClaim cannot be retained',
  ],
  [
    'an external name on a native resource',
    (c) => c.resource('a', Thing, {}, { externalName: 'a' }),
    'only a managed resource has an external name',
  ],
  [
    'a Job that cleans itself up',
    (c) => c.resource('a', k8s.Job, { spec: { ttlSecondsAfterFinished: 30 } }),
    'Remove ttlSecondsAfterFinished',
  ],
  [
    'raw CEL on a native resource',
    (c) => c.resource('a', Thing, {}, { readiness: Readiness.deriveFromCelQuery('true') }),
    'only for a RemoteObject',
  ],
  [
    'connection details that are not written',
    (c) => c.resource('a', Bucket, { spec: {} }).connectionDetail('k'),
    'spec.writeConnectionSecretToRef',
  ],
  [
    'readiness as a switch',
    (c) => c.resource('b', Thing, {}, { when: c.resource('a', Thing, {}).ready }),
    'a.ready can turn false at any time',
  ],
  [
    'a renaming patch',
    (c) => c.resource('a', Thing, {}).patch({ metadata: { name: 'b' } }),
    'a patch cannot change the name',
  ],
  [
    'a reserved condition',
    (c) => c.condition('Ready', { status: true, reason: 'Fine' }),
    'the condition type "Ready" is taken',
  ],
  [
    'a static object',
    (c) => new ApiObject(c, 'a', { apiVersion: 'v1', kind: 'ConfigMap' }),
    'app-default/a is a static cdk8s object',
  ],
  [
    'a search with no labels',
    (c) => c.lookUpAll('a', Thing, { labels: {}, select: () => 1 }),
    'every Thing would be fetched',
  ],
  [
    'a cycle',
    (c) => {
      const a = c.resource('a', Thing, {});
      a.addDependency(c.resource('b', Thing, { spec: a.observed.spec }));
    },
    'these wait for each other: a -> b -> a',
  ],
  [
    'a value that has left its loop',
    (c, { spec }) => {
      let escaped;
      c.forEach(spec.list, key, (each) => (escaped = each.resource('a', Thing, {})));
      c.resource('b', Thing, { spec: escaped.observed.spec });
    },
    'a.spec exists only inside its loop. To read it outside, call collect()',
  ],
  [
    "a loop's resource that is added to the composition",
    (c, { spec }) => c.forEach(spec.list, key, (_each, item) => c.resource('a', Thing, { spec: { item } })),
    "a: spec.list[] exists only inside its loop. Add what reads it to the loop's own scope",
  ],
  [
    "another composition's value",
    (c, { chart, xrd }) => {
      const other = new Composition(chart, 'other', { xrd, default: true });
      c.resource('a', Thing, { spec: { name: other.xr.metadata.name } });
    },
    'metadata.name belongs to another Composition',
  ],
  [
    'one key for two kinds',
    (c, { chart, xrd }) => [
      c.resource('db', Thing, {}),
      new Composition(chart, 'other', { xrd, default: true }).resource('db', Bucket, {}),
    ],
    'an XR that switches composition would leave one behind',
  ],
  [
    'too long a chain of look-ups',
    (c) =>
      [1, 2, 3, 4, 5, 6].reduce((name, n) => c.lookUp(`l${n}`, k8s.ConfigMap, { name }).observed.data.next, 'first'),
    'l6: Crossplane follows a chain of at most 5 look-ups',
  ],
  [
    'environment data against its schema',
    (_, { chart }) =>
      new EnvironmentConfig(chart, 'cloud', { schema: z.object({ region: z.string() }), data: { regoin: 'eu' } }),
    'platform/cloud: data.regoin is not in the schema; data.region: Required value',
  ],
  [
    'a default that nothing would apply',
    (_, { chart }) =>
      new EnvironmentConfig(chart, 'cloud', { schema: z.object({ db: z.object({ port: z.int().default(1) }) }) }),
    'data.db.port has a default',
  ],
])('%s is refused, with the fix', (_, build, message) => {
  expect(() => synth(fields, build)).toThrow(message);
});

test('an unused value that is not a test gives a warning at synth', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  platform(fields, (_, { spec }) => x.upper(spec.size)).app.synth();
  expect(warn.mock.calls).toEqual([
    [expect.stringContaining('[platform/app-default] upper(spec.size, ...) was built, but reaches no output')],
  ]);
  warn.mockRestore();
});

test('the longest chain of look-ups that is allowed works', async () => {
  const { sim, xr } = running({}, (c) => {
    const last = [1, 2, 3, 4, 5].reduce(
      (name, n) => c.lookUp(`l${n}`, k8s.ConfigMap, { name }).observed.data.next,
      'n1',
    );
    c.resource('thing', Thing, { spec: { last } });
  });
  sim.apply([1, 2, 3, 4, 5].map((n) => configMap(`n${n}`, { next: `n${n + 1}` })));
  await sim.settle();
  expect(xr).toCompose('thing', { spec: { last: 'n6' } });
});
