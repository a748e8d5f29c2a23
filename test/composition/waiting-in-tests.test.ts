import { k8s } from 'cdk8s-crossplane';
import { standardScenarios } from 'cdk8s-crossplane/testing';
import { Bucket, running } from './platform';

const build = (c) => {
  const bucket = c.resource('bucket', Bucket, { spec: { forProvider: {} } });
  c.resource('settings', k8s.ConfigMap, { data: { host: bucket.observed.status.atProvider.domain } });
};

test('toBeReady says how to supply a value that no simulated provider reports', async () => {
  const { sim, xr } = running({}, build);
  await sim.settle({ healthy: true });
  expect(() => expect(xr).toBeReady()).toThrow('add its CRD to the input, or return the field from the healthy option');
  xr.resource('bucket').become('healthy', { atProvider: { domain: 'a.example.org' } });
  await sim.settle({ healthy: true });
  expect(xr).toBeReady();
});

test('a standard scenario that never gets past waiting says so first', async () => {
  const { app } = running({}, build);
  const settled = (options) =>
    standardScenarios(app, options)
      .find(({ name }) => name.endsWith('settled'))
      .run();
  expect(await settled({})).toMatch(/^# NOT TESTED: /);
  expect(await settled({ healthy: () => ({ atProvider: { domain: 'a.example.org' } }) })).not.toContain('NOT TESTED');
});
