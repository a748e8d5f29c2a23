import { audit } from '../../../lib/checks/audit';
import { graphOf } from '../../../lib/checks/audit/graph';
import { withValueAt } from '../../../lib/kubernetes/field-path';
import { referencePlatform } from '../../../main';
import {
  composition,
  configMap,
  database,
  deployment,
  kclStep,
  object,
  platform,
  providerBinding,
  role,
  xrd,
} from '../diff/platform';

const provider = (...args) => [
  {
    ...{ apiVersion: 'pkg.crossplane.io/v1', kind: 'Provider', metadata: { name: 'kubernetes' } },
    spec: { package: 'xpkg.crossplane.io/crossplane-contrib/provider-kubernetes:v1.2.1' },
  },
  {
    ...{ apiVersion: 'pkg.crossplane.io/v1beta1', kind: 'DeploymentRuntimeConfig', metadata: { name: 'default' } },
    spec: { deploymentTemplate: { spec: { template: { spec: { containers: [{ name: 'package-runtime', args }] } } } } },
  },
];

async function answers(resource, ...more) {
  const { apis } = await audit(platform({ it: resource }, ...more));
  return apis[0].compositions[0].resources[0];
}

const query = (celQuery) => ({ readiness: { policy: 'DeriveFromCelQuery', celQuery } });
const available = 'object.status.conditions.exists(c, c.type == "Available" && c.status == "True")';

describe('what green means', () => {
  test.each([
    ['default readiness', object(deployment()), 'applied', true],
    ['a query for Available', object(deployment(), query(available)), 'available', true],
    [
      'a query that counts replicas',
      object(deployment(), query(`${available} && object.status.replicas == object.status.updatedReplicas`)),
      'working',
      false,
    ],
    ['a managed resource', database(), 'working', false],
    ['a kind with no health', object(configMap('a')), 'exists', false],
  ])('with %s', async (_, resource, verdict, isGap) => {
    const { green } = await answers(resource);
    expect([green.verdict, green.fix !== undefined]).toEqual([verdict, isGap]);
  });
});

describe('drift', () => {
  const watched = object(deployment(), { watch: true });
  test.each([
    ['a native resource', configMap('a'), [], 'watched', /At once/, false],
    ['a watched Object', watched, provider('--enable-watches'), 'watched', /At once/, false],
    ['a watch without the flag', watched, provider('--poll', '1m'), 'polled', /Every 1m/, true],
    [
      'a watch without the right',
      watched,
      [...provider('--enable-watches'), role(['deployments'], ['get']), providerBinding],
      'polled',
      /10m/,
      true,
    ],
    ['a watch whose provider is elsewhere', watched, [], 'unknown', /not among the inputs/, false],
    ['an Object at the default poll', object(deployment()), provider(), 'polled', /10m/, true],
    ['an Object at a chosen poll', object(deployment()), provider('--poll=30s'), 'polled', /Every 30s/, false],
    ['a paused resource', database({}, { managementPolicies: [] }), [], 'never', /paused/, true],
  ])('of %s', async (_, resource, more, verdict, text, isGap) => {
    const { drift } = await answers(resource, ...more);
    expect([drift.verdict, drift.fix !== undefined]).toEqual([verdict, isGap]);
    expect(drift.text).toMatch(text);
  });
});

test.each([
  [['*'], 'restored'],
  [['Observe', 'Create'], 'recreated'],
  [['Observe', 'Update'], 'reverted'],
  [['Observe'], 'left'],
])('under the policies %j an outside change is %s', async (managementPolicies, verdict) => {
  expect((await answers(database({}, { managementPolicies }))).outsideChange.verdict).toBe(verdict);
});

test('an XR that trusts Ready alone stays green when watching stops', async () => {
  expect((await answers(object(configMap('a')))).stoppedWatching.verdict).toBe('green');
  expect((await answers(database())).stoppedWatching.verdict).toBe('green');
});

test('what cannot be rendered has no answers', async () => {
  const { apis } = await audit([xrd(), composition({}, 'store', [kclStep()])]);
  expect(apis).toMatchObject([
    { answers: undefined, compositions: [{ notChecked: expect.stringContaining('function-kcl') }] },
  ]);
});

test('an XRD that would be refused is not called merely missing', async () => {
  const { apis } = await audit([withValueAt(xrd(), 'spec.scope', 'NAMESPACED'), composition({})]);
  expect(apis[0].compositions[0].notChecked).toContain('or would be refused');
});

test('the reference platform has no gap', async () => {
  const { ok, apis } = await audit(referencePlatform());
  const compositions = apis.flatMap((api) => api.compositions);
  expect(ok).toBe(true);
  expect(compositions.flatMap(({ notChecked }) => notChecked ?? [])).toEqual([]);
  const remote = compositions.find(({ name }) => name === 'workload-remote');
  expect(remote?.looksUp).toEqual(['DataService.platform.example.org']);
  expect(remote?.resources.find(({ kind }) => kind === 'Deployment')).toMatchObject({
    ...{ drift: { verdict: 'watched' }, green: { verdict: 'working' } },
    ...{ outsideChange: { verdict: 'restored' }, stoppedWatching: { verdict: 'red' } },
    dependsOn: expect.arrayContaining(['remote-config', 'remote-namespace']),
  });
});

test('the graph has targets and dependencies, and a key stays text in it', async () => {
  const web = object(deployment('web', { envFrom: [{ configMapRef: { name: 'settings' } }] }), {}, 'web');
  const { apis } = await audit(platform({ 'a"] --> x': object(configMap('settings')), web }));
  expect(graphOf(apis)).toBe(`flowchart LR
  n0(["Store"])
  n1[["store"]]
  subgraph n4["target edge"]
    n2["a#34;#93; --#62; x: ConfigMap"]
    n3["web: Deployment"]
  end
  n0 ==> n1
  n1 --> n2
  n1 --> n3
  n3 -. needs .-> n2
`);
});
