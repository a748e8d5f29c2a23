import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { gcpAccess } from '../../examples/gcp-access/main';
import { lockedOutput } from './locked-output';

expect.extend(matchers);

test('its output is locked', () => {
  expect(lockedOutput(gcpAccess)).toMatchSnapshot();
});

const account = (email?: string) => ({
  apiVersion: 'v1',
  kind: 'ServiceAccount',
  metadata: {
    name: 'orders',
    namespace: 'default',
    annotations: email ? { 'iam.gke.io/gcp-service-account': email } : {},
  },
});

test('a grant waits for the annotation, outlasts its loss, and is made anew for another account', async () => {
  const sim = new Simulator([gcpAccess(), account()]);
  const [xr] = sim.xrs;
  const members = () => xr.keys.map((key) => xr.resource(key).field('spec.forProvider.member'));
  await sim.settle({ healthy: true });
  expect(xr).toBeWaitingFor('iam.gke.io/gcp-service-account');
  expect(members()).toEqual([]);

  sim.apply(account('orders@shop-prod.iam.gserviceaccount.com'));
  await sim.settle({ healthy: true });
  expect(xr).toBeReady();
  expect(xr.snapshot()).toMatchSnapshot();

  sim.apply(account());
  expect(await sim.settle({ healthy: true })).toDeleteNothing();
  expect(xr).not.toBeReady();

  sim.apply(account('other@shop-prod.iam.gserviceaccount.com'));
  const { created, deleted } = await sim.settle({ healthy: true });
  expect([created.length, deleted.length]).toEqual([1, 1]);
  expect(members()).toEqual(['serviceAccount:other@shop-prod.iam.gserviceaccount.com']);
});

test('a role put at the head of the list leaves the others alone', async () => {
  const sim = new Simulator([gcpAccess(), account('orders@shop-prod.iam.gserviceaccount.com')]);
  await sim.settle({ healthy: true });
  sim.xrs[0].patch({ spec: { roles: ['roles/pubsub.publisher', 'roles/cloudsql.client'] } });
  const { created, changed, deleted } = await sim.settle({ healthy: true });
  expect(created.map(({ manifest }) => manifest.spec.forProvider.role)).toEqual(['roles/pubsub.publisher']);
  expect([...changed, ...deleted].filter(({ kind }) => kind === 'ProjectIAMMember')).toEqual([]);
});
