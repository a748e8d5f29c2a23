import { Chart, Testing, Yaml } from 'cdk8s';
import { check } from '../../lib/checks';
import { ControlPlane, installRequirements } from '../../lib/crossplane';
import { ProviderConfigTarget } from '../../lib/remote/provider-config-target';
import { RemoteObject } from '../../lib/remote/remote-object';
import { kind, StatefulSet, warnings } from '../gitops/platform';

const warned = warnings();
const kubeconfig = { secretName: 'edge-cluster' };
const RoleBinding = kind('rbac.authorization.k8s.io/v1', 'RoleBinding');
const Namespace = kind('v1', 'Namespace', { scope: 'Cluster' });

function setUp(props: object = {}) {
  const app = Testing.app();
  const chart = new Chart(app, 'test', { namespace: 'team' });
  const target = new ProviderConfigTarget(chart, 'edge', { kubeconfig, ...props });
  const of = (name: string) =>
    [...Testing.synth(chart), ...target.accessManifests()].filter((one) => one.kind === name);
  const rights = () =>
    Object.fromEntries(of('ClusterRole')[0].rules.map((rule: any) => [rule.resources, rule.verbs.join(' ')]));
  return { app, chart, target, of, rights };
}

test('a target brings the provider, with watches on, secrets sanitised and a short poll', () => {
  const { chart, of } = setUp();
  expect(installRequirements(chart).packages[0]?.args).toEqual([
    '--enable-watches',
    '--poll=30s',
    '--sanitize-secrets',
  ]);
  expect(of('ClusterProviderConfig')[0].metadata).toEqual({ name: 'edge' });
  expect(Yaml.stringify(...Testing.synth(chart))).toMatchSnapshot();
});

test('its account gets just what is sent, and is not in the chart', () => {
  const { chart, target, rights } = setUp();
  expect(target._rights.send(chart, StatefulSet, 'manage', true)).toBe(true);
  expect(target._rights.send(chart, kind('v1', 'Secret'), 'manage', true)).toBe(false);
  expect(target._rights.send(chart, Namespace, 'create', true)).toBe(false);
  target._rights.send(chart, kind('v1', 'PersistentVolumeClaim'), 'keep', true);
  target._rights.send(chart, kind('v1', 'Service'), 'observe', false);
  expect(rights()).toEqual({
    statefulsets: 'get list watch create patch delete',
    secrets: 'get create patch delete',
    namespaces: 'get create patch',
    persistentvolumeclaims: 'get list watch create patch',
    services: 'get patch',
  });
  expect(Testing.synth(chart).map((one) => one.kind)).not.toContain('ClusterRole');
  expect(installRequirements(chart).coreArgs).toEqual(['--circuit-breaker-burst=1000']);
  expect(Yaml.stringify(...target.accessManifests())).toMatchSnapshot();
});

test('an account limited to namespaces is polled, and the team is told', () => {
  const { app, chart, target, of, rights } = setUp({ account: { namespaces: ['shop', 'blog'] } });
  expect([target.watch, target._rights.send(chart, StatefulSet, 'manage', true)]).toEqual([false, false]);
  expect(rights()).toEqual({ statefulsets: 'get create patch delete' });
  expect(of('RoleBinding').map(({ metadata }) => metadata.namespace)).toEqual(['blog', 'shop']);
  expect(of('ClusterRoleBinding')).toEqual([]);
  expect(() => target._rights.send(chart, Namespace, 'manage', true)).toThrow('a Namespace is cluster-scoped');
  app.synth();
  setUp({ account: { namespaces: ['shop'] }, watch: false }).app.synth();
  expect(warned()).toEqual([expect.stringContaining('[test/edge] Watches need cluster-wide rights')]);
});

test('roles and bindings are sent only on request', () => {
  const plain = setUp();
  expect(() => plain.target._rights.send(plain.chart, RoleBinding, 'manage', true)).toThrow(
    'account: { manageRbac: true }',
  );
  const { chart, target, rights } = setUp({ account: { manageRbac: true } });
  target._rights.send(chart, RoleBinding, 'manage', true);
  expect(rights()).toMatchObject({ roles: 'bind', clusterroles: 'bind' });
});

test('a namespaced config keeps its Secret in the namespace of Crossplane', () => {
  const { target, of } = setUp({ configNamespace: 'shop', name: 'far' });
  expect([target.name, target.configKind]).toEqual(['far', 'ProviderConfig']);
  expect(of('ProviderConfig')).toMatchObject([
    {
      metadata: { name: 'far', namespace: 'shop' },
      spec: { credentials: { secretRef: { namespace: 'crossplane-system' } } },
    },
  ]);
});

test("an in-cluster target grants the provider's own account, in the chart", () => {
  const { chart, target, of, rights } = setUp({ inCluster: true, kubeconfig: undefined });
  target._rights.send(chart, StatefulSet, 'manage', true);
  expect(target.accessManifests()).toEqual([]);
  expect(Object.keys(rights())).toEqual(['statefulsets']);
  expect(of('ClusterRoleBinding')[0].subjects).toEqual([
    { kind: 'ServiceAccount', ...of('ServiceAccount')[0].metadata },
  ]);
  expect(of('ClusterProviderConfig')[0].spec).toEqual({ credentials: { source: 'InjectedIdentity' } });
});

test('a cloud identity is bound in place of a ServiceAccount', () => {
  const subject = { kind: 'Group', name: 'crossplane' };
  const { target, of } = setUp({ identity: { type: 'AWSWebIdentityCredentials' }, account: { subject } });
  expect(of('ClusterProviderConfig')[0].spec.identity).toEqual({
    type: 'AWSWebIdentityCredentials',
    source: 'InjectedIdentity',
  });
  expect(target.accessManifests()).toMatchObject([{ kind: 'ClusterRole' }, { subjects: [subject] }]);
});

test.each([
  [{ kubeconfig: undefined }, 'give either kubeconfig'],
  [{ inCluster: true }, 'give either kubeconfig'],
  [{ kubeconfig: 'apiVersion: v1\ntoken: hunter2' }, 'must name a Secret'],
  [{ name: 'Edge' }, 'lower-case'],
  [{ name: '../edge' }, 'lower-case'],
  [{ name: 'local' }, 'the control plane itself'],
  [{ account: { namespaces: [] } }, 'account.namespaces is empty'],
  [{ account: { namespaces: ['shop'] }, watch: true }, 'watches need cluster-wide rights'],
  [{ identity: { type: 'GoogleApplicationCredentials' } }, 'Say who the identity is'],
  [{ identity: { type: 'UpboundTokens' }, account: false }, 'needs identity.credentials'],
  [{ identity: { type: 'aws' }, account: false }, 'Choose from AWSWebIdentityCredentials'],
])('%j is refused', (props, message) => {
  expect(() => setUp(props)).toThrow(new RegExp(`^test/edge: .*${message}`));
  expect(() => setUp(props)).not.toThrow('hunter2');
});

test('a target has one name, and one control plane', () => {
  const { app, chart, target } = setUp();
  expect(() => new ProviderConfigTarget(chart, 'other', { kubeconfig, name: 'edge' })).toThrow(
    'already has a target named "edge"',
  );
  const far = new Chart(new ControlPlane(app, 'far'), 'chart');
  expect(() => target._use(far, 'provider-kubernetes')).toThrow('belongs to another control plane');
});

test("check finds an in-cluster target's right to watch in its chart", async () => {
  const app = Testing.app();
  const chart = new Chart(app, 'platform');
  const target = new ProviderConfigTarget(chart, 'here', { inCluster: true });
  new RemoteObject(chart, 'banner', { target, manifest: { kind: 'ConfigMap' } });
  app.synth();
  expect(JSON.stringify((await check(app.outdir)).findings)).not.toContain('watch-without-rights');
});
