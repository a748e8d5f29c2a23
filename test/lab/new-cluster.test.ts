import { setTimeout as sleep } from 'node:timers/promises';
import { conditionOf, eventually, hasCondition, kinds, ref, type Resource } from '../cluster/servers';
import { serveChart } from './new-cluster/chart-repository';
import { apiVersion, Machine, newClusterLab, TOKEN } from './new-cluster/platform';
import { BAD_IMAGE, GOOD_IMAGE, isGreen, type Lab, messagesOf, OBJECT, poke, startLab, USAGE } from './rig';

const RELEASE = { apiVersion: 'helm.m.crossplane.io/v1beta1', kind: 'Release' };
const CONFIGS = [OBJECT, RELEASE].flatMap(({ apiVersion }) =>
  ['ProviderConfig', 'ClusterProviderConfig'].map((kind) => ({ apiVersion, kind })),
);
const CLUSTER_USAGE = { ...USAGE, kind: 'ClusterUsage' };
const COMPOSED = [Machine, kinds.Secret, OBJECT, RELEASE, USAGE, CLUSTER_USAGE, ...CONFIGS];
const PATIENT = { timeout: 100_000, interval: 500 };

let lab: Lab;
let repository: Awaited<ReturnType<typeof serveChart>>;
const watches = [];
/** What has gone from the control plane. One etcd gives all the versions, so they are in the order of deletion. */
const gone: Resource[] = [];

beforeAll(async () => {
  repository = await serveChart();
  lab = await startLab(newClusterLab(repository.chart));
  const record = (resource, event) => event === 'DELETED' && gone.push(resource);
  for (const kind of COMPOSED) watches.push(await lab.controlPlane.client.watch(kind, {}, record));
}, 180_000);

afterAll(async () => {
  for (const watch of watches) watch.stop();
  repository?.stop();
  await lab?.stop();
});

const keyOf = ({ metadata }: Resource) =>
  metadata.annotations?.['crossplane.io/composition-resource-name'] ?? metadata.name;

/** A story's XRs, its namespace on both clusters, and the XRs' labels on what they compose all begin with its name. */
const belongsTo =
  (story: string) =>
  ({ metadata }: Resource) =>
    metadata.namespace === story || metadata.labels?.['crossplane.io/composite'] === story;

async function composedFor(story: string, types = COMPOSED): Promise<Resource[]> {
  const lists = await Promise.all(types.map((type) => lab.controlPlane.client.list(type)));
  return lists.flat().filter(belongsTo(story));
}

/** Waits for a check, and meanwhile wakes what would otherwise look again only after 30 to 60 s. */
function hurried<T>(what: string, sleepers: () => Promise<Resource[]> | Resource[], check: () => Promise<T>) {
  const attempt = async () => {
    const result = await check();
    if (!result) await Promise.allSettled((await sleepers()).map((one) => poke(lab, one)));
    return result;
  };
  return eventually(what, attempt, { ...PATIENT, interval: 2000 });
}

test.concurrent.each([
  ['own-background', 'Cluster', 'App', 'Background'],
  ['own-foreground', 'Cluster', 'App', 'Foreground'],
  ['shared-foreground', 'SharedCluster', 'SharedApp', 'Foreground'],
])(
  'a new cluster gets its chart and an app, and goes after them: %s',
  async (story, clusterKind, appKind, propagationPolicy) => {
    const [{ client }, { client: there }] = [lab.controlPlane, lab.target];
    const namespace = await client.namespace(story);
    const home = clusterKind === 'Cluster' ? namespace : undefined;
    const cluster = await client.apply({ ...ref({ apiVersion, kind: clusterKind }, story, home), spec: {} });
    const app = await client.apply({
      ...ref({ apiVersion, kind: appKind }, 'shop', namespace),
      spec: { cluster: story },
    });
    const saying = (xr, text: RegExp) =>
      client.waitFor(xr, (live) => !isGreen(live) && text.test(messagesOf(live)), PATIENT);
    const onTarget = async () =>
      [...(await there.list(kinds.Deployment, { namespace })), ...(await there.list(kinds.ConfigMap, { namespace }))]
        .map(({ metadata }) => metadata.name)
        .filter((name) => name !== 'kube-root-ca.crt');

    // The Secret is late, and nothing is sent without it.
    await saying(cluster, /Secret kubeconfig is not ready: it was not found/);
    expect(await composedFor(story, [OBJECT, RELEASE, ...CONFIGS])).toEqual([]);
    const auth = (await composedFor(story, [Machine])).find((one) => keyOf(one) === 'auth');
    const owner = { apiVersion, kind: 'Machine', name: auth.metadata.name, uid: auth.metadata.uid, controller: true };
    await client.apply({
      ...kinds.Secret,
      metadata: { name: 'kubeconfig', namespace, ownerReferences: [{ ...owner, blockOwnerDeletion: true }] },
      data: (await client.get(ref(kinds.Secret, 'edge', 'crossplane-system'))).data,
    });
    await client.waitFor(await poke(lab, cluster), isGreen, PATIENT);
    await client.waitFor(await poke(lab, app), isGreen, PATIENT);
    expect(await onTarget()).toEqual(['add-on', 'web', 'agent']);
    const addOn = await there.get(ref(kinds.Deployment, 'add-on', namespace));
    expect(addOn.spec.template.spec.containers[0].env).toEqual([{ name: 'TOKEN', value: TOKEN }]);

    // Helm calls a broken rollout deployed, and the XR does not.
    const [release] = await composedFor(story, [RELEASE]);
    expect(JSON.stringify(release)).not.toContain('007');
    await client.patch(cluster, { spec: { image: BAD_IMAGE } });
    await client.waitFor(release, (live) => live.status.atProvider.revision === 2, PATIENT);
    await client.waitFor(await poke(lab, release), hasCondition('Ready'), PATIENT);
    await saying(cluster, /^Deployment add-on on \S+ is not ready: [^;]*$/m);

    // An upgrade that the cluster refuses is tried again until the provider gives up, and its fix is then applied.
    const onceRetried = (what: string, check) =>
      hurried(
        what,
        () => [release],
        async () => check(await client.get(cluster)),
      );
    await client.patch(cluster, { spec: { image: '' } });
    await onceRetried('Helm to give up', (live) => /Helm says: .*image: Required value/.test(messagesOf(live)));
    await client.patch(cluster, { spec: { image: GOOD_IMAGE } });
    await onceRetried('the fix to be applied', isGreen);

    // The cluster's own things go, and the cluster waits for the app's.
    const releasing = async () =>
      (await composedFor(story, [USAGE, CLUSTER_USAGE])).filter((one) => one.metadata.deletionTimestamp);
    await client.delete(cluster, { propagationPolicy });
    await hurried(
      'only the app to be left',
      releasing,
      async () => (await composedFor(story, CONFIGS)).length === 1 && `${await onTarget()}` === 'web',
    );
    await sleep(4000);
    const held = await composedFor(story, [Machine, kinds.Secret, ...CONFIGS]);
    expect(held.map(keyOf).sort()).toEqual(['auth', 'cluster', 'kubeconfig', 'target']);
    expect(held.filter(({ metadata }) => metadata.deletionTimestamp)).toEqual([]);

    await client.delete(app, { propagationPolicy });
    await hurried('everything to go', releasing, async () => (await composedFor(story)).length === 0);
    await Promise.all([cluster, app].map((xr) => client.waitUntilGone(xr, PATIENT)));
    expect([await onTarget(), await there.list(kinds.Secret, { namespace })]).toEqual([[], []]);

    const order = gone
      .filter(belongsTo(story))
      .sort((a, b) => Number(a.metadata.resourceVersion) - Number(b.metadata.resourceVersion))
      .map(keyOf);
    for (const chain of [
      ['add-on', 'target-helm', 'remote-web', 'target', 'auth', 'cluster'],
      ['remote-agent', 'target', 'kubeconfig'],
    ]) {
      expect(order.filter((key) => chain.includes(key))).toEqual(chain);
    }
  },
  170_000,
);

test.concurrent(
  'updateOnly changes an object that something else creates, and never creates or deletes it',
  async () => {
    const [{ client }, { client: there }] = [lab.controlPlane, lab.target];
    const xr = await client.apply({ ...ref({ apiVersion, kind: 'Tuning' }, 'tuning', 'default'), spec: {} });
    const theirs = ['composed', 'static'].map((name) => ref(kinds.ConfigMap, name, 'default'));
    const objects = async () =>
      (await client.list(OBJECT, { namespace: 'default' })).filter(
        ({ spec }) => spec.providerConfigRef.name === 'edge',
      );
    const found = () => Promise.all(theirs.map(async (one) => (await there.find(one))?.data));
    const allRefuse = (count: number) =>
      hurried('every Object to fail', objects, async () => {
        const all = await objects();
        return all.length === count && all.every(hasCondition('Synced', 'False')) && all;
      });
    const create = async () => {
      for (const one of theirs) await there.apply({ ...one, data: { theirs: '2' } });
      await hurried('both to be updated', objects, async () => (await found()).every((data) => data.ours === '1'));
      expect(await found()).toEqual(theirs.map(() => ({ ours: '1', theirs: '2' })));
      await client.waitFor(xr, isGreen, PATIENT);
    };

    await allRefuse(3);
    expect(await found()).toEqual([undefined, undefined]);
    await create();

    // The account may create ConfigMaps, so only the uid stands in the way.
    for (const one of theirs) await there.delete(one);
    const updaters = (await allRefuse(4)).filter(({ spec }) => spec.managementPolicies.includes('Update'));
    expect(updaters.map((one) => conditionOf(one, 'Synced').message)).toEqual(
      theirs.map(() => expect.stringContaining('uid mismatch')),
    );
    expect(await found()).toEqual([undefined, undefined]);
    await client.waitFor(xr, (live) => !isGreen(live), PATIENT);
    await create();

    await client.delete(xr);
    for (const object of await objects()) await client.delete(object);
    await eventually('the Objects to go', async () => (await objects()).length === 0, PATIENT);
    expect(await found()).toEqual(theirs.map(() => ({ ours: '1', theirs: '2' })));
  },
  170_000,
);

test.concurrent(
  'a Usage that a pass omits does not wait for its user, which is why a target cannot be switched off',
  async () => {
    const { client } = lab.controlPlane;
    const namespace = await client.namespace('toggle');
    const xr = await client.apply({
      ...ref({ apiVersion, kind: 'Toggle' }, 'toggle', namespace),
      spec: { enabled: true },
    });
    const keys = async () => (await composedFor('toggle')).map(keyOf).sort();
    await client.waitFor(xr, isGreen, PATIENT);
    expect(await keys()).toEqual(['used', 'user', 'user-uses-used']);
    await client.patch(xr, { spec: { enabled: false } });
    await hurried(
      'only the user to be left',
      () => [xr],
      async () => `${await keys()}` === 'user',
    );
  },
  170_000,
);
