// Generated requests for function-patch-and-transform.
import { ENVIRONMENT_KEY } from '../../../lib/simulator/functions/environment-configs';
import type { Dice } from '../../runner/dice';

const VALUES = {
  text: 'Orders-eu-1',
  digits: '42',
  truth: 'true',
  quantity: '512Mi',
  encoded: 'aMOpbGxv',
  document: '{"a":[1,2.5]}',
  empty: '',
  count: 3,
  one: 1,
  ratio: -2.5,
  large: 21474836480,
  flag: true,
  off: false,
  nothing: null,
  list: ['a', 'b', 2],
  none: [],
  items: [{ name: 'a', size: 1 }, { name: 'b' }],
  labels: { 'example.org/team': 'shop', tier: '', nested: { keep: 1, list: ['x'] } },
};
const OTHERS = {
  text: 'base',
  empty: '',
  count: 0,
  nothing: null,
  list: ['b', 'c', 2],
  none: [],
  items: [{ name: 'x', size: 0 }, { name: 'y' }],
  labels: { tier: 'gold', other: 'o', nested: { keep: 2, list: ['x', 'y'] } },
};
const PATHS = [
  ...Object.keys(VALUES),
  ...['list[1]', 'list[7]', 'items[0].name', 'items[1].size', 'labels[example.org/team]', "labels['tier']"],
  ...['labels.nested', 'missing', 'missing.below', 'text.below', 'nothing.below', 'count[0]', 'new[2].name'],
];
const TARGETS = [
  ...PATHS,
  'items[*].name',
  'items[*].size',
  'labels[*]',
  'missing[*].name',
  'text[*]',
  'a..b',
  'list[2000]',
];
const MERGES = ['MergeObjects', 'MergeObjectsAppendArrays', 'ForceMergeObjects', 'ForceMergeObjectsAppendArrays'];
const FIELD_PATCHES = ['FromComposite', 'ToComposite', 'FromEnvironment', 'ToEnvironment'];

const some = <T>({ below }: Dice, least: number, most: number, make: (index: number) => T) =>
  Array.from({ length: least + below(most - least + 1) }, (_, index) => make(index));

function stringTransform({ pick }: Dice) {
  const conversions = 'ToUpper ToLower ToJson ToBase64 FromBase64 ToSha1 ToSha256 ToSha512 ToAdler32'.split(' ');
  return pick<object>([
    { type: 'Format', fmt: pick(['%s-x', '%d', '%v', '%q', '%.1f', '%05d', '%t', 'plain', '%s %s']) },
    { type: 'Convert', convert: pick(conversions) },
    { type: pick(['TrimPrefix', 'TrimSuffix']), trim: pick(['Orders', '-1', '', '2']) },
    { type: 'Regexp', regexp: { match: pick(['^(\\w+)-(x)?', '\\d+', '.*']), group: pick([undefined, 1, 2]) } },
    { type: 'Join', join: { separator: pick([',', '', ', ']) } },
    { type: 'Replace', replace: { search: pick(['-', '2']), replace: pick(['', '$&']) } },
  ]);
}

function transform(roll: Dice) {
  const { pick } = roll;
  const result = () => pick<unknown>(['picked', 7, 1.5, false, { a: 1 }, ['z'], null]);
  const patterns = some(roll, 1, 2, () => ({
    ...pick<object>([
      { type: 'literal', literal: pick(['42', 'true', '']) },
      { type: 'regexp', regexp: pick(['^O', 'Mi$']) },
      { literal: '42' },
    ]),
    result: result(),
  }));
  const toType = pick(['string', 'int', 'int64', 'float64', 'bool', 'object', 'array']);
  return pick<object>([
    { type: 'string', string: stringTransform(roll) },
    { type: 'string', string: stringTransform(roll) },
    { type: 'convert', convert: { toType, format: pick([undefined, undefined, 'none', 'quantity', 'json']) } },
    {
      type: 'math',
      math: pick<object>([
        { type: 'Multiply', multiply: 1024 },
        { type: 'ClampMin', clampMin: 2 },
        { type: 'ClampMax', clampMax: -2 },
      ]),
    },
    { type: 'map', map: { 'Orders-eu-1': result(), '42': result(), true: result() } },
    {
      type: 'match',
      match: { patterns, fallbackTo: pick([undefined, 'Value', 'Input']), fallbackValue: pick([undefined, result()]) },
    },
  ]);
}

function patch(roll: Dice, directions = FIELD_PATCHES) {
  const { pick, chance } = roll;
  const direction = pick(directions);
  const from = pick(PATHS);
  const variables = some(roll, 1, 2, () => ({ fromFieldPath: `spec.${pick(PATHS)}` }));
  const combine = { strategy: 'string', variables, string: { fmt: pick(['%s', '%v-%v', '%d']) } };
  return {
    ...(chance(15)
      ? { type: `Combine${direction}`, combine }
      : { type: chance(10) ? undefined : `${direction}FieldPath`, fromFieldPath: `spec.${from}` }),
    toFieldPath: `spec.${chance(40) ? from : pick(TARGETS)}`,
    transforms: chance(50) ? some(roll, 1, 2, () => transform(roll)) : undefined,
    policy: chance(50)
      ? {
          fromFieldPath: pick([undefined, 'Optional', 'Required']),
          toFieldPath: pick([undefined, 'Replace', ...MERGES]),
        }
      : undefined,
  };
}

function template(roll: Dice, index: number) {
  const { pick, chance } = roll;
  const fieldPath = `spec.${pick(PATHS)}`;
  return {
    name: `r${index}`,
    base: chance(92)
      ? { apiVersion: 'example.org/v1', kind: 'Thing', metadata: { name: 'given', namespace: 'given' }, spec: OTHERS }
      : undefined,
    patches: some(roll, 0, 2, () => (chance(10) ? { type: 'PatchSet', patchSetName: 'common' } : patch(roll))),
    connectionDetails: some(roll, 0, 1, () => ({
      name: pick(['user', 'host']),
      ...pick<object>([
        { type: 'FromValue', value: 'fixed' },
        { type: 'FromConnectionSecretKey', fromConnectionSecretKey: pick(['password', 'missing']) },
        { type: 'FromFieldPath', fromFieldPath: fieldPath },
      ]),
    })),
    readinessChecks: some(roll, 0, 1, () =>
      pick<object>([
        { type: 'None' },
        { type: pick(['NonEmpty', 'MatchTrue', 'MatchFalse']), fieldPath },
        { type: 'MatchString', fieldPath, matchString: '42' },
        { type: 'MatchInteger', fieldPath: pick(['spec.count', fieldPath]), matchInteger: 3 },
        {
          type: 'MatchCondition',
          matchCondition: { type: pick(['Ready', 'Other']), status: pick(['True', 'Unknown']) },
        },
      ]),
    ),
  };
}

export function patchAndTransformRequest(roll: Dice) {
  const { pick, chance } = roll;
  const resources = some(roll, 1, 2, (index) => template(roll, index));
  const observed = () => ({
    resource: {
      apiVersion: 'example.org/v1',
      kind: 'Thing',
      metadata: { name: 'thing', namespace: pick([undefined, 'shop']) },
      spec: VALUES,
      status: { conditions: [{ type: 'Ready', status: pick(['True', 'False']) }] },
    },
    connectionDetails: { password: 'c2VjcmV0' },
  });
  const machinery = pick([{}, { crossplane: {} }, { crossplane: {}, writeConnectionSecretToRef: { name: 'own' } }]);
  const xr = {
    apiVersion: 'example.org/v1',
    kind: 'App',
    metadata: { name: 'shop', namespace: 'shop' },
    spec: { ...VALUES, ...machinery },
  };
  const secretPatch = { ...patch(roll, ['FromComposite']), toFieldPath: pick(['name', 'namespace']) };
  return {
    input: {
      apiVersion: 'pt.fn.crossplane.io/v1beta1',
      kind: 'Resources',
      resources,
      patchSets: [{ name: 'common', patches: [patch(roll)] }],
      environment: chance(20) ? { patches: [patch(roll)] } : undefined,
      writeConnectionSecretToRef: pick([undefined, { name: 'named' }, { patches: [secretPatch] }]),
    },
    observed: {
      composite: { resource: xr },
      resources: Object.fromEntries(resources.filter(() => chance(70)).map(({ name }) => [name, observed()])),
    },
    desired: chance(30)
      ? {
          composite: { resource: { spec: OTHERS }, ready: 'READY_TRUE' },
          resources: { r0: { resource: { apiVersion: 'v1', kind: 'Earlier', spec: OTHERS }, ready: 'READY_TRUE' } },
        }
      : {},
    context: chance(70) ? { [ENVIRONMENT_KEY]: { spec: VALUES } } : {},
  };
}

/** One value through one or two transforms. In a whole request, another fault too often ends the call first. */
export function transformRequest(roll: Dice) {
  // None is beyond an int64, where what Go makes of a float depends on the processor.
  const numbers = [0, 1, 7, 512, -40, 0.1, 1234.5678, 1e-7, 2 ** 53 - 1, 1e15, '0.5', '1e3', '-7', '1.5Gi', '100m'];
  const value = roll.pick(roll.chance(50) ? numbers : Object.values(VALUES));
  const transforms = some(roll, 1, 2, () => transform(roll));
  const base = { apiVersion: 'example.org/v1', kind: 'Thing' };
  const resources = [{ name: 'r0', base, patches: [{ fromFieldPath: 'spec.value', transforms }] }];
  return {
    input: { apiVersion: 'pt.fn.crossplane.io/v1beta1', kind: 'Resources', resources },
    observed: { composite: { resource: { ...base, kind: 'App', metadata: { name: 'shop' }, spec: { value } } } },
  };
}
