import { Testing } from 'cdk8s';
import { matchers, Simulator, standardScenarios } from 'cdk8s-crossplane/testing';
import { canary } from '../../examples/canary/main';
import { runCommand } from '../cli/run-command';
import { scratch } from '../testing/scratch';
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

test('during a canary, the standard scenarios and render use it for a stable XR', async () => {
  const app = canary(Testing.app(), 'canary', 'json');
  const settled = standardScenarios(app).find(({ name }) => name.includes('settled'));
  expect(await settled!.run()).toContain('format: json');

  const manifests = app.charts.flatMap((chart) => chart.toJson());
  const xr = scratch(
    'xr.yaml',
    manifests.filter(({ metadata }) => metadata.name === 'checkout'),
  );
  const { code, stdout } = await runCommand('render', xr, scratch('platform.yaml', manifests));
  expect([code, stdout]).toEqual([0, expect.stringContaining('format: json')]);
});
