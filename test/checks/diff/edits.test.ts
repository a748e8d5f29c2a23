import { diff } from '../../../lib/checks/diff';
import { printDiff } from '../../../lib/checks/diff/print';
import { blocking, configMap, database, deployment, lines, manifest, object, platform, role, secret } from './platform';

const RETAIN = { managementPolicies: ['Observe', 'Create', 'Update'] };
const READY = { 'gotemplating.fn.crossplane.io/ready': 'True' };
const shop = { namespace: 'shop' };
const cloud = (kind, forProvider, spec = {}) =>
  manifest('ec2.aws.m.upbound.io/v1beta1', kind, { spec: { forProvider, ...spec } }, shop);
const release = (forProvider = {}, chart = {}) =>
  manifest(
    'helm.m.crossplane.io/v1beta1',
    'Release',
    {
      spec: {
        forProvider: { chart: { name: 'redis', repository: 'oci://a', version: '2.1.0', ...chart }, ...forProvider },
      },
    },
    shop,
  );
const operated = (spec) => manifest('kafka.example.org/v1', 'Broker', { spec }, shop);
const scaled = (replicas) => ({ ...deployment(), spec: { ...deployment().spec, replicas } });
const mounting = (volume, mountPath = '/data') => {
  const web: any = deployment('web', { volumeMounts: [{ name: 'data', mountPath }] });
  web.spec.template.spec.volumes = [{ name: 'data', ...volume }];
  return web;
};
const claim = { persistentVolumeClaim: { claimName: 'data' } };
const postgres = (tag) => ({ ...deployment('web', { image: `postgres:${tag}` }), kind: 'StatefulSet' });
const reader = (verbs) => ({ ...role(['pods'], verbs, shop, ['']), kind: 'Role' });
const service = (type, ports = [80]) =>
  manifest('v1', 'Service', { spec: { type, ports: ports.map((port) => ({ name: `p${port}`, port })) } }, shop);

const typesOf = (result) => [...new Set(blocking(result).map(({ id }) => id.split(':')[0]))];

describe.each([
  ['composed', (one) => platform({ it: { ...one, metadata: { ...one.metadata, annotations: READY } } })],
  ['in an Object', (one) => platform({ it: object({ ...one, metadata: { ...one.metadata, ...shop } }) })],
  ['written out', (one) => [one]],
])('an edit to a resource that is %s', (_, side) => {
  test.each<[string, any, any, string | undefined]>([
    ['retain goes', database({}, RETAIN), database(), 'protection-withdrawn'],
    ['Orphan goes', database({}, { deletionPolicy: 'Orphan' }), database(), 'protection-withdrawn'],
    ['retain comes', database(), database({}, RETAIN), undefined],
    ['deletion protection goes', database({ deletionProtection: true }), database(), 'protection-withdrawn'],
    ['deletion protection comes', cloud('LB', {}), cloud('LB', { enableDeletionProtection: true }), undefined],
    ['the last snapshot is skipped', database(), database({ skipFinalSnapshot: true }), 'protection-withdrawn'],
    [
      'backups go',
      database({ backupRetentionPeriod: 7 }),
      database({ backupRetentionPeriod: 0 }),
      'protection-withdrawn',
    ],
    ['it is only observed', database(), database({}, { managementPolicies: ['Observe'] }), 'released'],
    ['another provider config', database(), database({}, { providerConfigRef: { name: 'b' } }), 'moved'],
    [
      'the default provider config is spelt out',
      database(),
      database({}, { providerConfigRef: { kind: 'ClusterProviderConfig', name: 'default' } }),
      undefined,
    ],
    ['another region', cloud('VPC', { region: 'a' }), cloud('VPC', { region: 'b' }), 'moved'],
    ['another address range', cloud('VPC', { cidrBlock: 'a' }), cloud('VPC', { cidrBlock: 'b' }), 'moved'],
    ['another subnet', database({ dbSubnetGroupName: 'a' }), database({ dbSubnetGroupName: 'b' }), 'moved'],
    ["an operator's zone", operated({ zone: 'a' }), operated({ zone: 'b' }), 'moved'],
    [
      'a field of an unknown cloud kind',
      cloud('VPC', { tenancy: 'a' }),
      cloud('VPC', { tenancy: 'b' }),
      'unknown-effect',
    ],
    ["a machine's image", cloud('Instance', { image: 'a' }), cloud('Instance', { image: 'b' }), 'unknown-effect'],
    [
      'its tags and description',
      cloud('VPC', {}),
      cloud('VPC', { tags: { region: 'a' }, description: 'b' }),
      undefined,
    ],
    ['a field of a known cloud kind', database({ instanceClass: 'a' }), database({ instanceClass: 'b' }), undefined],
    ['less storage', database({ allocatedStorage: 20 }), database({ allocatedStorage: 10 }), 'refused'],
    ['a minor version', database({ engineVersion: '16.3' }), database({ engineVersion: '16.10' }), undefined],
    ['an older version', database({ engineVersion: '16.10' }), database({ engineVersion: '16.3' }), 'downgraded'],
    ["an operator's field", operated({ storage: 'a' }), operated({ storage: 'b' }), 'unknown-effect'],
    ["an operator's image and replicas", operated({}), operated({ image: 'b', replicas: 3 }), undefined],
    ['another chart', release(), release({}, { name: 'valkey' }), 'package-replaced'],
    ["a chart's patch release", release(), release({}, { version: '2.1.1' }), undefined],
    ["a chart's next major version", release(), release({}, { version: '3.0.0' }), 'major-upgrade'],
    ["a release's namespace", release({ namespace: 'a' }), release({ namespace: 'b' }), 'moved'],
    ["a chart's image", release(), release({ values: { image: { tag: '2' }, replicaCount: 2 } }), undefined],
    ["a chart's other values", release(), release({ values: { persistence: { enabled: false } } }), 'unknown-effect'],
    ['more replicas', scaled(1), scaled(2), undefined],
    ['no replicas', scaled(1), scaled(0), 'stopped'],
    ['a claim becomes scratch space', mounting(claim), mounting({ emptyDir: {} }), 'moved'],
    ['a claim is mounted elsewhere', mounting(claim), mounting(claim, '/other'), 'moved'],
    ["a database's minor version", postgres('16.3'), postgres('16.4'), undefined],
    ["a database's major version", postgres('16.3'), postgres('17.0'), 'major-upgrade'],
    ['a Secret loses a key', secret({ a: 'eA==', b: 'eQ==' }, 'data'), secret({ a: 'eA==' }, 'data'), 'output-removed'],
    ['a Secret loses its only key', secret({ a: 'x' }), secret(undefined), 'output-removed'],
    ['a load balancer goes', service('LoadBalancer'), service('ClusterIP'), 'output-removed'],
    ["a Service's port moves", service('ClusterIP'), service('ClusterIP', [81]), 'output-removed'],
    ['a Service gains a port', service('ClusterIP'), service('ClusterIP', [81, 80]), undefined],
    ['a role loses a verb', reader(['get', 'list']), reader(['get']), 'right-withdrawn'],
    ['a role gains every verb', reader(['get', 'list']), reader(['*']), undefined],
  ])('%s', async (_, before, after, type) => {
    expect(typesOf(await diff(side(before), side(after)))).toEqual(type ? [type] : []);
  });
});

test('an edit to a cloud kind of which nothing is known says so', async () => {
  const result = await diff([cloud('VPC', { tenancy: 'a' })], [cloud('VPC', { tenancy: 'b' })]);
  expect(printDiff.text(result)).toMatch(/^Of unknown effect\n.*\n.*VPC.ec2.aws.m.upbound.io is not known/);
  expect(printDiff.json(result)).not.toContain('in place');
});

test.each([
  ['initProvider', database({}, { initProvider: { port: 1 } }), database({}, { initProvider: { port: 2 } })],
  ...[
    [
      'a resource that is never updated',
      ...['a', 'b'].map((size) => cloud('VPC', { size }, { managementPolicies: ['Observe', 'Create'] })),
    ],
  ],
])('an edit to %s has no effect, and says so', async (_, before, after) => {
  expect(lines(await diff([before], [after]))).toEqual([expect.stringMatching(/^new-objects-only not-updated:/)]);
});

describe('a manifest that sets up a control plane', () => {
  const provider = (name, annotations = {}) =>
    manifest('pkg.crossplane.io/v1', 'Provider', { spec: { package: `example.org/org/${name}` } }, { annotations });
  const config = (name) =>
    manifest('kubernetes.m.crossplane.io/v1alpha1', 'ClusterProviderConfig', {
      spec: { credentials: { source: 'Secret', secretRef: { name, namespace: 'shop', key: 'kubeconfig' } } },
    });
  const runtime = (container, spec = {}) =>
    manifest(
      'pkg.crossplane.io/v1beta1',
      'DeploymentRuntimeConfig',
      {
        spec: {
          deploymentTemplate: {
            spec: { selector: {}, template: { spec: { containers: [{ name: 'package-runtime', ...container }] } } },
          },
          ...spec,
        },
      },
      { name: 'default' },
    );
  const identity = (arn) =>
    runtime({}, { serviceAccountTemplate: { metadata: { annotations: { 'eks.amazonaws.com/role-arn': arn } } } });
  const flux = (spec) =>
    manifest('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', { spec: { path: './a', prune: false, ...spec } });
  const argo = (automated, metadata = {}) =>
    manifest('argoproj.io/v1alpha1', 'Application', { spec: { syncPolicy: { automated } } }, metadata);
  const activating = (...activate) => [
    manifest('apiextensions.crossplane.io/v1alpha1', 'ManagedResourceActivationPolicy', { spec: { activate } }),
    ...platform({ db: database() }),
  ];
  const crd = (...versions) =>
    manifest(
      'apiextensions.k8s.io/v1',
      'CustomResourceDefinition',
      {
        spec: { group: 'example.org', scope: 'Namespaced', names: { kind: 'Thing', plural: 'things' }, versions },
      },
      { name: 'things.example.org' },
    );
  const version = (name, properties = {}, more = {}) => ({
    ...{ name, served: true, storage: name === 'v1', ...more },
    schema: { openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object', properties } } } },
  });
  const size = { size: { type: 'string' } };

  test.each<[string, any, any, string | undefined]>([
    ['a patch release', provider('a:v1.2.0'), provider('a:v1.2.1'), undefined],
    ['a minor release', provider('a:v1.9.0'), provider('a:v1.10.0'), undefined],
    ['a major release', provider('a:v1.2.0'), provider('a:v2.0.0'), 'major-upgrade'],
    ['an older release', provider('a:v1.2.1'), provider('a:v1.2.0'), 'downgraded'],
    ['a tag that is no version', provider('a:v1.2.1'), provider('a:main'), 'unknown-effect'],
    ['another package', provider('a:v1.2.0'), provider('b:v1.2.0'), 'package-replaced'],
    [
      "Flux's guard goes",
      provider('a:v1', { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' }),
      provider('a:v1'),
      'protection-withdrawn',
    ],
    [
      "Argo CD's guard goes",
      provider('a:v1', { 'argocd.argoproj.io/sync-options': 'Prune=false' }),
      provider('a:v1'),
      'protection-withdrawn',
    ],
    [
      'a mirror',
      provider('a:v1'),
      [
        provider('a:v1'),
        manifest('pkg.crossplane.io/v1beta1', 'ImageConfig', {
          spec: { matchImages: [{ prefix: 'example.org' }], rewriteImage: { prefix: 'example.net' } },
        }),
      ],
      'package-replaced',
    ],
    ['another kubeconfig', config('a'), config('b'), 'moved'],
    [
      'another kubeconfig in the same Secret',
      [config('login'), secret({ kubeconfig: 'a' })],
      [config('login'), secret({ kubeconfig: 'b' })],
      'moved',
    ],
    ['another cloud identity', identity('a'), identity('b'), 'moved'],
    ['more memory', runtime({}), runtime({ resources: { limits: { memory: '2Gi' } } }), undefined],
    ['another poll interval', runtime({ args: ['--poll=1m'] }), runtime({ args: ['--poll=2m'] }), undefined],
    ['a feature goes', runtime({ args: ['--enable-watches'] }), runtime({ args: [] }), 'unknown-effect'],
    ['a runtime config goes from under its package', [provider('a:v1'), runtime({})], provider('a:v1'), 'deleted'],
    ['Flux starts to prune', flux({}), flux({ prune: true }), 'protection-withdrawn'],
    ['Flux applies another folder', flux({}), flux({ path: './b' }), 'moved'],
    ["Flux's interval", flux({}), flux({ interval: '1m' }), undefined],
    ['Argo CD starts to prune', argo({}), argo({ prune: true }), 'protection-withdrawn'],
    [
      'Argo CD starts to cascade',
      argo({}),
      argo({}, { finalizers: ['resources-finalizer.argocd.argoproj.io'] }),
      'protection-withdrawn',
    ],
    [
      'an activation that is in use goes',
      activating('*.rds.aws.m.upbound.io'),
      activating('clusters.rds.aws.m.upbound.io'),
      'activation-withdrawn',
    ],
    ['one that is not goes', activating('*.aws.m.upbound.io'), activating('instances.rds.aws.m.upbound.io'), undefined],
    ["a CRD's version goes", crd(version('v1'), version('v2')), crd(version('v1')), 'version-removed'],
    [
      "a CRD's subresource goes",
      crd(version('v1', {}, { subresources: { status: {} } })),
      crd(version('v1')),
      'setting-changed',
    ],
    ["a CRD's field goes", crd(version('v1', size)), crd(version('v1')), 'field-removed'],
    ["a CRD's field and version come", crd(version('v1')), crd(version('v1', size), version('v2')), undefined],
  ])('%s', async (_, before, after, type) => {
    const result = await diff([before].flat(), [after].flat());
    expect(typesOf(result)).toEqual(type ? [type] : []);
    expect(result.changes).not.toEqual([]);
  });
});

describe('a list', () => {
  const fieldsOf = async (before, after) =>
    (await diff([deployment('web', before)], [deployment('web', after)])).changes.flatMap(({ fields }) => fields);
  const [a, b] = ['A', 'B'].map((name) => ({ name, value: name }));

  test('is compared by its key, so an item in front is one change', async () => {
    expect(await fieldsOf({ env: [b] }, { env: [a, b] })).toEqual([
      { path: 'spec.template.spec.containers[0].env[0]', before: undefined, after: a },
    ]);
    const ports = (...numbers) => ({ ports: numbers.map((containerPort) => ({ containerPort })) });
    expect(await fieldsOf(ports(1, 2), ports(2))).toMatchObject([{ before: { containerPort: 1 } }]);
  });

  test('shows an item that goes beside one that takes its position', async () => {
    expect(await fieldsOf({ env: [a] }, { env: [b] })).toMatchObject([{ before: a }, { after: b }]);
  });

  test('in another order is no change, unless the order counts', async () => {
    const uses = { name: 'C', value: '$(A)' };
    expect(await fieldsOf({ env: [a, b] }, { env: [b, a] })).toEqual([]);
    expect(await fieldsOf({ env: [a, uses] }, { env: [uses, a] })).not.toEqual([]);
  });
});

test('a namespace that one side leaves to the default is no change', async () => {
  const side = (metadata) => [{ ...configMap('a'), metadata: { name: 'a', ...metadata } }];
  expect(lines(await diff(side({}), side({ namespace: 'default' })))).toEqual([]);
});
