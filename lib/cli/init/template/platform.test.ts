import { matchers, Simulator, standardScenarios } from 'cdk8s-crossplane/testing';
import { platform } from './platform';

expect.extend(matchers);

const { app, cache, workload } = platform();

test('a Cache is ready only while its server works', async () => {
  const sim = new Simulator(app);
  const carts = sim.applyXr(cache, { metadata: { name: 'carts' }, spec: {} });
  await sim.settle();
  expect(carts).toBeWaitingFor('server');

  await sim.settle({ healthy: true });
  expect(carts).toBeReady();

  carts.patch({ spec: { size: 'large' } });
  await sim.settle();
  carts.resource('server').become('stuckRollout');
  expect(await sim.settle()).toDeleteNothing();
  expect(carts).not.toBeReady();
});

test('a Workload runs on the edge cluster', async () => {
  const sim = new Simulator(app);
  const shop = sim.applyXr(workload, { metadata: { name: 'shop' }, spec: { image: 'example.org/shop:1.0.0' } });
  await sim.settle({ healthy: true });
  expect(shop).toBeReady();
  expect(shop.status.target).toBe('edge');
});

test.each(standardScenarios(app, { composition: 'cache' }))('$name', async (scenario) => {
  expect(await scenario.run()).toMatchSnapshot();
});
