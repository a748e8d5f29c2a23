import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { argoCd } from '../../examples/argo-cd/main';
import { lockedOutput } from './locked-output';

expect.extend(matchers);

test('its output is locked', () => {
  expect(lockedOutput(argoCd)).toMatchSnapshot();
});

test('its XR becomes ready with the quota that it asked for', async () => {
  const sim = new Simulator(argoCd());
  await sim.settle({ healthy: true });
  expect(sim.xrs[0]).toBeReady();
  expect(sim.xrs[0]).toCompose('quota', { spec: { hard: { 'requests.memory': '16Gi' } } });
});
