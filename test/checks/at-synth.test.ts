import { readdirSync } from 'node:fs';
import { ApiObject, App, Chart } from 'cdk8s';
import { check, ControlPlane, CrossplaneSettings, diff } from 'cdk8s-crossplane';
import { modulesLoadedBy } from '../runner/modules-loaded';
import { folderOf } from './folders';
import { composition, configMap, deployment, pkg, runtimeConfig, wrap } from './manifests';

function appWith(manifests, settings = {}) {
  const app = new App({ outdir: folderOf() });
  const chart = new Chart(app, 'platform');
  new CrossplaneSettings(chart, 'settings', settings);
  manifests.forEach((manifest, index) => new ApiObject(chart, `object-${index}`, manifest));
  return app;
}

function warningsOf(app) {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  try {
    app.synth();
    return warn.mock.calls.flat();
  } finally {
    warn.mockRestore();
  }
}

test('an error fails the synth with its construct path and fix, before anything is written', () => {
  const app = appWith([runtimeConfig({ name: 'provider' })]);
  expect(() => app.synth()).toThrow(
    /\[platform\/object-0\] .* Name the container package-runtime\. \(runtime-container-misnamed\)/,
  );
  expect(readdirSync(app.outdir)).toEqual([]);
});

test('a warning is printed, and the synth goes on', () => {
  const app = appWith([wrap(deployment)]);
  expect(warningsOf(app)).toEqual([
    expect.stringMatching(/^Warning: \[platform\/object-0\] .*\(object-default-readiness\)$/),
  ]);
  expect(readdirSync(app.outdir)).not.toEqual([]);
});

test('an annotation suppresses a rule at synth too', () => {
  const annotations = { 'suppress.cdk8s-crossplane/object-default-readiness': 'It is scaled to zero.' };
  expect(warningsOf(appWith([wrap(deployment, {}, { annotations })]))).toEqual([]);
});

test('what is managed elsewhere is not missed: at synth, in the app, or in its output', async () => {
  const manifests = [composition(''), pkg('Function', 'function-auto-ready')];
  const missing = async (input) => (await check(input)).findings.filter(({ id }) => id === 'function-not-installed');
  expect(warningsOf(appWith(manifests))).toEqual([expect.stringContaining('function-not-installed')]);
  expect(await missing(appWith(manifests))).toHaveLength(1);

  const app = appWith(manifests, { managedElsewhere: ['function-go-templating'] });
  expect(warningsOf(app)).toEqual([]);
  expect(await missing(app)).toEqual([]);

  // Only the facts are read, whatever the prose says.
  const facts = (parts, format = 1) =>
    `# Reworded\n\n<!-- cdk8s-crossplane ${JSON.stringify({ format, managedElsewhere: parts })} -->\n`;
  const beside = (text) => missing(folderOf({ 'app.yaml': manifests, 'requirements.md': text }));
  expect(await beside(facts(['function-go-templating']))).toEqual([]);
  expect(await beside(facts(true))).toEqual([]);
  expect(await beside(facts(['core']))).toHaveLength(1);
  await expect(beside(facts(true, 2))).rejects.toThrow(/requirements\.md: .* is from a newer release/);

  // As 0.1.0 wrote it.
  const requirements =
    '# What this control plane must provide\n\n- Function `function-go-templating`, from `example.org/f:v1`\n';
  expect(await missing(folderOf({ 'app.yaml': manifests, 'requirements.md': requirements }))).toEqual([]);
});

test('control planes are checked apart, in an app and in its output', async () => {
  const app = new App({ outdir: folderOf() });
  for (const name of ['east', 'west']) {
    new ApiObject(
      new Chart(new ControlPlane(app, name), 'install'),
      'kcl',
      pkg('Function', `kcl-${name}`, 'example.org/a/function-kcl:v1.0.0'),
    );
  }
  expect(warningsOf(app)).toEqual([]);
  expect((await check(app)).findings).toEqual([]);
  expect(await check(app.outdir)).toMatchObject({ findings: [], checked: { manifests: 2 } });
});

test("a control plane's name is the same in an app and in its output", async () => {
  const app = new App({ outdir: folderOf() });
  const chart = new Chart(new ControlPlane(app, 'first', { name: 'east' }), 'settings');
  new ApiObject(chart, 'a', configMap({}, { name: 'a' }));
  app.synth();
  expect((await diff(app.outdir, app)).changes).toEqual([]);
});

test('what one control plane leaves to others is still missed on another', async () => {
  const manifests = [composition(''), pkg('Function', 'function-auto-ready')];
  const text = '# What this control plane must provide\n\n- Function `function-go-templating`, from `a.org/f:v1`\n';
  const folder = folderOf({
    ...{ 'requirements.md': text, 'planes/east/requirements.md': text },
    ...{ 'planes/east/app.yaml': manifests, 'planes/west/app.yaml': manifests },
  });
  const missing = (await check(folder)).findings.filter(({ id }) => id === 'function-not-installed');
  expect(missing.map(({ origin }) => origin.file)).toEqual([expect.stringContaining('west')]);
});

test('a synth of what the library wrote loads neither the simulator nor CEL', () => {
  const loaded = modulesLoadedBy(`
    const { App, Chart } = require('cdk8s');
    const { CrossplaneSettings, ProviderConfigTarget, RemoteObject } = require('cdk8s-crossplane');
    const app = new App({ outdir: ${JSON.stringify(folderOf())} });
    const chart = new Chart(app, 'platform', { namespace: 'default' });
    new CrossplaneSettings(chart, 'settings', { managedElsewhere: ['core'] });
    const target = new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } });
    for (const manifest of ${JSON.stringify([deployment, configMap({}, { name: 'settings' })])}) {
      new RemoteObject(chart, manifest.kind, { target, manifest });
    }
    console.warn = (warning) => require('node:assert').fail(warning);
    app.synth();
  `);
  expect(loaded).toContainEqual(expect.stringContaining('/lib/checks/'));
  const heavy = /@bufbuild\/cel|lib\/testing\/simulator\.ts|lib\/go-template\/engine\/index\.ts/;
  expect(loaded.filter((path) => heavy.test(path))).toEqual([]);
});
