import { Chart, Testing, Yaml } from 'cdk8s';
import fc from 'fast-check';
import { AwsProviders, CrossplaneSettings, installRequirements } from '../../lib/crossplane';
import { Needs } from '../../lib/crossplane/needs';
import { ProviderConfigTarget } from '../../lib/remote/provider-config-target';
import { Bucket, kind, StatefulSet } from '../gitops/platform';

function setUp() {
  const chart = new Chart(Testing.app(), 'test', { namespace: 'team' });
  return {
    chart,
    needs: Needs.of(chart),
    of: (name: string) => Testing.synth(chart).filter((one) => one.kind === name),
  };
}

test('a function is installed once, in the first chart that needs it, with no namespace', () => {
  const { chart, needs } = setUp();
  const other = new Chart(chart.node.root, 'other');
  expect(needs.function(chart, 'go-templating')).toBe(needs.function(other, 'go-templating'));
  expect(Testing.synth(other)).toEqual([]);
  expect(Testing.synth(chart)).toEqual([
    {
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Function',
      metadata: { name: 'function-go-templating' },
      spec: { package: 'xpkg.crossplane.io/crossplane-contrib/function-go-templating:v0.12.2' },
    },
  ]);
});

test('an exact package replaces the default, and two that differ are refused', () => {
  const { chart, needs, of } = setUp();
  needs.function(chart, 'kcl');
  needs.function(chart, { package: 'ghcr.io/acme/function-kcl:v1.0.0' });
  expect(of('Function').map(({ spec }) => spec.package)).toEqual(['ghcr.io/acme/function-kcl:v1.0.0']);
  needs.function(chart, { package: 'ghcr.io/acme/function-kcl:v2.0.0' });
  expect(() => of('Function')).toThrow('A control plane runs one function-kcl');
});

test.each(['function-x:v1', 'acme/function-x:v1', 'ghcr.io/acme/function-x'])('the package %s is refused', (name) => {
  const { chart, needs } = setUp();
  expect(() => needs.function(chart, { package: name })).toThrow('needs a registry and a tag or digest');
});

test('pod settings add up, the largest memory wins, and a clash names both sides', () => {
  const { chart, needs, of } = setUp();
  const kcl = needs.function(chart, 'kcl');
  kcl.configure(chart, { memory: '1Gi', env: { A: '1' }, args: ['--b'] });
  kcl.configure(chart, { memory: '512Mi', args: ['--a=1', '--b'] });
  expect(of('DeploymentRuntimeConfig')[0].spec.deploymentTemplate.spec.template.spec.containers).toEqual([
    {
      name: 'package-runtime',
      args: ['--a=1', '--b'],
      env: [{ name: 'A', value: '1' }],
      resources: { requests: { memory: '1Gi' } },
    },
  ]);
  expect(of('Function')[0].spec.runtimeConfigRef).toEqual({ name: 'function-kcl' });
  expect(() => kcl.configure(new Chart(chart.node.root, 'late'), { env: { A: '2' } })).toThrow(
    /^late: .* test already set A/,
  );
});

test('Crossplane is granted only what it lacks', () => {
  const { chart, needs, of } = setUp();
  for (const held of [kind('apps/v1', 'Deployment'), kind('v1', 'Secret'), Bucket]) needs.compose(chart, held);
  expect(of('ClusterRole')).toEqual([]);
  needs.lookUp(chart, kind('v1', 'Pod'));
  needs.compose(chart, StatefulSet);
  needs.lookUp(chart, StatefulSet);
  expect(of('ClusterRole')[0].rules.map((rule: any) => `${rule.resources}: ${rule.verbs}`)).toEqual([
    'pods: get,list,watch',
    'statefulsets: get,list,watch,create,update,patch,delete',
  ]);
  expect(of('ManagedResourceActivationPolicy')[0].spec.activate).toEqual(['buckets.s3.aws.m.upbound.io']);
});

test('composing a binding lets Crossplane bind', () => {
  const { chart, needs } = setUp();
  needs.compose(chart, kind('rbac.authorization.k8s.io/v1', 'RoleBinding'));
  const bound = installRequirements(chart).rules.filter(({ verbs }) => verbs.includes('bind'));
  expect(bound.flatMap(({ resources }) => resources)).toEqual(['clusterroles', 'roles']);
});

test('the result does not depend on the order of the code', () => {
  const steps: ((chart: Chart) => unknown)[] = [
    (chart) =>
      Needs.of(chart)
        .function(chart, 'kcl')
        .configure(chart, { memory: '1Gi', args: ['--z'] }),
    (chart) => Needs.of(chart).function(chart, { package: 'ghcr.io/acme/function-kcl:v1.0.0' }),
    (chart) =>
      Needs.of(chart)
        .function(chart, 'kcl')
        .configure(chart, { memory: '64Mi', args: ['--a'] }),
    (chart) => Needs.of(chart).compose(chart, Bucket),
    (chart) => Needs.of(chart).compose(chart, StatefulSet),
    (chart) => Needs.of(chart).lookUp(chart, kind('v1', 'Pod')),
    (chart) => new AwsProviders(chart, 'aws'),
    (chart) => new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' }, watch: false }),
    (chart) => new ProviderConfigTarget(chart, 'here', { inCluster: true }),
    (chart) =>
      new CrossplaneSettings(chart, 'settings', { namespace: 'xp', packages: { 'function-kcl': { name: 'kcl' } } }),
  ];
  const output = (order: typeof steps) => {
    const { chart } = setUp();
    for (const step of order) step(chart);
    return Testing.synth(chart)
      .map((manifest) => Yaml.stringify(manifest))
      .sort();
  };
  const expected = output(steps);
  const orders = fc.shuffledSubarray(steps, { minLength: steps.length });
  fc.assert(
    fc.property(orders, (order) => void expect(output(order)).toEqual(expected)),
    { seed: 1, numRuns: 15 },
  );
});
