import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chart, Testing } from 'cdk8s';
import { CrossplaneSettings, type CrossplaneSettingsProps, installRequirements } from '../../lib/crossplane';
import { Needs } from '../../lib/crossplane/needs';
import { ProviderConfigTarget } from '../../lib/remote/provider-config-target';
import { StatefulSet, warnings } from '../gitops/platform';

const warned = warnings();
function withSettings(props: CrossplaneSettingsProps) {
  const app = Testing.app();
  const chart = new Chart(app, 'test');
  const fn = Needs.of(chart).function(chart, 'go-templating');
  Needs.of(chart).compose(chart, StatefulSet);
  new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } })._rights.send(
    chart,
    StatefulSet,
    'manage',
    true,
  );
  new CrossplaneSettings(app, 'settings', props);
  return { app, chart, fn, report: join(app.outdir, 'requirements.md') };
}

test('versions, names, the registry and arguments can be changed after the fact', () => {
  const digest = `sha256:${'a'.repeat(64)}`;
  const { chart, fn } = withSettings({
    registry: 'mirror.example.org/xp',
    pullSecrets: ['mirror'],
    packages: {
      'function-go-templating': { name: 'templates', version: digest },
      'provider-kubernetes': { args: ['--poll=2m'] },
    },
  });
  expect(fn.name).toBe('templates');
  expect(installRequirements(chart).packages).toMatchObject([
    { name: 'templates', package: `mirror.example.org/xp/function-go-templating@${digest}` },
    {
      package: 'mirror.example.org/xp/provider-kubernetes:v1.2.1',
      args: ['--enable-watches', '--poll=2m', '--sanitize-secrets'],
    },
  ]);
  expect(Testing.synth(chart).find(({ kind }) => kind === 'Function')).toMatchObject({
    metadata: { name: 'templates' },
    spec: { packagePullSecrets: [{ name: 'mirror' }] },
  });
});

test('a mirror is an ImageConfig, which leaves alone a package that is named outright', () => {
  const named = 'xpkg.crossplane.io/crossplane-contrib/provider-kubernetes:v1.0.0';
  const { chart } = withSettings({
    registry: 'mirror.example.org/xp',
    packages: { 'provider-kubernetes': { package: named } },
  });
  const specs = (kind) => Testing.synth(chart).flatMap((one) => (one.kind === kind ? [one.spec] : []));
  expect(specs('Function')[0].package).toBe('xpkg.crossplane.io/crossplane-contrib/function-go-templating:v0.12.2');
  expect(specs('ImageConfig').map((spec) => [spec.matchImages[0].prefix, spec.rewriteImage.prefix])).toEqual([
    ['xpkg.crossplane.io/crossplane-contrib/', 'mirror.example.org/xp/'],
    [named, named],
  ]);
});

test('an install managed elsewhere is left out, and the team gets the list', () => {
  const { app, chart, report } = withSettings({ managedElsewhere: true });
  app.synth();
  expect(Testing.synth(chart).map(({ kind }) => kind)).toEqual(['ClusterProviderConfig']);
  expect(installRequirements(chart).coreArgs).toEqual(['--circuit-breaker-burst=1000']);
  expect(warned()).toEqual([]);
  expect(readFileSync(report, 'utf8')).toMatchSnapshot();
});

test('one package can be managed elsewhere', () => {
  const { app, chart, report } = withSettings({ managedElsewhere: ['provider-kubernetes'] });
  app.synth();
  expect(
    Testing.synth(chart)
      .map(({ kind }) => kind)
      .sort(),
  ).toEqual(['ClusterProviderConfig', 'ClusterRole', 'Function', 'ManagedResourceActivationPolicy']);
  expect(readFileSync(report, 'utf8')).toContain('--enable-watches');
  expect(readFileSync(report, 'utf8')).not.toContain('function-go-templating');
});

test("core's arguments are a warning while nobody has taken them on", () => {
  const { app, report } = withSettings({});
  app.synth();
  expect(warned()).toEqual([expect.stringContaining('must run with --circuit-breaker-burst=1000')]);
  expect(existsSync(report)).toBe(false);
});

test.each([
  [{ packages: { 'go-templating': { version: 'v1.0.0' } } }, 'packages names "go-templating"'],
  [{ managedElsewhere: ['providers'] }, 'managedElsewhere names "providers"'],
  [{ packages: { 'provider-kubernetes': { args: ['--poll', '1m'] } } }, '--flag=value'],
  [{ packages: { 'provider-kubernetes': { version: '>=1' } } }, 'a tag or digest'],
  [{ registry: 'https://mirror.example.org' }, 'needs a registry'],
])('%j is refused', (props, message) => expect(() => withSettings(props).app.synth()).toThrow(message));

test('a second one is refused', () => {
  expect(() => new CrossplaneSettings(withSettings({}).chart, 'more', {})).toThrow(
    'test/more: this control plane already has a CrossplaneSettings, at settings',
  );
});
