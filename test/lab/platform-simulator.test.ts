// The stories of platform.test.ts, told to the simulator too. After each step, resources, conditions and messages must agree.
import type { SimulatedXr } from '../../lib/testing';
import { kinds, ref } from '../cluster/servers';
import { ours, PLACEMENTS, referenceLab } from './platform/reference';
import { Twin } from './platform/twin';
import { typedApis } from './platform/typed-apis';
import { BAD_IMAGE, GOOD_IMAGE, type Lab, OBJECT, type Placement, poke, Scene, startLab } from './rig';

const reference = referenceLab();
const platform = [...reference.platform, ...typedApis()];

let lab: Lab;
beforeAll(async () => {
  lab = await startLab({ ...reference, platform });
});
afterAll(() => lab?.stop());

const twinOf = (story: string, where: Placement) => new Twin(new Scene(lab, ours(where), story), platform);

async function runningWorkload(story: string, where: Placement, spec = {}) {
  const twin = twinOf(story, where);
  const app = await twin.apply('Workload', 'api', { image: GOOD_IMAGE, env: { A: 'b' }, ...spec });
  await twin.agree();
  expect(app.ready).toBe(true);
  return { twin, app };
}

describe.each(PLACEMENTS)('%s', (where) => {
  const part = (xr: SimulatedXr, key: string) => xr.resource(where === 'local' ? key : `remote-${key}`);

  test.concurrent.each([1, 3])('a bad image after a good one, and back (%i replicas)', async (replicas) => {
    const { twin, app } = await runningWorkload('image', where, { replicas });
    await twin.edit(app, { image: BAD_IMAGE });
    await twin.simulator.settle();
    part(app, 'deployment').become('stuckRollout');
    await twin.agree();
    expect(app.ready).toBe(false);
    await twin.edit(app, { image: GOOD_IMAGE });
    await twin.agree();
  });

  test.concurrent('a Deployment that is edited, and then deleted', async () => {
    const { twin, app } = await runningWorkload('drift', where);
    const deployment = part(app, 'deployment').remote;
    await twin.scene.cluster.client.patch(deployment.manifest, { spec: { replicas: 5 } });
    deployment.patch({ spec: { replicas: 5 } });
    await twin.agree();
    await twin.scene.cluster.client.delete(deployment.manifest);
    deployment.delete();
    await twin.agree();
  });

  test.concurrent('a changed password, and then the deletion of the DataService and the Workload', async () => {
    const twin = twinOf('password', where);
    const database = await twin.apply('DataService', 'db', {});
    const app = await twin.apply('Workload', 'api', { image: GOOD_IMAGE, dataServiceRef: 'db' });
    await twin.agree();
    const postgres = twin.scene.cluster.kubelet.postgresOf(await twin.scene.readyPod('postgres'));
    await postgres.sql("ALTER USER CURRENT_USER PASSWORD 'changed'");
    part(database, 'prober').become('failed');
    await twin.agree();
    expect(app.ready).toBe(false);
    for (const xr of [database, app]) {
      await twin.delete(xr);
      await twin.agree();
    }
  });

  test.concurrent('a DataService that does not exist, given to a running Workload', async () => {
    const { twin, app } = await runningWorkload('keep', where);
    await twin.edit(app, { dataServiceRef: 'absent', image: BAD_IMAGE });
    await twin.agree();
  });

  test.concurrent('a move to the other cluster', async () => {
    const { twin, app } = await runningWorkload('moved', where);
    const name = `workload-${PLACEMENTS.find((other) => other !== where)}`;
    await twin.edit(app, { crossplane: { compositionRef: { name } } });
    await twin.agree();
  });

  test.concurrent('a DataService named like a Workload', async () => {
    const { twin } = await runningWorkload('clash', where);
    await twin.apply('DataService', 'api', {});
    await twin.agree();
  });

  test.concurrent('a name of 63 characters', async () => {
    const twin = twinOf('long', where);
    await twin.apply('DataService', 'n'.repeat(63), {});
    await twin.agree();
  });
});

describe('typed compositions', () => {
  const typedTwin = async (story: string) => {
    const twin = twinOf(story, 'remote');
    await Promise.all([lab.controlPlane, lab.target].map(({ client }) => client.namespace(twin.scene.namespace)));
    return twin;
  };

  test.concurrent('a list that is reordered, grows and shrinks', async () => {
    const twin = await typedTwin('list');
    const shelf = await twin.apply('Shelf', 'books', { items: ['a.b', 'a-b', 'C'] });
    await twin.agree();
    await twin.edit(shelf, { items: ['0', 'C', 'a.b'] });
    await twin.agree();
  });

  test.concurrent('a list that vanishes', async () => {
    const twin = await typedTwin('roster');
    const members = { ...ref(kinds.ConfigMap, 'members', twin.scene.namespace), data: { a: '1' } };
    await lab.controlPlane.client.apply(members);
    twin.simulator.apply(members);
    await twin.apply('Roster', 'team', {});
    await twin.agree();
    await lab.controlPlane.client.delete(members);
    twin.simulator.get(kinds.ConfigMap, 'members', twin.scene.namespace).delete();
    await twin.agree();
  });

  test.concurrent('an ordered deletion, with something retained', async () => {
    const twin = await typedTwin('stack');
    const stack = await twin.apply('Stack', 'stack', {});
    await twin.agree();
    await twin.delete(stack);
    await twin.agree();
  });
});

test('a stopped target', async () => {
  const { twin, app } = await runningWorkload('stopped', 'remote');
  const { client } = lab.controlPlane;
  const look = async () => {
    for (const object of await client.list(OBJECT, { namespace: twin.scene.namespace })) await poke(lab, object);
  };
  await lab.target.apiServer.stop();
  try {
    app.resource('remote-deployment').become('targetUnreachable');
    await look();
    await twin.agree({ clusters: ['local'] });
    expect(app.ready).toBe(false);
  } finally {
    await lab.target.apiServer.start();
  }
  app.resource('remote-deployment').become('healthy');
  await look();
  await twin.agree();
});
