import { k8s } from 'cdk8s-crossplane';
import { matchers } from 'cdk8s-crossplane/testing';
import { workloadPlatform } from './every-feature';

expect.extend(matchers);

const platform = workloadPlatform();

/** As `kubectl apply` leaves it, with a copy of the password in an annotation. */
const login = (password) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: {
    name: 'login',
    namespace: 'shop',
    annotations: { 'kubectl.kubernetes.io/last-applied-configuration': btoa(password) },
  },
  data: { password: btoa(password) },
});

describe.each(['local', 'remote'])('a %s Workload', (place) => {
  async function connected(databaseSpec = {}, spec: object = { dataServiceRef: 'db' }) {
    const scene = platform.start(place);
    const { sim, cluster, live } = scene;
    cluster.apply(login('first-password'));
    const [db, xr] = [scene.database(databaseSpec), scene.app(spec)];
    await scene.settle();
    expect(xr).toBeReady();
    const pods = (owner = xr, key = 'deployment') => live(owner, key).field('spec.template');

    /** Its pods change once, and it is not Ready until the new ones are up. */
    const rollsOnce = async (from = pods()) => {
      const seen = new Set([JSON.stringify(from)]);
      for (let pass = 0; pass < 20; pass++) {
        await sim.step();
        for (const key of db.keys) db.resource(key).become('healthy');
        seen.add(JSON.stringify(pods()));
      }
      expect([seen.size, xr.ready]).toEqual([2, false]);
      await scene.settle();
      expect([seen.has(JSON.stringify(pods())), xr.ready]).toEqual([true, true]);
    };
    const password = () => cluster.get(k8s.Secret, 'db-credentials', 'shop').field('data.password');
    return { ...scene, db, xr, pods, rollsOnce, password };
  }

  test('starts its pods once, and leaves them alone while the Secret stays as it is', async () => {
    const { sim, db, xr, live, pods, settle } = await connected();
    const before = pods();
    expect(live(xr, 'deployment').field('metadata.generation')).toBe(1);
    live(db, 'prober').become('failed');
    await sim.settle();
    live(db, 'prober').become('healthy');
    db.patch({ metadata: { labels: { team: 'red' } } });
    await settle();
    expect([pods(), xr.ready]).toEqual([before, true]);
  });

  test.each([{ dataServiceRef: 'db' }, { bindings: [{ prefix: 'ORDERS', name: 'db' }] }])(
    'rolls when its DataService is made again, and not when that is deleted: %j',
    async (spec) => {
      const { db, pods, settle, database, rollsOnce, password } = await connected({}, spec);
      const [before, old] = [pods(), password()];
      db.delete();
      await settle();
      expect(pods()).toEqual(before);
      database();
      await rollsOnce();
      expect(password()).not.toBe(old);
    },
  );

  test('rolls when an existingSecret changes, which restarts no database and shows the password nowhere', async () => {
    const { sim, cluster, db, pods, rollsOnce } = await connected({ existingSecret: 'login' });
    const server = pods(db, 'server');
    cluster.apply(login('second-password'));
    await rollsOnce();
    expect(pods(db, 'server')).toEqual(server);
    const others = [...sim.list(), ...cluster.list()].filter(({ name }) => name !== 'login');
    expect(JSON.stringify(others.map(({ manifest }) => manifest))).not.toContain(btoa('second-password'));
  });

  test('rolls on a rotation, which gives the Secret a new password before it restarts the server', async () => {
    const { sim, db, pods, rollsOnce, password } = await connected();
    const [old, app, server, prober] = [password(), pods(), pods(db, 'server'), pods(db, 'prober')];
    db.patch({ spec: { passwordRotation: 1 } });
    await sim.step();
    expect(password()).not.toBe(old);
    expect([pods(db, 'server'), db.ready]).toEqual([server, false]);
    await rollsOnce(app);
    expect(pods(db, 'server')).not.toEqual(server);
    expect(pods(db, 'prober')).not.toEqual(prober);

    db.patch({ spec: { passwordRotation: null } });
    expect(await sim.settle()).toChangeNothing();
  });

  test('a rotation restarts the server on an existingSecret, and leaves that Secret alone', async () => {
    const { db, pods, settle } = await connected({ existingSecret: 'login' });
    const [app, server] = [pods(), pods(db, 'server')];
    db.patch({ spec: { passwordRotation: 7 } });
    await settle();
    expect(pods(db, 'server')).not.toEqual(server);
    expect([pods(), db.ready]).toEqual([app, true]);
  });

  test("follows one service's Secret while another service is gone", async () => {
    const { db, xr, database, settle, pods } = await connected();
    const audit = database({}, 'audit');
    xr.patch({ spec: { bindings: [{ prefix: 'AUDIT', name: 'audit' }] } });
    await settle();
    audit.delete();
    await settle();
    const before = pods();
    db.patch({ spec: { passwordRotation: 1 } });
    await settle();
    expect(pods().metadata).not.toEqual(before.metadata);
    expect(pods().spec).toEqual(before.spec);
  });
});

test('a DataService on a target says that its existingSecret has been deleted', async () => {
  const { cluster, database, settle } = platform.start('remote');
  cluster.apply(login('first-password'));
  const db = database({ existingSecret: 'login' });
  await settle();
  cluster.get(k8s.Secret, 'login', 'shop').delete();
  await settle();
  expect(db).toBeWaitingFor('Secret "login" not found');
});

test('a local Workload rolls when the generated Secret is edited', async () => {
  const { app, database, settle, live } = platform.start('local');
  const [db, xr] = [database(), app({ dataServiceRef: 'db' })];
  await settle();
  const before = live(xr, 'deployment').field('spec.template');
  db.resource('credentials').patch({ data: { password: btoa('chosen') } });
  await settle();
  expect(live(xr, 'deployment').field('spec.template')).not.toEqual(before);
});
