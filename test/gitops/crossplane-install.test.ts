import { ApiObject, Testing, Yaml } from 'cdk8s';
import { CrossplaneSettings } from '../../lib/crossplane';
import { Needs } from '../../lib/crossplane/needs';
import { CrossplaneInstall } from '../../lib/gitops';
import { Bucket, warnings } from './platform';

const warned = warnings();
function install(props: object = {}) {
  const chart = Testing.chart();
  new CrossplaneInstall(chart, 'install', { tool: 'flux', ...props });
  return { chart, spec: () => Testing.synth(chart).find(({ kind }) => /HelmRelease|Application/.test(kind)).spec };
}

test.each([{ tool: 'flux', valuesFrom: { secretName: 'crossplane-values' } }, { tool: 'argo-cd' }])(
  '%j is never pruned',
  (props) => {
    const manifests = Testing.synth(install(props).chart);
    for (const { metadata } of manifests)
      expect(JSON.stringify(metadata.annotations)).toMatch(/prune":"disabled|Prune=false/);
    expect(Yaml.stringify(...manifests)).toMatchSnapshot();
  },
);

test('arguments and the namespace follow from what is written later', () => {
  const { chart, spec } = install();
  expect(spec().values.args).toBeUndefined();
  Needs.of(chart).watchedObjects(chart);
  new ApiObject(chart, 'op', { apiVersion: 'ops.crossplane.io/v1alpha1', kind: 'CronOperation' });
  new CrossplaneSettings(chart, 'settings', { namespace: 'xp' });
  expect(spec()).toMatchObject({
    targetNamespace: 'xp',
    values: { args: ['--circuit-breaker-burst=1000', '--enable-operations'] },
  });
});

test("the team's values win, their arguments add up, and null survives", () => {
  const values = { args: ['--debug'], resourcesCrossplane: { requests: { cpu: '1' }, limits: null } };
  const { chart, spec } = install({ values });
  Needs.of(chart).watchedObjects(chart);
  expect(spec().values).toMatchObject({
    args: ['--circuit-breaker-burst=1000', '--debug'],
    resourcesCrossplane: { requests: { cpu: '1', 'ephemeral-storage': '128Mi' }, limits: null },
  });
  values.args[0] = '--circuit-breaker-burst=5000';
  expect(spec().values.args).toEqual(['--circuit-breaker-burst=5000']);
});

test.each([
  [{ extraEnvVarsCrossplane: { API_TOKEN: 'hunter2' } }, 'values.extraEnvVarsCrossplane.API_TOKEN'],
  [{ extraEnvVarsCrossplaneInit: { AWS_SECRET_ACCESS_KEY: 'hunter2' } }, 'AWS_SECRET_ACCESS_KEY'],
  [{ extraEnvVarsCrossplane: { HTTPS_PROXY: 'http://me:hunter2@proxy:3128' } }, 'HTTPS_PROXY'],
  [{ extraObjects: [{ kind: 'Secret', stringData: { a: 'hunter2' } }] }, 'values.extraObjects[0]'],
  [{ extraObjects: ['apiVersion: v1\nkind: Secret\ndata: { a: hunter2 }'] }, 'values.extraObjects[0]'],
  [{ sidecarsCrossplane: [{ env: [{ name: 'DB_PASSWORD', value: 'hunter2' }] }] }, 'env[0].value'],
])('a secret in %j is refused, and not repeated', (values, path) => {
  expect(() => install({ values })).toThrow(`${path} looks like a secret`);
  expect(() => install({ values })).not.toThrow('hunter2');
});

test('values that only name a secret are taken', () => {
  const values = {
    imagePullSecrets: ['registry'],
    registryCaBundleConfig: { name: 'ca', key: 'ca.crt' },
    extraEnvVarsCrossplane: { AWS_WEB_IDENTITY_TOKEN_FILE: '/token', HTTPS_PROXY: 'http://proxy:3128' },
  };
  expect(install({ values }).spec().values).toMatchObject(values);
});

test('values can come from any key of a Secret', () => {
  const { spec } = install({ valuesFrom: { secretName: 'charts', key: 'crossplane.yaml' } });
  expect(spec().valuesFrom).toEqual([{ kind: 'Secret', name: 'charts', valuesKey: 'crossplane.yaml' }]);
});

test('an OCI mirror is written as each tool wants it', () => {
  const repository = 'oci://registry.example.org/charts';
  expect(Testing.synth(install({ repository }).chart)[0].spec).toMatchObject({ url: repository, type: 'oci' });
  expect(install({ tool: 'argo-cd', repository }).spec().source.repoURL).toBe('registry.example.org/charts');
});

test.each([
  [{ version: '^2.3.0' }, 'Pin one release'],
  [{ version: '1.20.0' }, 'Crossplane 2'],
  [{ tool: 'argo-cd', valuesFrom: { secretName: 'values' } }, 'cannot read values from a Secret'],
  [{ valuesFrom: 'values' }, 'valuesFrom must name a Secret'],
  [{ valuesFrom: { secretName: 'a..b' } }, 'valuesFrom must name a Secret'],
  [{ values: { args: '--debug' } }, 'must be a list'],
])('%j is refused', (props, message) => expect(() => install(props)).toThrow(message));

test('core cannot be both installed and managed elsewhere', () => {
  const { chart, spec } = install();
  new CrossplaneSettings(chart, 'settings', { managedElsewhere: ['core'] });
  expect(spec).toThrow('[test/install] CrossplaneSettings says that core is managed elsewhere');
});

test.each([
  [[], 1],
  [['*.s3.aws.m.upbound.io'], 0],
  [['buckets.s3.aws.m.upbound.io'], 0],
  [['bucketpolicies.s3.aws.m.upbound.io'], 1],
])('with %j active, a raw Bucket draws %i warnings', (activate, count) => {
  const { chart } = install();
  new ApiObject(chart, 'raw', { apiVersion: Bucket.apiVersion, kind: 'Bucket', spec: { forProvider: {} } });
  new CrossplaneSettings(chart.node.root, 'settings', { activate });
  (chart.node.root as any).synth();
  expect(warned()).toEqual(Array(count).fill(expect.stringContaining('[test/raw] No policy activates Bucket')));
});
