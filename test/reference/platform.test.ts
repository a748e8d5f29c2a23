import { join } from 'node:path';
import { Testing } from 'cdk8s';
import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { referencePlatform } from '../../main';
import { filesIn } from '../examples/synthesised-files';
import { lockFiles, OWNERS, synthesiseReference } from './output';

expect.extend(matchers);

lockFiles((path) => !Object.values(OWNERS).some((pattern) => pattern.test(path)));

test('dist/ is what synth writes; if not, run npm run synth', () => {
  expect(filesIn(join(__dirname, '../../dist'))).toEqual(synthesiseReference());
});

test('it synthesises with no warning', () => {
  const warn = jest.spyOn(console, 'warn');
  synthesiseReference();
  expect(warn).not.toHaveBeenCalled();
  warn.mockRestore();
});

test('its XRs turn ready on the target, and only orders-api is connected', async () => {
  const sim = new Simulator(referencePlatform(Testing.app()));
  const changes = await sim.settle({ healthy: true });
  expect(changes.warnings).toEqual([]);
  expect(sim.xrs.map(({ name, ready, status }) => [name, ready, status.target, status.connected])).toEqual([
    ['orders-db', true, 'workload-target', undefined],
    ['orders-api', true, 'workload-target', true],
    ['search-api', true, 'workload-target', false],
  ]);
  expect(sim.target('workload-target').get({ apiVersion: 'v1', kind: 'ConfigMap' }, 'cluster-info').exists).toBe(true);
});
