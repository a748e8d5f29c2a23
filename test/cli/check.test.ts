import { join } from 'node:path';
import { folderOf } from '../checks/folders';
import { composition, configMap, deployment, pkg, wrap, xr, xrd } from '../checks/manifests';
import { runCommand } from './run-command';

const folder = folderOf({
  'clean.yaml': [configMap({}, { name: 'settings' })],
  'warning.yaml': [wrap(deployment)],
  'unchecked.yaml': [composition('')],
  'error.yaml': [pkg('Provider', 'helm', 'contrib/a|<b>\u001b:v1.0.0')],
  'suppressed.yaml': [
    wrap(deployment, {}, { annotations: { 'suppress.cdk8s-crossplane/object-default-readiness': 'Scaled to zero.' } }),
  ],
  'broken.yaml': 'kind: [',
  'many.yaml': [xrd(), composition(''), ...Array.from({ length: 21 }, (_, index) => xr({}, `shop-${index}`))],
  'empty/notes.txt': '',
});
const run = (file, ...args) => runCommand('check', join(folder, file), ...args);

test.each([
  ['clean.yaml', [], 0],
  ['unchecked.yaml', [], 0],
  ['unchecked.yaml', ['--fail-on', 'unchecked'], 1],
  ['warning.yaml', [], 1],
  ['warning.yaml', ['--fail-on', 'error'], 0],
  ['warning.yaml', ['--suppress', 'object-default-readiness=Scaled to zero.'], 0],
  ['suppressed.yaml', [], 0],
  ['error.yaml', ['--fail-on', 'error'], 1],
])('%s with %j exits %d', async (file, args, code) => {
  expect(await run(file, ...args)).toMatchObject({ code, stderr: '' });
});

test.each([
  ['broken.yaml', [], /broken\.yaml:\d+: this is not valid YAML/],
  ['absent.yaml', [], /Cannot read/],
  ['empty', [], /no manifests to check/],
  ['clean.yaml', ['--suppress', 'job-reruns'], /RULE="the reason"/],
  ['clean.yaml', ['--suppress', 'job-reruns= '], /Give a reason/],
  ['clean.yaml', ['--suppress', 'job-rerun=Meant.'], /no rule "job-rerun"/],
  ['clean.yaml', ['--format', 'xml'], /text, json, markdown, sarif/],
])('%s with %j is unusable', async (file, args, message) => {
  expect(await run(file, ...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('text gives the file and line, the fix, and how much was checked', async () => {
  const { stdout } = await run('error.yaml');
  expect(stdout.replace(folder, '').split('\n')).toEqual([
    '/error.yaml:6: error package-unqualified (Provider helm)',
    '  The package "contrib/a|<b>\\u001b:v1.0.0" names no registry.',
    expect.stringMatching(/^ {2}Fix: Write the whole reference/),
    '',
    '1 error. Read 1 manifest with 0 compositions, and rendered 0 XRs.',
    '',
  ]);
});

test("a manifest's text stays text in Markdown", async () => {
  expect((await run('error.yaml', '--format', 'markdown')).stdout).toContain('contrib/a\\|\\<b\\>');
});

test('JSON keeps what was suppressed, with its reason', async () => {
  expect(JSON.parse((await run('suppressed.yaml', '--format', 'json')).stdout)).toMatchObject({
    ...{ ok: true, findings: [] },
    suppressed: [{ id: 'object-default-readiness', reason: 'Scaled to zero.', origin: { resource: 'Object wrapper' } }],
  });
});

test('XRs past the limit are said to be unchecked', async () => {
  expect((await run('many.yaml')).stdout).toContain('20 of its 21 XRs were rendered');
});

test('SARIF has relative paths, lines, rules by index and suppressions', async () => {
  const paths = ['examples/lab-mistakes/install.yaml', join(folder, 'suppressed.yaml')];
  const { version, runs } = JSON.parse((await runCommand('check', ...paths, '--format', 'sarif')).stdout);
  const [{ tool, results }] = runs;
  expect(version).toBe('2.1.0');
  for (const { ruleId, ruleIndex } of results) expect(tool.driver.rules[ruleIndex].id).toBe(ruleId);
  expect(results.find(({ ruleId }) => ruleId === 'runtime-container-misnamed')).toMatchObject({
    level: 'error',
    locations: [{ physicalLocation: { artifactLocation: { uri: paths[0] }, region: { startLine: 21 } } }],
  });
  expect(results.at(-1).suppressions).toEqual([{ kind: 'inSource', justification: 'Scaled to zero.' }]);
});
