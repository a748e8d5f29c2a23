import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { canary } from '../../examples/canary/main';
import { lockedOutput } from './locked-output';

expect.extend(matchers);

test('its output is locked', () => {
  expect(lockedOutput(canary)).toMatchSnapshot();
});

test('a change reaches only the canary until it is promoted, and the canary then follows stable changes', async () => {
  const sim = new Simulator(canary(undefined, 'stable', 'text'));
  const formats = async () => {
    await sim.settle({ healthy: true });
    return Object.fromEntries(sim.xrs.map((xr) => [xr.name, xr.resource('config').field('data.format')]));
  };
  expect(await formats()).toEqual({ checkout: 'text', sandbox: 'text' });
  sim.apply(canary(undefined, 'canary', 'json'));
  expect(await formats()).toEqual({ checkout: 'text', sandbox: 'json' });
  sim.apply(canary(undefined, 'stable', 'json'));
  expect(await formats()).toEqual({ checkout: 'json', sandbox: 'json' });
  sim.apply(canary(undefined, 'stable', 'logfmt'));
  expect(await formats()).toEqual({ checkout: 'logfmt', sandbox: 'logfmt' });
});
