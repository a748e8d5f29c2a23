import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { check } from '../../lib/checks';

expect.extend(matchers);

const type = { apiVersion: 'example.org/v1', kind: 'XStore' };
const anything = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const xrd = {
  apiVersion: 'apiextensions.crossplane.io/v1',
  kind: 'CompositeResourceDefinition',
  metadata: { name: 'xstores.example.org' },
  spec: {
    group: 'example.org',
    names: { kind: 'XStore', plural: 'xstores' },
    versions: [
      {
        name: 'v1',
        served: true,
        referenceable: true,
        schema: {
          openAPIV3Schema: {
            type: 'object',
            properties: { spec: anything, status: { type: 'object', properties: { id: { type: 'string' } } } },
          },
        },
      },
    ],
  },
};
const base = {
  apiVersion: 's3.example.org/v1',
  kind: 'Bucket',
  spec: { forProvider: { tags: { owner: 'platform' } } },
};
const composition = (spec) => ({
  apiVersion: 'apiextensions.crossplane.io/v1',
  kind: 'Composition',
  metadata: { name: 'store' },
  spec: { compositeTypeRef: type, ...spec },
});
const step = (name, group, kind, input) => ({
  step: name,
  functionRef: { name: `function-${name}` },
  input: { apiVersion: `${group}.fn.crossplane.io/v1beta1`, kind, ...input },
});
const patching = (...resources) => step('patch-and-transform', 'pt', 'Resources', { resources });

function start(definition, spec = {}) {
  const sim = new Simulator([xrd, composition(definition)]);
  return { sim, xr: sim.applyXr({ ...type, metadata: { name: 'shop' }, spec }) };
}

async function patched(value, ...transforms) {
  const patches = [{ fromFieldPath: 'spec.value', toFieldPath: 'spec.out', transforms }];
  const { sim, xr } = start({ pipeline: [patching({ name: 'bucket', base, patches })] }, { value });
  await sim.step();
  return xr.error ?? xr.resource('bucket').field('spec.out');
}

const text = (string) => ({ type: 'string', string });
const convert = (toType, format?) => ({ type: 'convert', convert: { toType, format } });

test.each([
  [20, [text({ type: 'Format', fmt: '%dGi' })], '%!d(float64=20)Gi'],
  [20, [convert('int'), text({ type: 'Format', fmt: '%dGi' })], '20Gi'],
  [['a', 'b'], [text({ type: 'Join', join: { separator: ', ' } })], 'a, b,'],
  [1, [convert('string')], '1'],
  [-512.25, [convert('string')], '-512.25'],
  ['1Ki', [convert('float64', 'quantity')], 1024],
  ['eu', [{ type: 'map', map: { eu: 'eu-west-1' } }], 'eu-west-1'],
  ['us', [{ type: 'map', map: { eu: 'eu-west-1' } }], expect.stringContaining('key us is not found in map')],
  [
    'a',
    [text({ fmt: '%s' })],
    expect.stringContaining('invalid Function input: resources[0].patches[0].transforms[0].string.type'),
  ],
])('%j through %j gives what the real function does', async (value, transforms, expected) => {
  expect(await patched(value, ...transforms)).toEqual(expected);
});

test('a required patch holds a new resource back, and the XR is not Ready', async () => {
  const wait = { fromFieldPath: 'status.id', toFieldPath: 'spec.bucket', policy: { fromFieldPath: 'Required' } };
  const publish = { type: 'ToCompositeFieldPath', fromFieldPath: 'status.atProvider.id', toFieldPath: 'status.id' };
  const { sim, xr } = start({
    pipeline: [patching({ name: 'bucket', base, patches: [publish] }, { name: 'policy', base, patches: [wait] })],
  });
  const { warnings } = await sim.settle();
  expect([xr.keys, xr.ready]).toEqual([['bucket'], false]);
  expect(warnings[0].message).toContain('not adding new composed resource "policy"');
  await sim.settle({ healthy: true });
  expect(xr).toBeReady();
  expect(xr).toCompose('policy', { spec: { bucket: xr.resource('bucket').name } });
});

describe("v1's resources mode", () => {
  const legacy = {
    patchSets: [
      {
        name: 'tags',
        patches: [
          {
            fromFieldPath: 'spec.tags',
            toFieldPath: 'spec.forProvider.tags',
            policy: { mergeOptions: { keepMapValues: true } },
          },
        ],
      },
    ],
    resources: [
      {
        base,
        patches: [
          { type: 'PatchSet', patchSetName: 'tags' },
          {
            fromFieldPath: 'metadata.name',
            toFieldPath: 'spec.forProvider.name',
            transforms: [text({ fmt: '%s-data' })],
          },
        ],
        connectionDetails: [{ fromConnectionSecretKey: 'password' }],
      },
    ],
  };

  test("runs with v1's defaults, and warns that v2 refuses it", async () => {
    const { sim, xr } = start(legacy, { tags: { owner: 'shop', team: 'shop' } });
    const { warnings } = await sim.settle({ healthy: true });
    expect(xr).toBeReady();
    expect(xr).toCompose('resource-0', {
      spec: { forProvider: { name: 'shop-data', tags: { owner: 'platform', team: 'shop' } } },
    });
    expect(warnings[0].message).toContain('Crossplane v2 refuses resources mode');
  });

  test('is rendered by check, beside the finding that v2 refuses it', async () => {
    const { findings } = await check([xrd, composition(legacy)]);
    expect(findings.filter(({ level }) => level !== 'warning').map(({ id }) => id)).toEqual(['composition-invalid']);
  });
});

test('sequencer creates in order, and protects what is used', async () => {
  const sequence = step('sequencer', 'sequencer', 'Input', {
    enableDeletionSequencing: true,
    resetCompositeReadiness: true,
    rules: [
      { sequence: ['bucket', 'policy-.*'] },
      { sequence: ['missing', 'bucket'], condition: 'has(observed.composite.resource.spec.late)' },
    ],
  });
  const { sim, xr } = start({ pipeline: [patching({ name: 'bucket', base }, { name: 'policy-a', base }), sequence] });
  await sim.settle();
  expect([xr.keys, xr.ready]).toEqual([['bucket'], false]);
  await sim.settle({ healthy: true });
  expect([xr.keys, xr.ready]).toEqual([['bucket', 'policy-a', 'policy-a-bucket-usage'], true]);
  expect(xr).toCompose('policy-a-bucket-usage', {
    kind: 'ClusterUsage',
    spec: { of: { resourceRef: { name: xr.resource('bucket').name } } },
  });
});

test("status-transformer passes a resource's failure on, and says so when its own input is wrong", async () => {
  const hooks = (message) =>
    step('status-transformer', 'function-status-transformer', 'StatusTransformation', {
      statusConditionHooks: [
        {
          matchers: [{ resources: [{ name: 'bucket' }], conditions: [{ type: 'Synced', status: 'False', message }] }],
          setConditions: [
            { condition: { type: 'Stored', status: 'False', reason: 'Refused', message: 'Because {{ .why }}' } },
          ],
        },
        {
          matchers: [{ resources: [{ name: '.*' }], conditions: [{ type: 'Ready', status: 'True' }] }],
          setConditions: [{ condition: { type: 'Stored', status: 'True', reason: 'Available' } }],
        },
      ],
    });
  const { sim, xr } = start({ pipeline: [patching({ name: 'bucket', base }), hooks('error: (?P<why>.+)')] });
  await sim.settle({ healthy: true });
  expect(xr.condition('Stored').status).toBe('True');
  xr.resource('bucket').become('failed', { message: 'error: it is full' });
  await sim.settle();
  expect(xr.condition('Stored')).toMatchObject({ status: 'False', message: 'Because it is full' });

  sim.apply(composition({ pipeline: [patching({ name: 'bucket', base }), hooks('(')] }));
  await sim.settle();
  expect(xr.condition('StatusTransformationSuccess')).toMatchObject({ status: 'False', reason: 'MatchFailure' });
});
