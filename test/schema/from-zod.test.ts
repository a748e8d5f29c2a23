import { z } from 'zod';
import { freeFormObject, immutable, intOrString, keyedList, uniqueList, withRules } from '../../lib/schema';
import { toOpenApi } from '../../lib/schema/from-zod';
import { everyFeature, ruleCases } from './features';

const convert = (field) => toOpenApi(z.object({ field }), 'app/store', { path: 'spec' });
const fieldOf = (field) => convert(field).properties.field;

test('every feature has a structural form', () => {
  const schema = toOpenApi(everyFeature, 'test');
  expect(schema.required).toEqual(['image']);
  expect(schema).toMatchSnapshot();
});

test.each([
  ['an integer has no bounds of its own', z.int(), { type: 'integer' }],
  ['the tighter bound wins', z.number().gt(1).min(1).min(0), { type: 'number', minimum: 1, exclusiveMinimum: true }],
  ['flags are kept', z.string().regex(/^a.b$/is), { type: 'string', pattern: '(?is)^a.b$' }],
  ['a suffix is a pattern', z.string().endsWith('.x'), { type: 'string', pattern: '.*\\.x$' }],
  ['literals are an enum', z.union([z.literal('a'), z.enum(['b'])]), { type: 'string', enum: ['a', 'b'] }],
  ['a strict object is plain', z.strictObject({}), { type: 'object', properties: {} }],
  ['a named schema is inlined', z.string().meta({ id: 'Name', title: 'N' }), { type: 'string', title: 'N' }],
  ['free form', freeFormObject(), { type: 'object', 'x-kubernetes-preserve-unknown-fields': true }],
  [
    'int-or-string',
    intOrString(),
    { anyOf: [{ type: 'integer' }, { type: 'string' }], 'x-kubernetes-int-or-string': true },
  ],
  [
    'a record keyed by an enum has fields',
    z.record(z.enum(['a']), z.boolean()),
    { type: 'object', properties: { a: { type: 'boolean' } }, required: ['a'] },
  ],
])('%s', (_, source, expected) => expect(fieldOf(source)).toEqual(expected));

describe('an object whose fields have defaults', () => {
  const backup = z.object({ retention: z.object({ days: z.int().default(7) }) });

  test('defaults to empty, at every level', () => {
    const schema = convert(backup);
    expect(schema.required).toBeUndefined();
    expect(schema.properties.field).toMatchObject({ default: {}, properties: { retention: { default: {} } } });
  });

  test('stays absent when it is optional', () => expect(fieldOf(backup.optional()).default).toBeUndefined());

  test('stays required when it needs something', () => {
    expect(convert(backup.extend({ name: z.string() })).required).toEqual(['field']);
    expect(convert(withRules(backup, { rule: 'self.retention.days > 7' })).required).toEqual(['field']);
  });

  test('has them spelled out when a rule reads them', () => {
    expect(fieldOf(withRules(backup, { rule: 'self.retention.days > 0' })).default).toEqual({ retention: { days: 7 } });
  });
});

describe('annotations', () => {
  const orders = (steps) =>
    steps.length === 0
      ? [[]]
      : steps.flatMap((step) => orders(steps.filter((s) => s !== step)).map((rest) => [step, ...rest]));

  test('give the same schema in any order', () => {
    const steps = [immutable, uniqueList, (s) => s.optional(), (s) => s.default(['a']), (s) => s.describe('Tags.')];
    const results = orders(steps).map((order) => fieldOf(order.reduce((s, step) => step(s), z.array(z.string()))));
    expect(results).toHaveLength(120);
    for (const result of results) {
      expect(result).toEqual({
        type: 'array',
        items: { type: 'string' },
        default: ['a'],
        description: 'Tags.',
        'x-kubernetes-list-type': 'set',
        'x-kubernetes-validations': [{ rule: 'self == oldSelf', message: 'field is immutable' }],
      });
    }
  });

  test('survive extend(), also over a field, and further checks', () => {
    const ruled = withRules(z.object({ a: z.int() }), { rule: 'self.a > 0' });
    const extended = ruled.extend({ a: z.int().max(5), b: immutable(z.string()).min(1) }).strict();
    expect(fieldOf(extended)).toMatchObject({
      'x-kubernetes-validations': [{ rule: 'self.a > 0' }],
      properties: { b: { minLength: 1, 'x-kubernetes-validations': [{ rule: 'self == oldSelf' }] } },
    });
  });

  test('leave the original alone, and keep it parsing', () => {
    const name = z.string().min(2);
    expect(immutable(name).safeParse('a').success).toBe(false);
    expect(fieldOf(name)).toEqual({ type: 'string', minLength: 2 });
  });
});

describe('refuses, with the path and the alternative', () => {
  const tree = z.object({
    get children() {
      return z.array(tree);
    },
  });
  const item = z.object({ name: z.string().optional(), tags: z.array(z.string()) });
  let calls = 0;

  test.each([
    ['refine', z.string().refine(() => true), /withRules/],
    ['refine on a wrapper', z.string().optional().refine(Boolean), /withRules/],
    ['transform', z.string().transform(Number), /convert it in the composition/],
    ['trim', z.string().trim(), /stores what it is given/],
    ['coercion', z.coerce.number(), /intOrString/],
    ['catch', z.string().catch('a'), /\.default\(\)/],
    ['a look-ahead', z.string().regex(/^(?!x)/), /RE2 has no look-ahead/],
    ['a back-reference', z.string().regex(/(a)\1/), /RE2/],
    ['a union', z.union([z.string(), z.boolean()]), /has\(self\.a\) != has\(self\.b\)/],
    [
      'a discriminated union',
      z.discriminatedUnion('t', [z.object({ t: z.literal(1) }), z.object({ t: z.literal(2) })]),
      /one type/,
    ],
    ['a tuple', z.tuple([z.string()]), /a field for each position/],
    ['a date', z.date(), /z\.iso\.datetime/],
    ['a set', z.set(z.string()), /uniqueList/],
    ['an intersection', z.object({}).and(z.object({})), /extend/],
    ['recursion', tree, /\.children\[\*\] is recursive/],
    ['a catchall beside fields', z.object({ a: z.int() }).catchall(z.int()), /z\.record/],
    ['number keys', z.record(z.number(), z.string()), /keys that are not strings/],
    ['a function in place of a schema', z.string, /with the brackets/],
    ['a default outside the enum', z.enum(['s', 'l']).default('m' as 's'), /Unsupported value: "m"/],
    ['a default that breaks a rule', withRules(z.int().default(0), { rule: 'self > 0' }), /failed rule/],
    ['a default with an unknown field', z.object({}).default({ a: 1 } as never), /spec\.field\.a: not declared/],
    ['a default that changes', z.int().default(() => calls++), /constant/],
    ['a null default', z.string().nullable().default(null), /cdk8s would drop/],
    ['an empty range', z.int().min(2).max(1), /no value fits/],
    ['a set of objects', uniqueList(z.array(item) as any), /keyedList/],
    ['a set that is no list', uniqueList(z.string() as any), /z\.array/],
    ['an unknown list key', keyedList(z.array(item), 'id' as 'name'), /their fields: name, tags/],
    ['an optional list key', keyedList(z.array(item), 'name'), /Make it required/],
    ['a list key that is a list', keyedList(z.array(item), 'tags'), /not a scalar/],
    ['immutability in a plain list', z.array(z.object({ a: immutable(z.int()) })), /keyedList/],
    ['immutability of what CEL cannot see', immutable(z.unknown()), /cannot be immutable/],
    ['a message of two lines', withRules(z.int(), { rule: 'true', message: 'a\nb' }), /one line/],
    ['a wrong fieldPath', withRules(item, { rule: 'true', fieldPath: '.nmae' }), /no such field/],
    [
      'a message that is no string',
      withRules(z.int(), { rule: 'true', messageExpression: 'self' }),
      /must give a string/,
    ],
  ])('%s', (_, source, fix) => {
    expect(() => convert(source)).toThrow(/^app\/store: spec\.field/);
    expect(() => convert(source)).toThrow(fix);
  });
});

// test/cluster/schema.test.ts puts the same cases to a real API server.
test.each(ruleCases.map(([schema, rule, fault]) => ({ schema, rule, fault })))('judges $rule', (one) => {
  const attempt = () => fieldOf(withRules(one.schema, { rule: one.rule }));
  if (one.fault) expect(attempt).toThrow(one.fault);
  else expect(attempt()['x-kubernetes-validations']).toEqual([{ rule: one.rule }]);
});
