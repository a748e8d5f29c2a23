import fc from 'fast-check';
import { admit } from '../../lib/schema/admission';
import { toOpenApi } from '../../lib/schema/from-zod';
import { everyFeature } from './features';

const resource = (spec) => ({ type: 'object' as const, properties: { spec } });
const schema = resource(toOpenApi(everyFeature, 'test'));
const xr = (spec) => ({
  apiVersion: 'a.example/v1',
  kind: 'A',
  metadata: { name: 'a' },
  spec: { image: 'a', ...spec },
});
const lines = ({ problems }) => problems.map(({ path, message }) => `${path}: ${message}`);
const refusals = (spec, old?) => lines(admit(schema, xr(spec), old && xr(old)));

test('fills nested defaults, treats null as absent, and leaves its input alone', () => {
  const given = xr({ replicas: null, ratio: null, note: null, users: [{ name: 'a' }], enabled: false });
  const before = JSON.stringify(given);
  expect(admit(schema, given).object).toEqual(
    xr({
      backup: { days: 7 },
      enabled: false,
      note: null,
      region: 'eu',
      replicas: 1,
      scaling: { min: 1, max: 3 },
      storage: '1Gi',
      users: [{ name: 'a', role: 'read' }],
    }),
  );
  expect(JSON.stringify(given)).toBe(before);
});

test('prunes unknown fields, except in free-form objects', () => {
  const { object, pruned } = admit(
    schema,
    xr({ constructor: 1, users: [{ name: 'a', x: 1 }], values: { a: { b: 1 } } }),
  );
  expect(pruned).toEqual(['spec.constructor', 'spec.users[0].x']);
  expect(object.spec.values).toEqual({ a: { b: 1 } });
});

test.each([
  [{ image: undefined }, 'spec.image: Required value'],
  [{ region: 'asia' }, 'spec.region: Unsupported value: "asia": supported values: "eu", "us"'],
  [
    { replicas: '1' },
    'spec.replicas: Invalid value: "string": spec.replicas in body must be of type integer: "string"',
  ],
  [{ replicas: 11 }, 'spec.replicas: Invalid value: 11: spec.replicas in body should be less than or equal to 10'],
  [{ tags: ['a', 'a'] }, 'spec.tags[1]: Duplicate value: "a"'],
  [{ users: [{ name: 'a' }, { name: 'a', role: 'write' }] }, 'spec.users[1]: Duplicate value: {"name":"a"}'],
  [{ scaling: { min: 4 } }, 'spec.scaling.min: Invalid value: "object": min is above 3'],
  [{ enabled: true, replicas: 0 }, 'spec: Forbidden: needs a replica'],
  [{ env: { lower: '' } }, 'spec.env: Invalid value: "object": keys must match ^[A-Z_]+$'],
])('refuses %j', (spec, line) => expect(refusals(spec)).toEqual([line]));

describe('an update', () => {
  test.each([
    ['a change', { zone: 'a' }, { zone: 'b' }, 'spec.zone'],
    ['an addition', {}, { zone: 'a' }, 'spec.zone'],
    ['a removal', { zone: 'a' }, {}, 'spec.zone'],
    ['a return to the default', { region: 'us' }, {}, 'spec.region'],
    ['the removal of its parent', { network: { 'dns-name': 'a' } }, {}, 'spec.network.dns-name'],
    [
      'a change in a list',
      { users: [{ name: 'a' }] },
      { users: [{ name: 'b' }, { name: 'a', role: 'write' }] },
      'spec.users[1].role',
    ],
  ])('cannot make %s to an immutable field', (_, old, spec, path) => {
    expect(refusals(spec)).toEqual([]);
    expect(admit(schema, xr(spec), xr(old)).problems).toEqual([
      { path, message: expect.stringContaining('is immutable') },
    ]);
  });

  test('can reorder an immutable set', () => expect(refusals({ tags: ['a', 'b'] }, { tags: ['b', 'a'] })).toEqual([]));

  test('compares quantities by size', () => {
    expect(refusals({ storage: '1024Mi' }, { storage: '1Gi' })).toEqual([]);
    expect(refusals({ storage: '1G' }, { storage: '1Gi' })).toEqual([expect.stringContaining('cannot shrink')]);
  });

  test('is forgiven the faults that it leaves alone', () => {
    expect(refusals({ replicas: 11, image: 'b' }, { replicas: 11 })).toEqual([]);
    expect(refusals({ replicas: 12 }, { replicas: 11 })).toHaveLength(1);
  });
});

test('says what it could not check', () => {
  const odd = resource({ type: 'string', format: 'isbn', 'x-kubernetes-validations': [{ rule: 'isURL(self)' }] });
  expect(admit(odd, { spec: 'x' })).toMatchObject({
    problems: [],
    unchecked: ['spec: the format isbn is not checked', 'spec: cannot evaluate isURL() in the rule isURL(self)'],
  });
});

test('runs an optionalOldSelf rule on creation too', () => {
  const rule = { rule: 'self > 0 || (oldSelf.hasValue() && oldSelf.value() <= 0)', optionalOldSelf: true };
  const ruled = resource({ type: 'integer', 'x-kubernetes-validations': [rule] });
  expect(admit(ruled, { spec: 0 }).problems).toHaveLength(1);
  expect(admit(ruled, { spec: 0 }, { spec: -1 }).problems).toEqual([]);
});

test('takes any JSON, and changes nothing the second time', () => {
  const specs = fc.dictionary(fc.constantFrom(...Object.keys(everyFeature.shape), '__proto__'), fc.jsonValue(), {
    maxKeys: 3,
  });
  const property = fc.property(specs, (spec) => {
    const first = admit(schema, xr(spec));
    expect(admit(schema, first.object)).toEqual({ ...first, pruned: [] });
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
