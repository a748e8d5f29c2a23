import { Testing } from 'cdk8s';
import { ProviderConfigTarget } from '../../lib/remote/provider-config-target';
import { kind } from '../gitops/platform';
import { Client, type Cluster, eventually, kinds, ref, type Resource, startCluster } from './servers';

let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster({ controllers: true });
  await Promise.all(['shop', 'blog'].map((name) => cluster.client.namespace(name)));
});
afterAll(() => cluster?.stop());

const rbac = 'rbac.authorization.k8s.io/v1';
const forbidden = { code: 403 };

/** Applies a target's folder, and signs in with the token that it makes. */
async function signIn(name: string, account: object, sent: [ReturnType<typeof kind>, string][]): Promise<Client> {
  const chart = Testing.chart();
  const target = new ProviderConfigTarget(chart, name, { kubeconfig: { secretName: name }, account });
  for (const [one, verbs] of sent) target._rights.send(chart, one, verbs as never, true);
  const manifests = target.accessManifests() as Resource[];
  for (const manifest of manifests) await cluster.client.apply(manifest);
  const { data } = await cluster.client.waitFor(
    manifests.find((one) => one.kind === 'Secret')!,
    (live) => live.data?.token,
  );
  const client = new Client({ ...cluster.client.endpoint, token: atob(data.token) });
  await eventually('the token to be taken', () => client.raw('/api'));
  return client;
}

test('the account can do what is sent, and no more', async () => {
  const client = await signIn('edge', {}, [
    [kind('v1', 'ConfigMap'), 'manage'],
    [kind('v1', 'Secret'), 'keep'],
    [kind('v1', 'Namespace', { scope: 'Cluster' }), 'create'],
    [kind('v1', 'ServiceAccount'), 'observe'],
  ]);
  await client.apply(ref(kinds.Namespace, 'made'));
  await expect(client.delete(ref(kinds.Namespace, 'made'))).rejects.toMatchObject(forbidden);

  const map = await client.apply(ref(kinds.ConfigMap, 'settings', 'shop'));
  expect(await client.list(kinds.ConfigMap)).toContainEqual(map);
  await client.delete(map);

  const secret = await client.apply(ref(kinds.Secret, 'login', 'shop'));
  await expect(client.delete(secret)).rejects.toMatchObject(forbidden);
  await expect(client.list(kinds.Secret)).rejects.toMatchObject(forbidden);

  await cluster.client.apply(ref(kinds.ServiceAccount, 'there', 'shop'));
  await client.dryRun(ref(kinds.ServiceAccount, 'there', 'shop'));
  await expect(client.apply(ref(kinds.ServiceAccount, 'new', 'shop'))).rejects.toMatchObject(forbidden);
  await expect(client.list(kinds.Deployment)).rejects.toMatchObject(forbidden);
});

test('a limited account stays in its namespaces', async () => {
  const client = await signIn('limited', { namespaces: ['shop'] }, [[kind('v1', 'ConfigMap'), 'manage']]);
  await client.apply(ref(kinds.ConfigMap, 'settings', 'shop'));
  await expect(client.apply(ref(kinds.ConfigMap, 'settings', 'blog'))).rejects.toMatchObject(forbidden);
});

test('with manageRbac it can hand out rights that it does not hold', async () => {
  const client = await signIn('rbac', { manageRbac: true }, [
    [kind(rbac, 'Role'), 'manage'],
    [kind(rbac, 'RoleBinding'), 'manage'],
  ]);
  const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }];
  await client.apply({ ...ref({ apiVersion: rbac, kind: 'Role' }, 'reader', 'shop'), rules });
  const binding = await client.apply({
    ...ref({ apiVersion: rbac, kind: 'RoleBinding' }, 'reader', 'shop'),
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name: 'reader' },
    subjects: [{ kind: 'ServiceAccount', name: 'default', namespace: 'shop' }],
  });
  expect(binding.roleRef.name).toBe('reader');
});
