import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CrossplaneValidation } from '../../lib/checks/plugin';
import { folderOf } from './folders';
import { deployment, runtimeConfig, wrap } from './manifests';

const path = (module) => JSON.stringify(require.resolve(module));

function synth(properties) {
  const plugin = { package: './plugin.js', version: '0.1.0', class: 'CrossplaneValidation', properties };
  const cwd = folderOf({
    'cdk8s.yaml': [{ language: 'typescript', app: 'node main.js', validations: [plugin] }],
    'plugin.js': `require(${path('../runner/typescript.js')}); module.exports = require(${path('../../lib/checks')});`,
    'main.js': `const { ApiObject, App, Chart } = require(${path('cdk8s')});
      const app = new App();
      const chart = new Chart(app, 'platform');
      new ApiObject(chart, 'web', ${JSON.stringify(wrap(deployment))});
      new ApiObject(chart, 'tuned', ${JSON.stringify(runtimeConfig({ name: 'provider' }))});
      app.synth();`,
  });
  const args = [
    'synth',
    '--check-upgrade=false',
    '--plugins-dir=plugins',
    '--validation-reports-output-file=report.json',
  ];
  const { status, stderr } = spawnSync(
    process.execPath,
    [join(__dirname, '../../node_modules/cdk8s-cli/bin/cdk8s'), ...args],
    {
      cwd,
      encoding: 'utf8',
    },
  );
  expect(stderr).not.toContain('Error');
  return { status, report: JSON.parse(readFileSync(join(cwd, 'report.json'), 'utf8')).reports[0] };
}

test('`cdk8s synth` fails on a finding, names its construct, and takes the properties as options', () => {
  const { status, report } = synth({ suppress: { 'runtime-container-misnamed': 'It is a sidecar.' } });
  expect(report.summary.metadata.Suppressed).toBe('1');
  expect(status).toBe(2);
  expect(report.violations).toMatchObject([
    {
      ruleName: 'object-default-readiness (warning)',
      fix: expect.stringContaining('DeriveFromCelQuery'),
      violatingConstructs: [{ constructPath: 'platform/web', manifestPath: 'dist/platform.k8s.yaml' }],
    },
  ]);
});

test('a finding below failOn is reported, and passes', async () => {
  const manifests = [join(folderOf({ 'platform.yaml': [wrap(deployment)] }), 'platform.yaml')];
  const report = { addViolation: jest.fn(), submit: jest.fn() };
  await new CrossplaneValidation({ failOn: 'error' }).validate({ manifests, report });
  expect(report.addViolation).toHaveBeenCalledTimes(1);
  expect(report.submit).toHaveBeenCalledWith('success', { Findings: '1 warning', Suppressed: '0' });
});
