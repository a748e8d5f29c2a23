import { asYaml, configMap, deployment, object, platform } from '../checks/diff/platform';
import { scratchFolder } from '../manifests/scratch-folder';
import { runCommand } from './run-command';

const folder = (resources) => scratchFolder({ 'platform.yaml': asYaml(...platform(resources)) });

test('exits 1 for a gap, with the place and the fix', async () => {
  const { code, stdout } = await runCommand('audit', folder({ web: object(deployment()) }));
  expect(code).toBe(1);
  expect(stdout).toMatch(/Composition store, at .*platform\.yaml:\d+\n {4}web \(Deployment on edge\)/);
  expect(stdout).toMatch(/Only applied.*\n +GAP\. Fix: +Give the Object a readiness query/);
  expect(stdout).toMatch(/2 gaps in 1 resource\. Verdict: gaps\.\n$/);
});

test('exits 0 with no gap, and prints JSON', async () => {
  const { code, stdout } = await runCommand('audit', folder({ config: configMap('a') }), '--format', 'json');
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, apis: [{ answers: { drift: { verdict: 'watched' } } }] });
});

test('Markdown has a graph and a row for each resource', async () => {
  const { stdout } = await runCommand('audit', folder({ 'a|b': configMap('a') }), '--format', 'markdown');
  expect(stdout).toContain('```mermaid\nflowchart LR\n');
  expect(stdout).toContain('\n| a\\|b (ConfigMap) | At once');
});

test('a composition that cannot be run fails only with --fail-on unchecked', async () => {
  const [xrd, composition] = platform({ config: configMap('a') }) as any[];
  composition.spec.pipeline = [{ step: 'make', functionRef: { name: 'function-kcl' } }];
  const input = scratchFolder({ 'platform.yaml': asYaml(xrd, composition) });
  const verdict = expect.stringMatching(/Verdict: nothing-audited\.\n$/);
  expect(await runCommand('audit', input)).toMatchObject({ code: 0, stdout: verdict });
  expect(await runCommand('audit', input, '--fail-on', 'unchecked')).toMatchObject({ code: 1, stdout: verdict });
});

test('exits 2 where there is nothing to audit', async () => {
  const result = await runCommand('audit', scratchFolder({ 'a.yaml': asYaml(configMap('a')) }));
  expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining('no Composition') });
});
