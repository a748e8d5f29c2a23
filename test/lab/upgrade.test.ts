import { join } from 'node:path';
import { conditionOf, kinds, ref, type Resource } from '../cluster/servers';
import { featuresOutput, featuresToday, fixtures, HOLDING, read, releases, SHOP } from '../upgrade/releases';
import { storedState } from '../upgrade/stored-state';
import { isGreen, type Lab, messagesOf, poke, startLab } from './rig';

const [release] = releases;
const file = (name: string) => read(join(fixtures, release, 'features', name));
const xrs = file('xrs.yaml');
const PATIENT = { timeout: 200_000, interval: 500 };
const NATIVE = ['ConfigMap', 'Secret', 'Service', 'Namespace', 'Deployment', 'Job'].map((kind) => kinds[kind]);
const CROSSPLANE = [
  { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'Object' },
  { apiVersion: 'protection.crossplane.io/v1beta1', kind: 'Usage' },
  { apiVersion: 'protection.crossplane.io/v1beta1', kind: 'ClusterUsage' },
];

let lab: Lab;
const watches = [];
afterAll(async () => {
  for (const watch of watches) watch.stop();
  await lab?.stop();
});

async function stored() {
  const list = async ({ client }, types) => (await Promise.all(types.map((type) => client.list(type)))).flat();
  return storedState({
    'the control plane': await list(lab.controlPlane, [...NATIVE, ...CROSSPLANE]),
    'the target': await list(lab.target, NATIVE),
  });
}

// A condition's own generation will not do: Crossplane stamps a pass that an edit overtook with the new one.
const isRendered = (xr: Resource) =>
  xr.status?.observedGeneration === xr.metadata.generation && conditionOf(xr, 'Synced')?.status === 'True';
const isHolding = (xr: Resource) => !isGreen(xr) && messagesOf(xr).includes('waits for settings');
const revisionOf = (xr: Resource) => xr.spec.crossplane.compositionRevisionRef.name;

/** Waits until a pass has run at each XR's generation, and found the named ones holding and the others Ready. */
function settled(holding: string[], also = (_xr: Resource) => true) {
  const isSettled = (xr) =>
    isRendered(xr) && also(xr) && (holding.includes(xr.metadata.name) ? isHolding : isGreen)(xr);
  return Promise.all(
    xrs.map(async (xr) => {
      // Crossplane does not watch what is looked up.
      await poke(lab, xr);
      return lab.controlPlane.client.waitFor(xr, isSettled, PATIENT);
    }),
  );
}

test(`XRs that ${release} composed keep all that they have under today's output`, async () => {
  // Both provider configs lead to the lab's one target.
  lab = await startLab({
    platform: [...featuresOutput(release), ...file('given.yaml')],
    targetAccess: [...file('dist/targets/edge/access.yml'), ...file('given-on-targets.yaml')],
    coreArgs: ['--circuit-breaker-burst=1000'],
  });
  for (const { client } of [lab.controlPlane, lab.target]) {
    const endJobPod = (pod: Resource) => {
      if (pod.spec.restartPolicy !== 'Never' || pod.status.phase !== 'Running') return;
      void client.patchStatus(pod, { phase: 'Succeeded' });
    };
    watches.push(await client.watch(kinds.Pod, {}, endJobPod));
  }
  const { client } = lab.controlPlane;
  await lab.install(xrs);
  await settled([]);

  await client.delete(ref(kinds.ConfigMap, 'loses-object', 'default'));
  await client.patch(ref(kinds.ConfigMap, 'loses-field', 'default'), { data: { 'db.host': null } });
  const revisions = (await settled(HOLDING)).map(revisionOf);
  const before = await stored();
  expect(Object.keys(before).filter((id) => id.startsWith('Job '))).toHaveLength(11);

  // The label makes a new revision even of a template that has not changed.
  const today = featuresToday(release).filter(({ kind }) => !['Provider', 'Function'].includes(kind));
  for (const { kind, metadata } of today) if (kind === 'Composition') metadata.labels = { output: 'today' };
  await lab.install(today);
  await settled(HOLDING, (xr) => !revisions.includes(revisionOf(xr)));
  expect(await stored()).toEqual(before);

  const edit = async (note: string) => {
    for (const name of HOLDING) await client.patch(ref(SHOP, name, 'default'), { spec: { note } });
    await settled(HOLDING);
  };
  await edit('second');
  const servers = Object.entries(await stored()).filter(([id]) => /^Deployment default\/loses-.*-server-/.test(id));
  const variables = [
    { name: 'NOTE', value: 'second' },
    { name: 'HOST', value: 'db.example.org' },
  ];
  expect(servers.map(([, { podTemplate }]) => podTemplate.spec.containers[0].env)).toEqual(
    HOLDING.map(() => expect.arrayContaining(variables)),
  );

  await edit('first');
  await lab.install(file('given.yaml'));
  await settled([]);
  expect(await stored()).toEqual(before);
}, 600_000);
