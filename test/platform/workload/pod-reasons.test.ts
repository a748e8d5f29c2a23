import { Chart, Testing } from 'cdk8s';
import { k8s, ProviderConfigTarget, workloadFeatures, WorkloadXrd } from 'cdk8s-crossplane';
import { matchers, Simulator } from 'cdk8s-crossplane/testing';

expect.extend(matchers);

const chart = new Chart(Testing.app(), 'platform');
const edge = new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } });
const xrd = new WorkloadXrd(chart, 'workload', {
  group: 'example.org',
  targets: [edge],
  features: [workloadFeatures.podReasons()],
});
const manifests = chart.toJson();
const USUAL = ['remote-config', 'remote-deployment', 'remote-namespace', 'remote-service'];

/** A Workload that was Ready, and now has a pod that is not. */
async function withUnreadyPod(container, place = 'remote') {
  const sim = new Simulator(manifests);
  const spec = { image: 'api:1', crossplane: { compositionRef: { name: `workload-${place}` } } };
  const xr = sim.applyXr(xrd, { metadata: { name: 'api', namespace: 'shop' }, spec });
  await sim.settle({ healthy: true });
  expect(xr).toBeReady();
  const cluster = place === 'remote' ? sim.target('edge') : sim;
  const metadata = (name) => ({ name, namespace: 'shop' });
  const subsets = [
    { addresses: [{ ip: '192.0.2.1' }] },
    { notReadyAddresses: [{ ip: '192.0.2.2', targetRef: { name: 'api-new' } }] },
  ];
  cluster.apply([
    { apiVersion: 'v1', kind: 'Endpoints', metadata: metadata('api'), subsets },
    {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: metadata('api-new'),
      spec: { containers: [{ name: 'app', image: 'api:2' }] },
    },
  ]);
  const containerStatuses = [{ name: 'app', image: 'api:2', imageID: '', restartCount: 0, ready: false, ...container }];
  cluster.get(k8s.Pod, 'api-new', 'shop').setStatus({ containerStatuses });
  return { sim, xr, cluster, deployment: cluster.get(k8s.Deployment, 'api', 'shop') };
}

const waiting = (reason, message) => ({ state: { waiting: { reason, message } } });
const crashed = { terminated: { exitCode: 3, reason: 'Error' } };

test.each([
  ['ImagePullBackOff: Back-off pulling image "api:2"', waiting('ImagePullBackOff', 'Back-off pulling image "api:2"')],
  [
    'CreateContainerConfigError: image will run as root',
    waiting('CreateContainerConfigError', 'image will run as root'),
  ],
  [
    'CrashLoopBackOff: its last run ended with exit code 3 (Error)',
    { ...waiting('CrashLoopBackOff', 'back-off 40s'), lastState: crashed },
  ],
  ['its last run ended with exit code 3 (Error)', { state: crashed }],
  ['it runs, but its readiness probe does not pass', { state: { running: {} } }],
])('a stalled Workload says %j, and stops reading once it works', async (reason, container) => {
  const { sim, xr, cluster, deployment } = await withUnreadyPod(container);
  deployment.become('failed');
  await sim.settle();
  expect(xr.waitingFor).toContain(`Pod api-new on edge is not ready: ${reason}`);

  deployment.become('healthy');
  await sim.settle();
  expect(xr).toBeReady();
  expect(xr.keys.toSorted()).toEqual(USUAL);
  expect(cluster.get(k8s.Pod, 'api-new', 'shop').exists).toBe(true);
});

test('a rollout within its deadline reads nothing', async () => {
  const { sim, xr, deployment } = await withUnreadyPod(waiting('ContainerCreating', ''));
  expect(deployment.field('spec.progressDeadlineSeconds')).toBe(60);
  deployment.become('stuckRollout');
  await sim.settle();
  expect(xr.keys.toSorted()).toEqual(USUAL);
});

test('pods that fail after their rollout are read at once', async () => {
  const { sim, xr, deployment } = await withUnreadyPod({ state: crashed });
  deployment.setStatus({ availableReplicas: 0, unavailableReplicas: 1 });
  await sim.settle();
  expect(xr).toBeWaitingFor('exit code 3');
});

test('a local Workload is left as it is', async () => {
  const { sim, xr, deployment } = await withUnreadyPod({ state: crashed }, 'local');
  deployment.become('failed');
  await sim.settle();
  expect(xr.keys.toSorted()).toEqual(['config', 'deployment', 'service']);
  expect(deployment.manifest.spec.progressDeadlineSeconds).not.toBe(60);
});

test('the target is asked for no right to list or watch pods', () => {
  const { rules }: any = edge.accessManifests().find(({ kind }) => kind === 'ClusterRole');
  const verbsOn = (resource) => rules.find(({ resources }) => resources.includes(resource)).verbs;
  expect([verbsOn('pods'), verbsOn('endpoints')]).toEqual([
    ['get', 'patch'],
    ['get', 'patch'],
  ]);
});
