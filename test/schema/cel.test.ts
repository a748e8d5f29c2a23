import { evaluateCel, inspectCel } from '../../lib/schema/cel';
import { modulesLoadedBy } from '../runner/modules-loaded';

const object = { count: 1, ratio: 0.5, list: [1, 2], empty: null, constructor: 'c', status: { ready: true } };
const plain = (source) => evaluateCel(source, { object });
const extended = (source) => evaluateCel(source, { object }, { kubernetes: true });

test.each([
  ['object.count + 1', 2],
  ['object.ratio * 2.0', 1],
  ['object.list.map(x, x * 2)', [2, 4]],
  ['object.status', { ready: true }],
  ['object.constructor', 'c'],
  ['has(object.toString)', false],
  ["'empty' in object && has(object.empty) && 2 in object.list", true],
  ['object.missing == 1 || true', true],
  ["type(timestamp('2020-01-01T00:00:00Z')) == google.protobuf.Timestamp", true],
])('%s', (source, value) => expect(plain(source)).toEqual({ kind: 'value', value }));

test.each([
  ['object.missing', 'no such key: missing', undefined],
  ['has(object.missing.field)', 'no such key: missing', undefined],
  ['has(other.field)', "undeclared reference to 'other'", true],
  ["true || 'A'.lowerAscii() == 'a'", "undeclared reference to 'lowerAscii'", true],
  ['object.?count.hasValue()', 'undeclared reference', true],
  ['1 +', 'syntax error', true],
  ["'a'.matches('(?=a)')", 'error parsing regexp', undefined],
])('%s is an error', (source, text, whileCompiling) => {
  expect(plain(source)).toEqual({ kind: 'error', message: expect.stringContaining(text), whileCompiling });
});

describe("with Kubernetes' extensions", () => {
  test.each([
    "'A,b'.lowerAscii().split(',') == ['a', 'b']",
    'object.list.sum() == 3 && object.list.max() == 2 && object.list.isSorted() && object.list.indexOf(2) == 1',
    'sets.contains(object.list, [2]) && !sets.intersects(object.list, [3])',
    "quantity('1Gi') == quantity('1024Mi') && quantity('1G').isLessThan(quantity('1Gi'))",
    "quantity('1500m').add(quantity('.5')).asInteger() == 2 && !isQuantity('1GB')",
    "object.?missing.field.orValue(3) == 3 && object.?status.ready.value() && '.?a' != ''",
  ])('%s', (source) => expect(extended(source)).toEqual({ kind: 'value', value: true }));

  test.each(["true || isURL('x')", 'object.list.all(i, x, x > i)', 'object.list[?0].hasValue()'])(
    '%s cannot be evaluated, which is not a pass',
    (source) => expect(extended(source).kind).toBe('unsupported'),
  );
});

test('inspection lists functions and variables', () => {
  expect(inspectCel('object.a.exists(x, size(x.trim()) > limit)')).toEqual({
    functions: ['size', 'trim'],
    extensions: ['trim'],
    variables: ['object', 'limit'],
    isBoolean: true,
  });
  expect(inspectCel('a ==').syntaxError).toMatch(/1:3/);
});

test.each([
  ['a.b == 1', true],
  ['has(a.b) ? a.c > 1 : false', true],
  ['a.exists_one(x, x)', true],
  ['a.ready', false],
  ['has(a.b) ? a.b : false', false],
  ['a.filter(x, x)', false],
])('%s is statically boolean: %s', (source, expected) => expect(inspectCel(source).isBoolean).toBe(expected));

test('CEL and RE2 are loaded on first use, not on import', () => {
  const heavyIn = (script: string) => {
    const paths = modulesLoadedBy(script).join('\n');
    return ['@bufbuild/cel', 're2js'].filter((name) => paths.includes(`/node_modules/${name}/`));
  };
  expect(heavyIn(`require('./lib/crossplane/xrd'); require('./lib/schema/cel')`)).toEqual([]);
  expect(heavyIn(`require('./lib/schema/cel').evaluateCel("'a'.matches('a')", {})`)).toEqual([
    '@bufbuild/cel',
    're2js',
  ]);
});
