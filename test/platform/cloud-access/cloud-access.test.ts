import { Chart, Testing } from 'cdk8s';
import {
  AwsAccess,
  AwsAllowList,
  AwsProviders,
  Composition,
  CrossplaneSettings,
  GcpAccess,
  GcpAllowList,
  GcpProviders,
  GitOps,
  k8s,
  ProviderConfigTarget,
  SideFiles,
  StaticResource,
  WorkloadXrd,
  Xrd,
} from 'cdk8s-crossplane';
import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { z } from 'zod';

expect.extend(matchers);
const ROLE = 'roles/pubsub.publisher';
const send = { actions: ['sqs:SendMessage'], resources: ['*'] };

function setUp(awsProps = {}, gcpProps = {}) {
  const app = Testing.app();
  const chart = new Chart(app, 'platform', { namespace: 'default' });
  const aws = new AwsAllowList(chart, 'aws-list', {
    ...{ providers: new AwsProviders(chart, 'aws'), accountId: '123456789012', region: 'eu-west-1' },
    ...{ clusterName: 'Prod_1', services: ['sqs'], buckets: true, ...awsProps },
  });
  const gcp = new GcpAllowList(chart, 'gcp-list', {
    ...{ providers: new GcpProviders(chart, 'gcp', { projectId: 'shop' }), projectNumber: '42' },
    ...{ clusterName: 'prod', roles: [ROLE], buckets: { location: 'EU' }, ...gcpProps },
  });
  const compose = (scope = 'Namespaced') => {
    const spec = z.object({ account: z.string(), asked: z.array(z.string()).default([]) });
    const xrd = new Xrd(chart, 'xrd', { group: 'example.org', kind: 'App', scope, spec });
    return { xrd, composition: new Composition(chart, 'app', { xrd }) };
  };
  const managed = () => Testing.synth(chart).filter(({ spec }) => spec?.forProvider);
  return { app, chart, aws, gcp, compose, managed };
}

function grantBoth(scope, { aws, gcp }, props) {
  new AwsAccess(scope, 'on-aws', { allowList: aws, statements: [send], bucket: true, ...props });
  const conditionalRoles = [{ role: ROLE, title: 'Ours', expression: 'resource.name.startsWith("a")' }];
  new GcpAccess(scope, 'on-gcp', { allowList: gcp, roles: [ROLE], conditionalRoles, bucket: true, ...props });
}

test('a further provider config is named by every resource', () => {
  const lists = setUp();
  const providerConfig = { ref: { kind: 'ClusterProviderConfig', name: 'prod' } };
  grantBoth(lists.chart, lists, { serviceAccount: 'api', providerConfig });
  expect(lists.managed().map(({ spec }) => spec.providerConfigRef)).toEqual(Array(7).fill(providerConfig.ref));
});

const essence = (manifests) =>
  Object.fromEntries(
    manifests.map(({ apiVersion, kind, metadata, spec }) => [
      `${apiVersion} ${kind} ${metadata.namespace}/${metadata.name}`,
      JSON.parse(JSON.stringify(spec), (_, value) =>
        typeof value === 'string' && value.startsWith('{"') ? JSON.parse(value) : value,
      ),
    ]),
  );

test.each([
  ['Namespaced', 'api'],
  ['Cluster', `a.b-${'c'.repeat(200)}`],
])(
  'a Chart and the Composition of a %s XR give the same resources, under valid cloud names',
  async (scope, account) => {
    const fixed = setUp();
    grantBoth(fixed.chart, fixed, { serviceAccount: account });

    const composed = setUp();
    const { xrd, composition } = composed.compose(scope);
    const namespace = scope === 'Cluster' ? 'default' : undefined;
    grantBoth(composition, composed, { serviceAccount: composition.xr.spec.account, namespace });
    const sim = new Simulator(composed.app);
    const xr = sim.applyXr(xrd, { metadata: { name: 'shop' }, spec: { account } });
    await sim.settle({ healthy: true });

    expect(xr).toBeReady();
    expect(fixed.managed()).toHaveLength(7);
    expect(essence(xr.keys.map((key) => xr.resource(key).manifest))).toEqual(essence(fixed.managed()));
    for (const { metadata, spec } of fixed.managed().filter(({ kind }) => kind === 'Bucket')) {
      expect(metadata.annotations['crossplane.io/external-name']).toMatch(/^(?=.{3,63}$)prod-[-a-z0-9]+[a-z0-9]$/);
      expect(spec.managementPolicies).toEqual(['Observe', 'Create', 'Update', 'LateInitialize']);
    }
  },
);

test('workloads whose names join alike get different roles', () => {
  const { chart, aws } = setUp();
  const names = [
    ['a-b', 'c'],
    ['a', 'b-c'],
    ['a', 'b.c'],
  ].map(
    ([namespace, serviceAccount], index) =>
      new AwsAccess(chart, `n${index}`, { allowList: aws, namespace, serviceAccount }).bucketName,
  );
  expect(new Set(names).size).toBe(3);
});

test('a Workload on a target waits for its roles, which stay in the control plane', async () => {
  const { app, chart, gcp } = setUp();
  const targets = [new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } })];
  const xrd = new WorkloadXrd(chart, 'workload', {
    ...{ group: 'example.org', targets, fields: { roles: gcp.rolesField, bucket: z.boolean().default(false) } },
    extend: ({ composition, xr: { metadata, spec }, deployment }) =>
      new GcpAccess(composition, 'gcp', {
        allowList: gcp,
        serviceAccount: metadata.name,
        roles: spec.roles,
        bucket: spec.bucket,
      }).attach(deployment),
  });
  const sim = new Simulator(app);
  const xr = sim.applyXr(xrd, { metadata: { name: 'shop' }, spec: { image: 'app:1', roles: [ROLE] } });
  await sim.settle();
  const granted = xr.keys.filter((key) => key.startsWith('gcp-'));
  expect(granted).toHaveLength(1);
  xr.resource(granted[0]).become('failed');
  await sim.settle({ healthy: true });
  expect(xr.keys).not.toContain('remote-deployment');
  xr.resource(granted[0]).become('healthy');
  await sim.settle({ healthy: true });
  expect(xr).toBeReady();
  expect(xr).toCompose('remote-deployment', { spec: { template: { spec: { serviceAccountName: 'shop' } } } });
});

test.each([
  [
    'iam:CreateUser',
    (c, { aws }) =>
      new AwsAccess(c, 'a', {
        allowList: aws,
        serviceAccount: 'a',
        statements: [{ ...send, actions: c.xr.spec.asked }],
      }),
  ],
  [
    'roles/owner',
    (c, { gcp }) => new GcpAccess(c, 'a', { allowList: gcp, serviceAccount: 'a', roles: c.xr.spec.asked }),
  ],
])("%s fails the pass when it comes through a field that is not the allow-list's", async (asked, grant) => {
  const platform = setUp();
  const { xrd, composition } = platform.compose();
  grant(composition, platform);
  const sim = new Simulator(platform.app);
  const xr = sim.applyXr(xrd, { metadata: { name: 'shop' }, spec: { account: 'a', asked: [asked] } });
  await sim.settle();
  expect(xr).toFailWith('is outside the allow');
  expect(xr.keys).toEqual([]);
});

test("in a Chart the access is staged before the workload, and the administrator's files in no stage", () => {
  const { app, chart, aws } = setUp();
  new AwsAccess(chart, 'access', { allowList: aws, serviceAccount: 'api' });
  new StaticResource(chart, 'api', { kind: k8s.ServiceAccount, manifest: {} });
  new CrossplaneSettings(chart, 'settings', { namespace: 'xp' });
  const files = new GitOps(app, 'gitops', { tool: 'flux', existingNamespaces: ['xp'] }).files();
  const folderOf = (name) =>
    Object.keys(files)
      .find((path) => path.includes(`/${name}`))
      ?.replace(/\/[^/]*$/, '');
  expect(
    ['provider.provider-aws-eks', 'podidentityassociation.', 'serviceaccount.default.api', 'boundary.json'].map(
      folderOf,
    ),
  ).toEqual([
    ...['control-plane/2-packages', 'control-plane/4-compositions', 'control-plane/5-resources'],
    'administrator/aws-Prod_1',
  ]);
  expect(files['flux/4-compositions.yaml']).toContain('kind: PodIdentityAssociation');
  expect(files['administrator/gcp-prod/apply.sh']).toContain('/subject/ns/xp/sa/provider-gcp');
});

test('more than ten roles are spread over several conditions', () => {
  const roles = Array.from({ length: 11 }, (_, index) => `roles/service.role${index}`).sort();
  const files = setUp({}, { roles }).gcp.files();
  const lists = [1, 2].map((n) =>
    JSON.parse(/hasOnly\((.*)\)/.exec(JSON.parse(files[`grant-condition-${n}.json`]).expression)[1]),
  );
  expect(lists).toEqual([roles.slice(0, 10), roles.slice(10)]);
});

const onAws =
  (props, list = {}) =>
  () => {
    const { chart, aws } = setUp(list);
    return new AwsAccess(chart, 'a', { allowList: aws, serviceAccount: 'a', ...props });
  };
const onGcp =
  (props, list = {}) =>
  () => {
    const { chart, gcp } = setUp({}, list);
    return new GcpAccess(chart, 'a', { allowList: gcp, serviceAccount: 'a', ...props });
  };

test.each([
  [
    /"s3:GetObject" is not an action of an allowed service \(sqs\)/,
    onAws({ statements: [{ ...send, actions: ['s3:GetObject'] }] }),
  ],
  [/"\*" is not an action/, onAws({ statements: [{ ...send, actions: ['*'] }] })],
  [/no actions or no resources/, onAws({ statements: [{ ...send, resources: [] }] })],
  [/allows no buckets/, onAws({ bucket: true }, { buckets: false })],
  [/with iam, a workload could give itself more/, onAws({}, { services: ['iam'] })],
  [/clusterName is "my cluster"/, onAws({}, { clusterName: 'my cluster' })],
  [/serviceAccount is "Api"/, onAws({ serviceAccount: 'Api' })],
  [/only in a Composition/, () => onAws({ serviceAccount: setUp().compose().composition.xr.spec.account })()],
  [/"roles\/viewer" is not an allowed role/, onGcp({ roles: ['roles/viewer'] })],
  [
    /"roles\/viewer" is not an allowed role/,
    onGcp({ conditionalRoles: [{ role: 'roles/viewer', title: 'a', expression: 'true' }] }),
  ],
  [/grants nothing/, onGcp({})],
  [/with roles\/owner, a workload/, onGcp({}, { roles: ['roles/owner'] })],
  [/package\/ holds manifests/, () => new SideFiles(setUp().chart, 'f', { folder: 'package', files: () => ({}) })],
  [/not a plain relative path/, () => new SideFiles(setUp().chart, 'f', { folder: '../up', files: () => ({}) })],
  [
    /control-plane\/ holds manifests/,
    () => new SideFiles(setUp().chart, 'f', { folder: 'control-plane/x', files: () => ({}) }),
  ],
])('a mistake is refused: %s', (message, make) => {
  expect(make).toThrow(message);
});
