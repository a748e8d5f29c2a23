import { diff } from '../../../lib/checks/diff';
import { composition, configMap, lines, store, version, xrd } from './platform';

const text = { type: 'string' };
const field = (schema, more = {}) => ({ properties: { a: schema }, ...more });
const summary = ({ changes }) => changes.map(({ impact, type }) => `${impact} ${type}`);
const rule = (one) => ({ ...text, 'x-kubernetes-validations': [{ rule: one, message: String(Math.PI) }] });
const list = (items, more = {}) => ({ type: 'array', items, ...more });

test.each([
  ['a new optional field', {}, field(text), 'safe field-added'],
  ['a new required field', {}, field(text, { required: ['a'] }), 'breaking required-added'],
  [
    'a new required field with a default',
    {},
    field({ ...text, default: 'x' }, { required: ['a'] }),
    'safe field-added',
  ],
  ['a removed field', field(text), {}, 'breaking field-removed'],
  ['a field that becomes optional', field(text, { required: ['a'] }), field(text), 'safe required-removed'],
  ['another type', field(text), field({ type: 'integer' }), 'breaking type-changed'],
  ['a wider type', field({ type: 'integer' }), field({ type: 'number' }), 'safe type-widened'],
  ['a narrower type', field({ type: 'number' }), field({ type: 'integer' }), 'breaking type-changed'],
  [
    'a lost enum value',
    field({ ...text, enum: ['x', 'y'] }),
    field({ ...text, enum: ['x', 'z'] }),
    'breaking enum-restricted',
  ],
  ['a first enum', field(text), field({ ...text, enum: ['x'] }), 'breaking enum-restricted'],
  ['a new enum value', field({ ...text, enum: ['x'] }), field({ ...text, enum: ['y', 'x'] }), 'safe enum-expanded'],
  ['a new pattern', field(text), field({ ...text, pattern: '^a' }), 'breaking constraint-tightened'],
  ['a removed pattern', field({ ...text, pattern: '^a' }), field(text), 'safe constraint-loosened'],
  ['a first maximum', field(text), field({ ...text, maxLength: 9 }), 'breaking constraint-tightened'],
  ['a higher maximum', field({ ...text, maxLength: 3 }), field({ ...text, maxLength: 9 }), 'safe constraint-loosened'],
  [
    'a minimum of 0',
    field({ type: 'integer' }),
    field({ type: 'integer', minimum: 0 }),
    'breaking constraint-tightened',
  ],
  ['a higher minimum', field(list(text)), field(list(text, { minItems: 1 })), 'breaking constraint-tightened'],
  [
    'unique items',
    field(list(text)),
    field(list(text, { 'x-kubernetes-list-type': 'set' })),
    'breaking constraint-tightened',
  ],
  [
    'a field of an item',
    field(list({ type: 'object', ...field(text) })),
    field(list({ type: 'object' })),
    'breaking field-removed',
  ],
  [
    'another default',
    field({ ...text, default: 'x' }),
    field({ ...text, default: 'y' }),
    'new-objects-only default-changed',
  ],
  ['a new rule', field(text), field(rule('self == oldSelf')), 'breaking rule-added'],
  ['a removed rule', field(rule('self == oldSelf')), field(text), 'safe rule-removed'],
  ['a description', field(text), field({ ...text, description: 'The a.' }), undefined],
  ['a minLength of 0', field(text), field({ ...text, minLength: 0 }), undefined],
])('classifies %s', async (_, before, after, expected) => {
  const result = await diff([xrd(before)], [xrd(after)]);
  expect(summary(result)).toEqual(expected ? [expected] : []);
  expect(result.ok).toBe(!expected?.startsWith('breaking'));
});

test('a version that is no longer served is breaking, and so is a stored field that the next version lacks', async () => {
  const after = xrd({}, { versions: [version('v2', { properties: { tier: text } })] });
  expect(lines(await diff([xrd({ properties: { size: text } })], [after]))).toEqual([
    'breaking field-removed:stores.example.org:v1-v2:spec.size',
    'breaking version-removed:stores.example.org:v1',
    'safe field-added:stores.example.org:v1-v2:spec.tier',
    'safe version-added:stores.example.org:v2',
    'safe version-promoted:stores.example.org:v2',
  ]);
});

test('another scope is refused', async () => {
  expect(lines(await diff([xrd()], [xrd({}, { scope: 'Cluster' })]))).toEqual(['breaking refused:stores.example.org']);
});

describe('with an XR', () => {
  const sized = (value) => xrd({ properties: { size: { ...text, default: value } } });
  const uses = composition({ config: configMap('config', { size: '{{ $xr.spec.size | default `none` }}' }) });

  test('another plural deletes the XRD, its XRs and what they compose', async () => {
    const renamed = {
      ...xrd({}, { names: { kind: 'Store', plural: 'storepools' } }),
      metadata: { name: 'storepools.example.org' },
    };
    expect(lines(await diff([xrd(), uses, store()], [renamed, uses, store()]))).toEqual([
      'destructive deleted:CompositeResourceDefinition/stores.example.org',
      'destructive deleted:Store/shop/orders',
      'destructive deleted:Store/shop/orders:config',
      'safe created:CompositeResourceDefinition/storepools.example.org',
    ]);
  });

  test('a changed default does not reach it', async () => {
    const result = await diff([sized('small'), uses, store()], [sized('large'), uses, store()]);
    expect(summary(result)).toEqual(['new-objects-only default-changed']);
  });

  test('the default of a new field reaches it', async () => {
    const { changes } = await diff([xrd(), uses, store()], [sized('small'), uses, store()]);
    expect(changes.find(({ id }) => id.endsWith(':config'))?.fields).toEqual([
      { path: 'data.size', before: 'none', after: 'small' },
    ]);
  });

  test('a defaulted field that is removed is pruned from it', async () => {
    expect(lines(await diff([sized('small'), uses, store()], [xrd(), uses, store()]))).toEqual([
      'breaking field-removed:stores.example.org:v1:spec.size',
      'safe changed:Store/shop/orders',
      'safe changed:Store/shop/orders:config',
    ]);
  });

  test('an edit that the XRD forbids is refused', async () => {
    const frozen = xrd({ properties: { size: rule('self == oldSelf') } });
    const result = await diff([frozen, uses, store({ size: 'a' })], [frozen, uses, store({ size: 'b' })]);
    expect(lines(result)).toEqual(['breaking refused:Store/shop/orders']);
  });

  test('a new referenceable version keeps what it composes, though the composition must be created anew', async () => {
    const promoted = xrd({}, { versions: [version('v1', {}, {}, false), version('v2')] });
    const ported = {
      ...uses,
      spec: { ...uses.spec, compositeTypeRef: { apiVersion: 'example.org/v2', kind: 'Store' } },
    };
    const result = await diff([xrd(), uses, store()], [promoted, ported, store()]);
    expect(result.notChecked).toEqual([]);
    expect(lines(result).filter((line) => !line.startsWith('safe'))).toEqual(['breaking refused:Composition/store']);
    expect(lines(result).filter((line) => line.endsWith(':config'))).toEqual([]);
  });

  test('a second composition is not shown as an edit of a default that nobody wrote', async () => {
    const { changes } = await diff([xrd(), uses], [xrd(), uses, composition({}, 'other')]);
    const change = changes.find(({ type }) => type === 'setting-changed');
    expect([change?.message, change?.fields ?? []]).toEqual([expect.stringMatching(/^It has no default/), []]);
  });

  test('a new default composition does not move it', async () => {
    const side = (name) => [xrd({}, { defaultCompositionRef: { name } }), uses, composition({}, 'other'), store()];
    expect(summary(await diff(side('store'), side('other')))).toEqual(['new-objects-only setting-changed']);
  });
});
