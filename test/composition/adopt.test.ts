import * as x from 'cdk8s-crossplane';
import { z } from 'zod';
import { Bucket, running, synth } from './platform';

const healthy = { healthy: true };
const fields = { existing: z.string().optional(), enabled: z.boolean().default(true) };
const EXTERNAL_NAME = 'crossplane.io/external-name';

async function store(spec, options = {}) {
  const build = (c, { spec }) =>
    c.resource(
      'bucket',
      Bucket,
      { spec: { forProvider: {} } },
      { adopt: spec.existing, when: spec.enabled, ...options },
    );
  const { sim, xr } = running(fields, build, { spec });
  await sim.settle(healthy);
  const bucket = () => {
    const { metadata, spec } = xr.resource('bucket').manifest;
    return [metadata.annotations[EXTERNAL_NAME], spec.managementPolicies];
  };
  return { sim, xr, bucket };
}

test('an existing XR adopts a resource, which is only observed until its provider has found it', async () => {
  const { sim, xr, bucket } = await store({ enabled: false }, { retain: true });
  xr.patch({ spec: { enabled: true, existing: 'legasy' } });
  await sim.settle();
  expect([bucket(), xr.ready]).toEqual([['legasy', ['Observe']], false]);

  xr.patch({ spec: { existing: 'legacy' } });
  await sim.settle(healthy);
  expect(bucket()).toEqual(['legacy', ['Observe', 'Create', 'Update', 'LateInitialize']]);
  expect(xr).toBeReady();
});

test('what is adopted stays so when the XR stops naming it', async () => {
  const { sim, xr, bucket } = await store({ existing: 'legacy' });
  xr.patch({ spec: { existing: null } });
  await sim.settle(healthy);
  expect(bucket()[0]).toBe('legacy');
  expect(xr).toBeReady();
});

test('a resource that manages something else never abandons it', async () => {
  const { sim, xr, bucket } = await store({}, { externalName: 'own' });
  xr.patch({ spec: { existing: 'legacy' } });
  await sim.settle(healthy);
  expect(bucket()[0]).toBe('own');
  expect(xr).toBeWaitingFor('since it manages "own" and so cannot adopt "legacy"');

  xr.resource('bucket').delete();
  await sim.settle(healthy);
  expect(bucket()[0]).toBe('legacy');
  expect(xr).toBeReady();
});

test('only a managed resource adopts by external name', () => {
  expect(() => synth(fields, (c) => c.resource('a', x.k8s.ConfigMap, {}, { adopt: 'a' }))).toThrow(
    'only a managed resource',
  );
});
