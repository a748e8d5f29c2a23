import { ApiObject, Chart, Testing } from 'cdk8s';
import { AwsProviders, CrossplaneSettings, installRequirements, Provider } from 'cdk8s-crossplane';
import { Bucket, platform } from '../composition/platform';

const SQL = {
  package: 'xpkg.crossplane.io/crossplane-contrib/provider-sql:v0.16.0',
  groups: ['*.sql.m.crossplane.io'],
};
const managed = (group: string) => ({ ...Bucket, apiVersion: `${group}/v1` });

test('installs its package, with its pod settings under those of CrossplaneSettings', () => {
  const chart = Testing.chart();
  const provider = new Provider(chart, 'sql', {
    ...SQL,
    args: ['--poll=5m', '--debug'],
    env: { A: '1' },
    requests: { cpu: '10m' },
    limits: { memory: '1Gi', cpu: '1' },
    podLabels: { team: 'data' },
    serviceAccountAnnotations: { role: 'sql' },
  });
  new CrossplaneSettings(chart, 'settings', {
    packages: { 'provider-sql': { version: 'v0.17.0', args: ['--poll=1m'], limits: { cpu: '2' } } },
  });
  const written = Object.fromEntries(Testing.synth(chart).map((one) => [one.kind, one]));

  expect(written.Provider.spec).toEqual({
    package: SQL.package.replace('16', '17'),
    runtimeConfigRef: { name: 'provider-sql' },
  });
  expect(written.ServiceAccount.metadata).toEqual({
    name: provider.serviceAccountName,
    namespace: 'crossplane-system',
    annotations: { role: 'sql' },
  });
  expect(written.DeploymentRuntimeConfig.spec.deploymentTemplate.spec.template).toEqual({
    metadata: { labels: { team: 'data' } },
    spec: {
      serviceAccountName: 'provider-sql',
      containers: [
        {
          name: 'package-runtime',
          args: ['--debug', '--poll=1m'],
          env: [{ name: 'A', value: '1' }],
          resources: { requests: { cpu: '10m' }, limits: { memory: '1Gi', cpu: '2' } },
        },
      ],
    },
  });
});

test('is one object without settings, none when it is managed elsewhere, and goes when it is removed', () => {
  const chart = Testing.chart();
  expect(new Provider(chart, 'sql', SQL).serviceAccountName).toBeUndefined();
  expect(Testing.synth(chart).map(({ kind, metadata }) => [kind, metadata.name])).toEqual([
    ['Provider', 'provider-sql'],
  ]);

  new CrossplaneSettings(chart, 'settings', { managedElsewhere: ['provider-sql'] });
  expect(Testing.synth(chart)).toEqual([]);
  expect(installRequirements(chart).packages).toMatchObject([{ package: SQL.package, managedElsewhere: true }]);

  chart.node.tryRemoveChild('settings');
  chart.node.tryRemoveChild('sql');
  expect(Testing.synth(chart)).toEqual([]);
});

test.each([
  [{ package: 'provider-sql:v1' }, 'a tag or digest, as in xpkg.crossplane.io/<owner>/<name>:v1.2.3'],
  [{ groups: [] }, 'groups is []. List the API groups'],
  [{ groups: ['sql.m.crossplane.io/v1alpha1'] }, 'without versions'],
  [{ args: ['debug'] }, 'is not a flag'],
])('refuses %j', (props, message) => {
  expect(() => new Provider(Testing.chart(), 'sql', { ...SQL, ...props })).toThrow(message);
});

test("refuses a provider that its cloud's family installs", () => {
  const chart = Testing.chart();
  new Provider(chart, 's3', { package: 'example.org/team/provider-aws-s3:v1', groups: ['s3.aws.m.upbound.io'] });
  new AwsProviders(chart, 'aws');
  expect(() => Testing.synth(chart)).toThrow('provider-aws-s3 belongs to the family that test/aws installs');
});

describe('a managed kind', () => {
  function warnings(group: string, add: (chart: Chart) => unknown) {
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
    const { app, chart } = platform({}, (c) => c.resource('bucket', managed(group), {}));
    add(chart);
    app.synth();
    const said = warn.mock.calls.flat();
    warn.mockRestore();
    return said;
  }
  const byHand = (chart) =>
    new ApiObject(chart, 'sql', {
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Provider',
      spec: { package: SQL.package },
    });
  const elsewhere = (managedElsewhere) => (chart) => new CrossplaneSettings(chart, 'settings', { managedElsewhere });

  test.each([
    ['nothing is installed', 'helm.m.crossplane.io', () => {}],
    ['the provider serves other groups', 'mysql.sql.crossplane.io', (chart) => new Provider(chart, 'sql', SQL)],
    ['only something else is managed elsewhere', 'tf.m.upbound.io', elsewhere(['core'])],
    [
      'its provider was removed',
      'mysql.sql.m.crossplane.io',
      (chart) => chart.node.tryRemoveChild(new Provider(chart, 'sql', SQL).node.id),
    ],
  ])('is a warning where %s', (_, group, add) => {
    expect(warnings(group, add)).toEqual([
      expect.stringContaining(`No provider here serves ${group}, so its Bucket cannot be created.`),
    ]);
  });

  test.each([
    [
      'a provider lists a pattern for its group',
      'mysql.sql.m.crossplane.io',
      (chart) => new Provider(chart, 'sql', SQL),
    ],
    [
      "a provider lists a cloud's group",
      's3.aws.m.upbound.io',
      (chart) => new Provider(chart, 'sql', { ...SQL, groups: ['s3.aws.m.upbound.io'] }),
    ],
    ['a Provider written by hand is named after its group', 'mysql.sql.m.crossplane.io', byHand],
    ['its family is installed', 's3.aws.m.upbound.io', (chart) => new AwsProviders(chart, 'aws')],
    ['everything is managed elsewhere', 'tf.m.upbound.io', elsewhere(true)],
  ])('is no warning where %s', (_, group, add) => {
    expect(warnings(group, add)).toEqual([]);
  });
});
