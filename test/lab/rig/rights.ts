import { type Client, eventually, kinds, ref, type Resource } from '../../cluster/servers';

export const SYSTEM_NAMESPACE = 'crossplane-system';
const TO_CORE = { 'rbac.crossplane.io/aggregate-to-crossplane': 'true' };

const read = ['get', 'list', 'watch'];
const write = [...read, 'create', 'update', 'patch'];
const manage = [...write, 'delete'];
const anything = ['*'];

const allow = (verbs: string[], group: string, ...resources: string[]) => ({ verbs, apiGroups: [group], resources });

/** What a default install lets core do. Of the kinds that apps use: no StatefulSet, HPA, Namespace or Job. */
const stockRules = [
  ...['apiextensions', 'ops', 'pkg', 'protection'].map((api) => allow(anything, `${api}.crossplane.io`, '*')),
  allow(anything, 'apiextensions.k8s.io', 'customresourcedefinitions', 'customresourcedefinitions/status'),
  allow(anything, '', 'services', 'serviceaccounts'),
  allow(manage, '', 'configmaps', 'secrets'),
  allow(manage, 'apps', 'deployments'),
  allow(manage, 'coordination.k8s.io', 'leases'),
  allow(manage, 'admissionregistration.k8s.io', 'mutatingwebhookconfigurations', 'validatingwebhookconfigurations'),
  allow(['create', 'update', 'patch', 'delete'], '', 'events'),
];

/** Takes a CRD or an XRD. */
const allowKind = (verbs: string[], { spec: { group, names } }: Resource) =>
  allow(verbs, group, names.plural, `${names.plural}/status`);
const allowFinalizers = ({ spec: { group, names } }: Resource) =>
  allow(['update'], group, `${names.plural}/finalizers`);

/** Core's account: its stock rights, what the RBAC manager adds, and any ClusterRole that aggregates to it. */
export async function coreAccount(admin: Client, providerCrds: Resource[]): Promise<Client> {
  await grantCore(admin, 'stock', [...stockRules, ...providerCrds.map((crd) => allowKind(anything, crd))]);
  const aggregationRule = { clusterRoleSelectors: [{ matchLabels: TO_CORE }] };
  return account(admin, 'crossplane', { aggregationRule });
}

/** What the RBAC manager gives core for each XRD. It cannot run here, since it wants the provider's port. */
export function grantXrd(admin: Client, xrd: Resource): Promise<unknown> {
  const { claimNames: names } = xrd.spec;
  const defined = names ? [xrd, { ...xrd, spec: { ...xrd.spec, names } }] : [xrd];
  const rules = defined.flatMap((one) => [allowKind(anything, one), allowFinalizers(one)]);
  return grantCore(admin, xrd.metadata.name, rules);
}

/** Waits until the controller has copied every aggregated rule into core's role. */
export async function awaitAggregation(admin: Client): Promise<void> {
  const parts = await admin.list(kinds.ClusterRole, { labels: TO_CORE });
  const wanted = parts.flatMap(({ rules }) => rules ?? []).map((rule) => JSON.stringify(rule));
  await eventually("core's ClusterRole to be aggregated", async () => {
    const granted = JSON.stringify((await admin.get(ref(kinds.ClusterRole, 'crossplane'))).rules);
    return wanted.every((rule) => granted.includes(rule));
  });
}

/** A provider's account on the control plane, with the rights that the RBAC manager gives one. */
export function providerAccount(admin: Client, name: string, crds: Resource[]): Promise<Client> {
  const rules = [
    ...crds.flatMap((crd) => [allowKind(write, crd), allowFinalizers(crd)]),
    allow(anything, '', 'configmaps', 'events', 'secrets'),
    allow(anything, 'coordination.k8s.io', 'leases'),
    allow(read, 'apiextensions.k8s.io', 'customresourcedefinitions'),
  ];
  return account(admin, name, { rules }, `lab:${name}`);
}

function grantCore(admin: Client, name: string, rules: object[]): Promise<unknown> {
  return admin.apply({ ...kinds.ClusterRole, metadata: { name: `lab:${name}`, labels: TO_CORE }, rules });
}

async function account(admin: Client, name: string, role: object, roleName = name): Promise<Client> {
  await admin.apply(ref(kinds.ServiceAccount, name, SYSTEM_NAMESPACE));
  await admin.apply({ ...ref(kinds.ClusterRole, roleName), ...role });
  await admin.apply({
    ...ref(kinds.ClusterRoleBinding, roleName),
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: roleName },
    subjects: [{ kind: 'ServiceAccount', name, namespace: SYSTEM_NAMESPACE }],
  });
  return admin.asServiceAccount(name, SYSTEM_NAMESPACE);
}
