import { conditionOf, kinds, ref } from '../../cluster/servers';
import { census, GOOD_IMAGE, holdsOnly, inventory, type Lab, poke, quiet, Scene } from '../rig';
import { ours, PLACEMENTS, referenceResources } from './reference';

/** A Workload and its DataService: how they find each other, and what happens when one moves or goes. */
export function wiringRows(lab: () => Lab): void {
  const control = () => lab().controlPlane.client;

  test.concurrent('what dist/ ships turns Ready, and the target has no CRDs', async () => {
    const shipped = referenceResources();
    await lab().install(shipped);
    const scene = new Scene(lab(), ours('remote'), 'shipped');
    const xrs = shipped.filter(({ kind }) => kind !== 'Object');
    // The DataService comes first. Without the request, a Workload would look it up again only after a minute.
    for (const xr of xrs) await scene.green(await poke(lab(), xr));
    await lab().target.client.waitFor(ref(kinds.ConfigMap, 'cluster-info'));
    expect(await lab().target.client.list(kinds.CustomResourceDefinition)).toEqual([]);
  });

  test.concurrent.each(PLACEMENTS)(
    'a Workload logs in with only its environment, and keeps it when its DataService goes unready or is deleted (%s)',
    async (where) => {
      const scene = new Scene(lab(), ours(where), 'wired');
      const database = await scene.dataService();
      const app = await scene.workload({ dataServiceRef: 'db' });
      expect(app.status.connected).toBe(true);
      expect(await scene.query('SELECT version()')).toContain('PostgreSQL');
      const { spec, metadata } = await scene.rolledOut(GOOD_IMAGE);
      const unchanged = { spec, metadata: { uid: metadata.uid, generation: metadata.generation } };
      const its = async () => Object.entries(await census(scene, 'uid')).filter(([name]) => /\bapi\b/.test(name));
      const before = await its();

      await scene.cluster.kubelet.postgresOf(await scene.readyPod('postgres')).server.stop();
      await scene.red(database, /StatefulSet db/);
      const told = await scene.red(await poke(lab(), app), /DataService db is not ready: .*StatefulSet db/);
      expect(told.status.connected).toBe(false);
      expect(await scene.deployment()).toMatchObject(unchanged);

      await control().delete(database);
      await control().waitUntilGone(database);
      await scene.red(await poke(lab(), app), /DataService db is not ready: it was not found/);
      await quiet(scene, app);
      expect(await scene.deployment()).toMatchObject(unchanged);
      expect(await its()).toEqual(before);

      await control().delete(app);
      await holdsOnly(scene, [`${where === 'local' ? 'local' : 'target'} PersistentVolumeClaim data-db-0`]);
    },
  );

  test.concurrent.each(PLACEMENTS)(
    'a Workload needs no DataService, and is never wired to one in another namespace (%s)',
    async (where) => {
      const [other, scene] = ['other', 'alone'].map((story) => new Scene(lab(), ours(where), story));
      const [, app] = await Promise.all([other.dataService(), scene.workload()]);
      expect(app.status.connected).toBe(false);
      expect(scene.cluster.kubelet.environmentOf(await scene.readyPod('app'))).toEqual({});

      const wired = await scene.apply('Workload', 'wired', { image: GOOD_IMAGE, dataServiceRef: 'db' });
      await scene.red(wired, /DataService db is not ready: it was not found/);
      await quiet(scene, wired);
      const found = await inventory(scene);
      expect(Object.keys(found).filter((name) => /deployment.wired/i.test(name))).toEqual([]);
      expect(JSON.stringify(found)).not.toContain(other.namespace);
    },
  );

  test.concurrent('a Workload moves between the clusters, and leaves nothing behind', async () => {
    const scene = new Scene(lab(), ours('local'), 'moved');
    const app = await scene.workload();
    const atHome = Object.keys(await inventory(scene));
    const move = async (name: string) =>
      scene.green(await scene.edit(app, { crossplane: { compositionRef: { name } } }));

    expect((await move('workload-remote')).status.target).toBe('workload-target');
    const objects = Object.keys(await inventory(scene)).filter((name) => name.startsWith('local Object'));
    await holdsOnly(scene, [...objects, ...atHome.map((name) => name.replace('local', 'target'))]);

    expect((await move('workload-local')).status.target).toBe('local');
    await holdsOnly(scene, atHome);
  });

  test.concurrent.each([
    ['local', { crossplane: { compositionRef: { name: 'dataservice-remote' } } }],
    ['remote', { crossplane: { compositionRef: { name: 'dataservice-local' } } }],
    ['local', { crossplane: null }],
  ] as const)('a DataService refuses to move (%s, given %j)', async (where, edit) => {
    const scene = new Scene(lab(), ours(where), 'fixed');
    const database = await scene.apply('DataService', 'db', { existingSecret: 'absent' });
    await control().waitFor(database, (live) => conditionOf(live, 'Ready'));
    await expect(scene.edit(database, edit)).rejects.toThrow(/composition/i);
    await control().delete(database);
  });
}
