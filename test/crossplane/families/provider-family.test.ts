import { Testing, Yaml } from 'cdk8s';
import {
  AwsProviders,
  AzureProviders,
  CrossplaneSettings,
  GcpProviders,
  installRequirements,
} from '../../../lib/crossplane';
import { Needs } from '../../../lib/crossplane/needs';
import { Bucket, kind, warnings } from '../../gitops/platform';

const warned = warnings();
const managed = (group: string, name: string) => kind(`${group}.m.upbound.io/v1beta1`, name, { category: 'managed' });
const guid = (digit: number) => '00000000-0000-0000-0000-000000000000'.replaceAll('0', String(digit));
const azure = { subscriptionId: guid(1), tenantId: guid(2), clientId: guid(3) };
const packages = (chart: any) =>
  installRequirements(chart).packages.map((one) => `${one.name} ${one.package.split(':')[1]}`);

test('a provider is installed for each service in use, before or after, all on one tag', () => {
  const chart = Testing.chart();
  Needs.of(chart).compose(chart, Bucket);
  new AwsProviders(chart, 'aws');
  Needs.of(chart).compose(chart, managed('iam.aws', 'Role'));
  Needs.of(chart).compose(chart, managed('sql.gcp', 'User'));
  new CrossplaneSettings(chart, 'settings', { packages: { 'provider-family-aws': { version: 'v2.9.0' } } });
  expect(packages(chart)).toEqual([
    'provider-aws-iam v2.9.0',
    'provider-aws-s3 v2.9.0',
    'crossplane-contrib-provider-family-aws v2.9.0',
  ]);
  (chart.node.root as any).synth();
  expect(warned()).toEqual([expect.stringContaining('Add GcpProviders')]);
});

test('under a mirror the family keeps the name by which its services depend on it', () => {
  const chart = Testing.chart();
  new AzureProviders(chart, 'azure', { ...azure, kinds: [managed('azure', 'ResourceGroup')] });
  new CrossplaneSettings(chart, 'settings', { registry: 'mirror.example.org/team/xp' });
  expect(packages(chart)).toEqual(['crossplane-contrib-provider-family-azure v2.7.0']);
});

test.each([
  [
    'aws',
    (chart: any) =>
      new AwsProviders(chart, 'aws', { kinds: [Bucket] }).addConfig('other', {
        assumeRole: { arn: 'arn:aws:iam::123456789012:role/xp' },
      }),
  ],
  [
    'gcp',
    (chart: any) =>
      new GcpProviders(chart, 'gcp', { projectId: 'one' }).addConfig('other', {
        projectId: 'two',
        credentials: { secretName: 'gcp' },
      }),
  ],
  [
    'azure',
    (chart: any) => new AzureProviders(chart, 'azure', azure).addConfig('other', { ...azure, clientId: guid(4) }),
  ],
])('%s runs on one account that we create, and takes further configs', (cloud, write) => {
  const chart = Testing.chart();
  expect(write(chart).ref).toEqual({ kind: 'ClusterProviderConfig', name: 'other' });
  const manifests = Testing.synth(chart);
  const of = (name: string) => manifests.filter((one) => one.kind === name);
  expect(of('ClusterProviderConfig').map(({ metadata }) => metadata.name)).toEqual(['default', 'other']);
  expect(of('ServiceAccount')).toMatchObject([
    { metadata: { name: `provider-${cloud}`, namespace: 'crossplane-system' } },
  ]);
  expect(
    of('DeploymentRuntimeConfig').map(({ spec }) => [
      Object.keys(spec),
      spec.deploymentTemplate.spec.template.spec.serviceAccountName,
    ]),
  ).toEqual([[['deploymentTemplate'], `provider-${cloud}`]]);
  for (const { spec } of of('Provider')) expect(spec.runtimeConfigRef.name).toBe(`provider-${cloud}`);
  expect(Yaml.stringify(...manifests)).toMatchSnapshot();
});

test('mistakes are refused with the fix', () => {
  const chart = Testing.chart();
  const aws = new AwsProviders(chart, 'aws', { kinds: [Bucket] });
  expect(() => new AwsProviders(chart, 'again')).toThrow('call addConfig()');
  expect(() => aws.addConfig('default', {})).toThrow('already a config named "default"');
  expect(() => aws.addConfig('prod', { assumeRole: { arn: 'admin' } })).toThrow('It should look like arn:aws:iam');
  expect(() => new GcpProviders(chart, 'gcp', { projectId: 'one', kinds: [Bucket] })).toThrow('is not a kind of gcp');
  expect(() => new AzureProviders(chart, 'azure', { ...azure, tenantId: '' })).toThrow('tenantId is ""');
  new CrossplaneSettings(chart, 'settings', { packages: { 'provider-aws-s3': { version: 'v2.9.0' } } });
  expect(() => Testing.synth(chart)).toThrow('Set them on "provider-family-aws"');
});
