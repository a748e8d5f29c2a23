// A Workload's second day on real Crossplane and PostgreSQL. No story pokes an XR, so the times are a user's.
import { setTimeout as sleep } from 'node:timers/promises';
import { workloadFeatures } from 'cdk8s-crossplane';
import { eventually, kinds, queryPostgres, ref, type Resource } from '../cluster/servers';
import { workloadPlatform } from '../platform/workload/every-feature';
import { printFigures, record } from './platform/figures';
import { ours, PLACEMENTS, referenceLab } from './platform/reference';
import { GOOD_IMAGE, isGreen, type Lab, Scene, startLab } from './rig';

jest.setTimeout(900_000);

const TWO_MINUTES = { timeout: 120_000, interval: 500 };
const OBJECT = { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'Object' };

let lab: Lab;
beforeAll(async () => {
  const { manifests, target } = workloadPlatform({
    features: [workloadFeatures.migration(), workloadFeatures.smoothAutoscaling()],
  });
  const targetAccess = target.accessManifests() as Resource[];
  lab = await startLab({ platform: manifests, targetAccess, coreArgs: referenceLab().coreArgs });
});
afterAll(async () => {
  await lab?.stop();
  printFigures();
});

const list = (scene: Scene, kind, component: string) =>
  scene.cluster.client.list(kind, { namespace: scene.namespace, labels: { 'app.kubernetes.io/component': component } });

/** Waits until the app has only new pods and logs in. Records the time from the change until its Deployment rolled. */
async function rolls(scene: Scene, story: string, change: () => Promise<unknown>): Promise<void> {
  const template = async () => JSON.stringify((await scene.deployment())!.spec.template);
  const [before, old] = [await template(), (await list(scene, kinds.Pod, 'app')).map((pod) => pod.metadata.uid)];
  await change();
  const since = Date.now();
  await eventually('the pods to roll', async () => (await template()) !== before, TWO_MINUTES);
  record(Date.now() - since, `${story} ${scene.subject.placement}: rolled after`);
  const logsIn = async () => {
    const pods = await list(scene, kinds.Pod, 'app');
    if (pods.length === 0 || pods.some((pod) => old.includes(pod.metadata.uid))) return false;
    return (await scene.cluster.kubelet.queryFrom(pods[0], 'SELECT note FROM notes').catch(() => '')) === 'kept';
  };
  await eventually('the new pods to read a row', logsIn, { timeout: 300_000, interval: 1000 });
}

async function connected(scene: Scene, databaseSpec = {}) {
  const database = await scene.dataService(databaseSpec);
  const app = await scene.workload({ dataServiceRef: 'db' });
  await eventually('the app to log in', () =>
    scene.query("CREATE TABLE notes AS SELECT 'kept' AS note").then(() => true),
  );
  return { database, app };
}

describe.each(PLACEMENTS)('%s', (where) => {
  const control = () => lab.controlPlane.client;

  test.concurrent('a DataService that is deleted and made again rolls its Workload', async () => {
    const scene = new Scene(lab, ours(where), 'again');
    const { database, app } = await connected(scene);
    await control().delete(database);
    await control().waitUntilGone(database);
    const isGone = async () =>
      (await list(scene, kinds.Secret, 'database')).length + (await list(scene, kinds.Pod, 'database')).length === 0;
    await eventually('its Secret and its pod to go', isGone, { timeout: 120_000, interval: 500 });
    await rolls(scene, 'made again', () => scene.apply('DataService', 'db', { database: 'orders' }));
    await scene.green(app);
  });

  test.concurrent('a changed existingSecret rolls its Workload, and its password shows in no Object', async () => {
    const scene = new Scene(lab, ours(where), 'existing');
    const { client } = scene.cluster;
    const write = async (password: string) => {
      const { metadata, ...secret } = ref(kinds.Secret, 'login', await client.namespace(scene.namespace));
      const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': btoa(password) };
      await client.apply({ ...secret, metadata: { ...metadata, annotations }, data: { password: btoa(password) } });
    };
    await write('first-password');
    const { app } = await connected(scene, { existingSecret: 'login' });
    await rolls(scene, 'existingSecret', async () => {
      await scene.query("ALTER ROLE CURRENT_USER PASSWORD 'second-password'");
      await write('second-password');
    });
    await scene.green(app);
    const objects = await control().list(OBJECT, { namespace: scene.namespace });
    expect(JSON.stringify(objects)).not.toContain(btoa('second-password'));
  });

  test.concurrent('a rotation rolls the old image of a Workload that a failed migration holds', async () => {
    const scene = new Scene(lab, ours(where), 'held');
    const { database, app } = await connected(scene);
    // The stand-in's pods never end, so the Job fails at its deadline.
    await scene.edit(app, { image: 'registry.test/app:2', migration: { args: ['migrate'], timeoutSeconds: 5 } });
    await scene.red(app, /Job api-migration-\w+ .*is not ready: .*deadline/);
    const jobs = async () => (await list(scene, kinds.Job, 'migration')).map(({ metadata }) => metadata.uid);
    const [failed, oldPod] = [await jobs(), await scene.readyPod('app')];
    const postgres = scene.cluster.kubelet.postgresOf(await scene.readyPod('postgres'));
    expect(await scene.cluster.kubelet.queryFrom(oldPod, 'SELECT note FROM notes')).toBe('kept');

    await rolls(scene, 'rotation', () => scene.edit(database, { passwordRotation: 1 }));
    await scene.green(database);
    await scene.rolledOut(GOOD_IMAGE);
    await expect(queryPostgres(postgres, 'SELECT 1')).rejects.toThrow('password authentication failed');
    expect([await jobs(), isGreen(await control().get(app))]).toEqual([failed, false]);

    await scene.green(await scene.edit(app, { migration: null }));
    await scene.rolledOut('registry.test/app:2');
  });

  test.concurrent('turning autoscaling on keeps the replicas, and then leaves them to the autoscaler', async () => {
    const scene = new Scene(lab, ours(where), 'scaled');
    const { client } = scene.cluster;
    const app = await scene.workload({ replicas: 3 });
    const counts: number[] = [];
    const watch = await client.watch(kinds.Deployment, { namespace: scene.namespace }, ({ spec }) => {
      if (counts.at(-1) !== spec.replicas) counts.push(spec.replicas);
    });
    const afterAWhile = () => sleep(20_000).then(() => counts);
    try {
      // The lab has no metrics, so the autoscaler only enforces its minimum.
      await scene.edit(app, { replicas: null, autoscaling: { minReplicas: 2, maxReplicas: 9 } });
      await scene.red(app, /HorizontalPodAutoscaler.*metric/);
      expect(await afterAWhile()).toEqual([3]);
      await scene.edit(app, { autoscaling: { minReplicas: 4 } });
      await eventually('the autoscaler to act', () => counts.length > 1, { timeout: 120_000 });
      await scene.edit(app, { image: 'registry.test/app:2' });
      await scene.rolledOut('registry.test/app:2');
      expect(await afterAWhile()).toEqual([3, 4]);
      const { managedFields } = (await scene.deployment())!.metadata;
      const owners = managedFields.filter(({ fieldsV1 }) => fieldsV1['f:spec']?.['f:replicas']);
      expect(owners.map(({ subresource }) => subresource)).toEqual(['scale']);
    } finally {
      watch.stop();
    }
  });
});
