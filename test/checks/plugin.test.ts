import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderOf } from './folders';
import { deployment, wrap } from './manifests';

const path = (module) => JSON.stringify(require.resolve(module));

function synth(properties) {
  const plugin = { package: './plugin.js', version: '0.1.0', class: 'CrossplaneValidation', properties };
  const cwd = folderOf({
    'cdk8s.yaml': [{ language: 'typescript', app: 'node main.js', validations: [plugin] }],
    'plugin.js': `require(${path('tsx/cjs')}); module.exports = require(${path('../../lib/checks')});`,
    'main.js': `const { ApiObject, App, Chart } = require(${path('cdk8s')});
      const app = new App();
      new ApiObject(new Chart(app, 'platform'), 'web', ${JSON.stringify(wrap(deployment))});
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

test('`cdk8s synth` fails on a finding, and names its construct', () => {
  const { status, report } = synth({});
  expect(status).toBe(2);
  expect(report.violations).toMatchObject([
    {
      ruleName: 'object-default-readiness (warning)',
      fix: expect.stringContaining('DeriveFromCelQuery'),
      violatingConstructs: [{ constructPath: 'platform/web', manifestPath: 'dist/platform.k8s.yaml' }],
    },
  ]);
});

test("the plugin's properties are the options of check", () => {
  const { status, report } = synth({ suppress: { 'object-default-readiness': 'It is scaled to zero.' } });
  expect({ status, ...report }).toMatchObject({
    status: 0,
    violations: [],
    summary: { metadata: { Suppressed: '1' } },
  });
});
