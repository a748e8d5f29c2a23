import { Chart, Testing } from 'cdk8s';
import { ProviderConfigTarget, workloadFeatures, WorkloadXrd } from 'cdk8s-crossplane';
import { eventually, kinds } from '../cluster/servers';
import { GROUP, ours } from './platform/reference';
import { BAD_IMAGE, GOOD_IMAGE, type Lab, poke, Scene, startLab } from './rig';
import { OBJECT } from './rig/inventory';

let lab: Lab;
afterAll(() => lab?.stop());

beforeAll(async () => {
  const app = Testing.app();
  const chart = new Chart(app, 'platform');
  const edge = new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } });
  new WorkloadXrd(chart, 'workload', {
    group: GROUP,
    targets: [edge],
    features: [workloadFeatures.podReasons()],
    extend: ({ deployment }) => deployment.patch({ spec: { progressDeadlineSeconds: 5 } }),
  });
  lab = await startLab({
    platform: app.charts.flatMap((one) => Testing.synth(one)),
    targetAccess: edge.accessManifests(),
    coreArgs: ['--circuit-breaker-burst=1000'],
  });
});

test.concurrent("a stalled Workload gives its pod's reason, and leaves nothing behind after the fix", async () => {
  const scene = new Scene(lab, ours('remote'), 'reasons');
  const { namespace } = scene;
  const objects = () => lab.controlPlane.client.list(OBJECT, { namespace });
  const xr = await scene.workload();
  await scene.edit(xr, { image: BAD_IMAGE });
  await scene.red(xr, /deadline has passed.*; Pod api-\S+ on edge is not ready: ImagePullBackOff: No image registry/);

  // The stand-in for the kubelet runs no image, so the test writes what a real one would.
  const reader = (await objects()).find(({ spec }) => spec.forProvider.manifest.kind === 'Pod');
  const pod = await lab.target.client.get(reader.spec.forProvider.manifest);
  const lastState = { terminated: { exitCode: 3, reason: 'Error' } };
  const state = { waiting: { reason: 'CrashLoopBackOff', message: 'back-off 10s' } };
  await lab.target.client.patchStatus(pod, {
    containerStatuses: [{ ...pod.status.containerStatuses[0], state, lastState }],
  });
  await poke(lab, reader);
  await scene.red(xr, /is not ready: CrashLoopBackOff: its last run ended with exit code 3 \(Error\)/);
  const managers = (await lab.target.client.get(pod)).metadata.managedFields.map(({ manager }) => manager);
  expect(managers.join()).not.toContain('provider-kubernetes');

  await scene.edit(xr, { image: GOOD_IMAGE });
  await scene.green(xr);
  await eventually('the readers to go', async () => (await objects()).length === 4);
  expect(await lab.target.client.list({ apiVersion: 'v1', kind: 'Endpoints' }, { namespace })).toHaveLength(1);
});

test.concurrent('a Workload says that a quota refuses its pods', async () => {
  const scene = new Scene(lab, ours('remote'), 'quota');
  const { client } = lab.target;
  const metadata = { name: 'none', namespace: await client.namespace(scene.namespace) };
  const hard = { pods: '0' };
  const quota = await client.apply({ apiVersion: 'v1', kind: 'ResourceQuota', metadata, spec: { hard } });
  await client.patchStatus(quota, { hard, used: hard });
  const xr = await scene.apply('Workload', 'api', { image: GOOD_IMAGE });
  await scene.red(
    xr,
    /api on edge is not ready: 0 of 1 .* Kubernetes says: pods "api-\S+" is forbidden: exceeded quota/,
  );
  expect(await client.list(kinds.Pod, { namespace: scene.namespace })).toEqual([]);
});
