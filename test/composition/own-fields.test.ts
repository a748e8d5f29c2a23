import * as x from 'cdk8s-crossplane';
import { z } from 'zod';
import { Bucket } from '../../imports/kinds/s3.aws.m.upbound.io';
import { running, synth } from './platform';

const fields = { keep: z.boolean().default(false) };
const pinned = { text: 'a', number: 2, flag: true, list: ['b'], outer: { inner: 'c' } };
const healthy = () => ({ cloudDecides: pinned });

function bucket(options, forProvider = {}) {
  return (c, { spec }) =>
    c.resource('bucket', Bucket, { spec: { forProvider: { region: 'eu', ...forProvider } } }, options(spec));
}

test('a provider pins what the cloud decides, and fails once the cloud needs another value', async () => {
  const { sim, xr } = running(
    fields,
    bucket(() => ({})),
  );
  await sim.settle({ healthy: () => ({ cloudDecides: { tier: 'low', region: 'us', count: 0 } }) });
  expect(xr.resource('bucket').field('spec.forProvider')).toEqual({ region: 'eu', tier: 'low' });
  expect(xr).toBeReady();

  xr.resource('bucket').become('maintained', { cloudDecides: { tier: 'high' } });
  await sim.settle();
  expect(xr).toBeWaitingFor('pinned spec.forProvider.tier at "low", and the cloud needs "high"');
});

test('unpin removes a pinned field of each type, and leaves one that the manifest sets', async () => {
  const { sim, xr } = running(
    fields,
    bucket(() => ({})),
  );
  await sim.settle({ healthy: () => ({ cloudDecides: { ...pinned, mine: 'theirs' } }) });
  const unpin = ['text', 'number', 'flag', 'list', 'outer.inner', 'mine', 'never'];
  const next = bucket(({ keep }) => ({ lateInitialize: false, unpin, retain: keep }), { mine: 'ours' });
  sim.apply(synth(fields, next));
  const spec = () => xr.resource('bucket').manifest.spec;

  await sim.step({ healthy });
  expect(spec()).toEqual({
    forProvider: { region: 'eu', mine: 'ours', text: '', number: -1, flag: false, list: [], outer: { inner: '' } },
    managementPolicies: ['Observe'],
  });
  await sim.settle({ healthy });
  expect(spec()).toEqual({
    forProvider: { region: 'eu', mine: 'ours', outer: {} },
    managementPolicies: ['Observe', 'Create', 'Update', 'Delete'],
  });
  xr.patch({ spec: { keep: true } });
  await sim.settle({ healthy });
  expect(spec()).toMatchObject({ managementPolicies: ['Observe', 'Create', 'Update'] });
});

test('first values hold until the provider reports, and do not come back when its status is lost', async () => {
  const { sim, xr } = running(
    fields,
    bucket(() => ({ firstValues: { tags: { stage: 'first' } } }), { tags: { stage: 'later' } }),
  );
  const stage = () => xr.resource('bucket').field('spec.forProvider.tags.stage');
  await sim.settle();
  expect(stage()).toBe('first');
  await sim.settle({ healthy: true });
  expect(stage()).toBe('later');
  xr.resource('bucket').setStatus({ atProvider: null });
  await sim.settle();
  expect(stage()).toBe('later');
});

test.each([
  [Bucket, { unpin: ['zone'] }, 'Add lateInitialize: false'],
  [x.k8s.ConfigMap, { lateInitialize: false }, 'lateInitialize is for managed resources, and this is a ConfigMap'],
])('a misplaced option is refused: %#', (kind, options, message) => {
  expect(() => synth(fields, (c) => c.resource('one', kind, {}, options))).toThrow(message);
});

test('keepAsCreated() refuses a field that the manifest lacks', () => {
  const build = (c) => c.resource('one', x.k8s.ConfigMap, { data: { a: 'b' } }).keepAsCreated('data.other');
  expect(() => synth(fields, build)).toThrow('data.other cannot be kept');
});

test('a generated secret has a digit', async () => {
  // One in 17 of this length would have none.
  const build = (c) =>
    c.resource('login', x.k8s.Secret, { stringData: { password: x.generateSecret({ length: 16 }) } });
  const { sim, xrd } = running(fields, build);
  for (let index = 0; index < 100; index++) sim.applyXr(xrd, { metadata: { name: `app-${index}` }, spec: {} });
  await sim.step();
  const passwords = sim.list(x.k8s.Secret).map((one) => atob(one.field('data.password') as string));
  expect(passwords.filter((one) => /^(?=.*\d)[A-Za-z\d]{16}$/.test(one))).toHaveLength(101);
});
