// Each story breaks something, makes sure that it is truly broken, reports what the XR showed, and mends it.
// It judges nothing, so that one story can show both a false green and its absence.
import { setTimeout as sleep } from 'node:timers/promises';
import { conditionOf, eventually, hasCondition, kinds, type Resource } from '../../cluster/servers';
import { OBJECT } from './inventory';
import type { Lab } from './lab';
import { BAD_IMAGE, GOOD_IMAGE, isGreen, messagesOf, poke, Scene, type Subject } from './scene';

/** provider-kubernetes does not recreate what it created less than this long ago. */
const CREATION_GRACE = 31_000;

/** A bad image after a good one. The time to red counts from the edit. The last look comes a window after a pod is stuck. */
export async function badImage(lab: Lab, subject: Subject, { replicas = 1, window = 5000 } = {}) {
  const scene = new Scene(lab, subject, 'bad-image');
  const xr = await scene.workload({ replicas });
  await scene.edit(xr, { image: BAD_IMAGE });
  const stuckAllThrough = scene.pullFails().then(() => sleep(window));
  const [{ redAfter }] = await Promise.all([scene.reaction(xr, window), stuckAllThrough]);
  const atEnd = await lab.controlPlane.client.get(xr);
  const deployment = (await scene.deployment())?.metadata.name;
  await scene.edit(xr, { image: GOOD_IMAGE });
  await scene.rolledOut(GOOD_IMAGE);
  await scene.green(xr);
  return { redAfter, endsGreen: isGreen(atEnd), says: messagesOf(atEnd), deployment };
}

/**
 * Edits to a bad image and back, the moment that the XR is Ready. Counts the bad generations that were ever Ready, for
 * however short a time. With `midPass` it starts a pass over the old spec just before each bad edit.
 */
export async function edits(lab: Lab, subject: Subject, { times = 10, midPass = false } = {}) {
  const scene = new Scene(lab, subject, 'edits');
  const xr = await scene.workload({ replicas: 1 });
  const greenOverBad = new Set<number>();
  let breakerOpened = false;
  let judged = 0;
  const watch = await scene.watch(xr, (live) => {
    const { generation } = live.metadata;
    const ready = conditionOf(live, 'Ready');
    judged = ready?.observedGeneration ?? 0;
    if (live.spec.image === BAD_IMAGE && judged === generation && ready?.status === 'True')
      greenOverBad.add(generation);
    breakerOpened ||= hasCondition('Responsive', 'False')(live);
  });
  try {
    for (let round = 0; round < times; round++) {
      if (midPass) await poke(lab, xr).then(() => sleep(5 + 10 * (round % 5)));
      const { generation } = (await scene.edit(xr, { image: BAD_IMAGE })).metadata;
      await scene.pullFails();
      await eventually(`a verdict on generation ${generation}`, () => judged >= generation);
      await scene.edit(xr, { image: GOOD_IMAGE });
      await scene.rolledOut(GOOD_IMAGE);
      await scene.green(xr);
    }
  } finally {
    watch.stop();
  }
  return { falseGreens: greenOverBad.size, breakerOpened };
}

/** The Deployment is deleted or edited behind Crossplane's back. It is left as the window finds it. */
export async function drift(lab: Lab, subject: Subject, how: 'deleted' | 'edited', { window = 5000 } = {}) {
  const scene = new Scene(lab, subject, how);
  const xr = await scene.workload({ replicas: 1 });
  await sleep(CREATION_GRACE);
  const deployment = await scene.rolledOut(GOOD_IMAGE);
  const { client } = scene.cluster;
  const image = { op: 'replace', path: '/spec/template/spec/containers/0/image', value: BAD_IMAGE };
  await (how === 'deleted' ? client.delete(deployment) : client.patch(deployment, [image]));

  const since = Date.now();
  const restored = async () => {
    while (Date.now() - since < window) {
      if ((await scene.deployment())?.spec.template.spec.containers[0].image === GOOD_IMAGE) return Date.now() - since;
      await sleep(100);
    }
    return undefined;
  };
  const [reaction, restoredAfter] = await Promise.all([scene.reaction(xr, window), restored()]);
  return { ...reaction, restoredAfter };
}

/**
 * The target's API server stops, so run no other remote story meanwhile. With `hurry` the provider is made to look at
 * once, and the window opens when it has seen the failure; that saves waiting out a long poll.
 */
export async function stoppedTarget(lab: Lab, subject: Subject, { window = 45_000, hurry = false } = {}) {
  const scene = new Scene(lab, subject, 'stopped');
  const { client } = lab.controlPlane;
  const xr = await scene.workload({ replicas: 1 });
  const objects = await client.list(OBJECT, { namespace: scene.namespace });
  const before = await scene.rolledOut(GOOD_IMAGE);
  const look = (synced: string) =>
    Promise.all(objects.map(async (object) => client.waitFor(await poke(lab, object), hasCondition('Synced', synced))));

  await lab.target.apiServer.stop();
  let reaction;
  try {
    if (hurry) await look('False');
    reaction = await scene.reaction(xr, window);
  } finally {
    await lab.target.apiServer.start();
  }
  const since = Date.now();
  if (hurry) await look('True');
  await scene.green(xr);
  const greenAfter = Date.now() - since;
  const uids = (resources: (Resource | undefined)[]) => `${resources.map((each) => each?.metadata.uid)}`;
  const after = [await scene.deployment(), ...(await client.list(OBJECT, { namespace: scene.namespace }))];
  return { ...reaction, greenAfter, keptAll: uids(after) === uids([before, ...objects]) };
}

/** `ALTER USER ... PASSWORD` behind Crossplane's back. The Workload's window opens when the DataService's ends. */
export async function changedPassword(lab: Lab, subject: Subject, { window = 45_000, workloadWindow = 70_000 } = {}) {
  const scene = new Scene(lab, subject, 'password');
  const database = await scene.dataService();
  const app = await scene.workload({ replicas: 1, ...subject.wiring(database.metadata.name) });
  const version = await eventually('the app to log in', () => scene.query('SELECT version()'));

  const postgres = scene.cluster.kubelet.postgresOf(await scene.readyPod('postgres'));
  const setPassword = (password: string) =>
    postgres.sql(`ALTER USER CURRENT_USER PASSWORD '${password.replaceAll("'", "''")}'`);
  await setPassword('changed-behind-our-back');
  const dataService = await scene.reaction(database, window);
  const workload = await scene.reaction(app, dataService.redAfter === undefined ? 0 : workloadWindow);
  const login = await scene.query('SELECT 1').catch((error) => error.message);
  const labels = { 'kubernetes.io/service-name': database.metadata.name };
  const slices = await scene.cluster.client.list(kinds.EndpointSlice, { namespace: scene.namespace, labels });
  const endpoints = slices
    .flatMap((slice) => slice.endpoints ?? [])
    .filter(({ conditions }) => conditions.ready).length;

  await setPassword(postgres.password);
  await scene.green(database);
  await scene.green(await poke(lab, app));
  return { version, dataService, workload, login, endpoints };
}
