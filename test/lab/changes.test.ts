import * as x from 'cdk8s-crossplane';
import { conditionOf, eventually, kinds, ref, type Resource } from '../cluster/servers';
import { pod } from '../composition/platform';
import { handWritten, outputOf, ported, typed } from '../composition/renamed-platforms';
import { isGreen, type Lab, messagesOf, startLab } from './rig';

const PATIENT = { timeout: 90_000, interval: 300 };
const OBJECT = { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'Object' };
const USAGE = { apiVersion: 'protection.crossplane.io/v1beta1', kind: 'Usage' };
const job = (image) => ({
  spec: { backoffLimit: 0, template: { spec: { restartPolicy: 'Never', containers: [{ name: 'run', image }] } } },
});

const gated = () =>
  outputOf((c, { spec, metadata }) => {
    const migration = c.resource('migrate', x.k8s.Job, job(spec.image));
    c.resource(
      'web',
      x.k8s.Deployment,
      { metadata: { name: metadata.name }, spec: pod(spec.image) },
      { updateAfter: [migration] },
    );
  });

/** An output's Composition, under a name of its own. */
const composition = (output, name) => {
  const found = output.find(({ kind }) => kind === 'Composition');
  return { ...found, metadata: { name } };
};

let lab: Lab;
const watches = [];
beforeAll(async () => {
  const everything = { apiGroups: ['*'], resources: ['*'], verbs: ['*'] };
  const account = { kind: 'ServiceAccount', name: 'sender', namespace: 'default' };
  lab = await startLab({
    platform: typed(false),
    targetAccess: [
      ref(kinds.ServiceAccount, account.name, account.namespace),
      { ...ref(kinds.ClusterRole, 'sender'), rules: [everything] },
      {
        ...ref(kinds.ClusterRoleBinding, 'sender'),
        roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'sender' },
        subjects: [account],
      },
    ],
    coreArgs: ['--circuit-breaker-burst=1000'],
  });
  for (const { client } of [lab.controlPlane, lab.target]) {
    const endJobPod = (one: Resource) => {
      if (one.spec.restartPolicy !== 'Never' || one.status.phase !== 'Running') return;
      void client.patchStatus(one, { phase: one.spec.containers[0].image.includes('fails') ? 'Failed' : 'Succeeded' });
    };
    watches.push(await client.watch(kinds.Pod, {}, endJobPod));
  }
});
afterAll(async () => {
  for (const watch of watches) watch.stop();
  await lab?.stop();
});

async function green(name, compositionName, spec = {}) {
  const { client } = lab.controlPlane;
  const crossplane = { compositionRef: { name: compositionName } };
  const xr = await client.apply({
    apiVersion: 'example.org/v1alpha1',
    kind: 'App',
    metadata: { name, namespace: 'default' },
    spec: { ...spec, crossplane },
  });
  return client.waitFor(
    xr,
    (now) => isGreen(now) && now.status.observedGeneration === now.metadata.generation,
    PATIENT,
  );
}

async function uidsOf(xr: Resource) {
  const { client } = lab.controlPlane;
  const lists = await Promise.all(
    [kinds.ConfigMap, kinds.Secret, kinds.Job, OBJECT, USAGE].map((kind) => client.list(kind)),
  );
  const owned = lists.flat().filter(({ metadata }) => metadata.ownerReferences?.[0].uid === xr.metadata.uid);
  return Object.fromEntries(
    owned.map(({ metadata }) => [metadata.annotations['crossplane.io/composition-resource-name'], metadata.uid]),
  );
}

test.concurrent.each([
  ['renamed', () => [typed(false), typed(true)], 8, 'new-settings'],
  ['ported', () => [handWritten(), ported()], 3, 'zone/a'],
])(
  'an XR keeps its uids when its keys are %s, and a new one gets the new keys',
  async (name, outputs, count, newKey) => {
    const { client } = lab.controlPlane;
    const [before, after] = outputs();
    await client.apply(composition(before, name));
    const xr = await green(name, name);
    const uids = await uidsOf(xr);
    expect(Object.keys(uids)).toHaveLength(count);

    await client.apply(composition(after, name));
    const revisionOf = (one) => one.spec.crossplane.compositionRevisionRef.name;
    await client.waitFor(xr, (now) => revisionOf(now) !== revisionOf(xr), PATIENT);
    await green(name, name, { zones: ['a', 'b'] });
    await green(name, name, { zones: ['b', 'a'] });
    expect(await uidsOf(xr)).toEqual(uids);
    expect(Object.keys(await uidsOf(await green(`${name}-later`, name)))).toContain(newKey);
  },
);

test.concurrent('a Deployment keeps its image over a failed migration, and follows the next good one', async () => {
  const { client } = lab.controlPlane;
  await client.apply(composition(gated(), 'gated'));
  const xr = await green('gated', 'gated');
  const deployment = () => client.get(ref(kinds.Deployment, 'gated', 'default'));
  const { spec } = await deployment();

  await client.patch(xr, { spec: { image: 'app:fails' } });
  const red = await client.waitFor(xr, (now) => messagesOf(now).includes('backoff limit'), PATIENT);
  expect(conditionOf(red, 'Ready').status).toBe('False');
  expect(messagesOf(red)).toContain('web waits for migrate to be ready');
  expect((await deployment()).spec).toEqual(spec);

  await green('gated', 'gated', { image: 'app:3' });
  await eventually(
    'the new image',
    async () => (await deployment()).spec.template.spec.containers[0].image === 'app:3',
  );
});
