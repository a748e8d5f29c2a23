import { Testing } from 'cdk8s';
import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { storePlatform } from '../../examples/store/main';

expect.extend(matchers);

test('the grants and the settings wait for the bucket, and then carry its ARN', async () => {
  const { app, store } = storePlatform(Testing.app());
  const sim = new Simulator(app);
  const photos = sim.applyXr(store, { metadata: { name: 'photos' }, spec: { readers: ['web'] } });
  await sim.settle();
  expect(photos).toBeWaitingFor('grant/web waits for bucket.status.atProvider.arn');

  photos.resource('bucket').become('healthy', { atProvider: { arn: 'arn:aws:s3:::photos' } });
  await sim.settle({ healthy: true });
  expect(photos).toBeReady();
  expect(photos).toCompose('remote-settings', { data: { arn: 'arn:aws:s3:::photos' } });
  expect(photos.snapshot()).toMatchSnapshot();
});
