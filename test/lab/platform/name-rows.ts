import { conditionOf, eventually, hasCondition, kinds, ref } from '../../cluster/servers';
import { census, GOOD_IMAGE, inventory, isGreen, type Lab, messagesOf, quiet, Scene } from '../rig';
import { record } from './figures';
import { ours, PLACEMENTS } from './reference';

/** XRs whose names meet. */
export function nameRows(lab: () => Lab): void {
  const control = () => lab().controlPlane.client;

  test.concurrent.each(PLACEMENTS)(
    'a DataService named like a Workload is refused the Service, and its deletion leaves that alone (%s)',
    async (where) => {
      const scene = new Scene(lab(), ours(where), 'clash');
      const app = await scene.workload();
      const service = await scene.cluster.client.get(ref(kinds.Service, 'api', scene.namespace));

      const second = await scene.apply('DataService', 'api', {});
      const refused = await control().waitFor(second, hasCondition('Synced', 'False'));
      expect(isGreen(refused)).toBe(false);
      expect(record(messagesOf(refused), `name clash ${where}`)).toMatch(/Unsynced resources: (remote-)?service/);
      expect(conditionOf(refused, 'Working')?.status).toBe('False');
      const why = async () => (await control().warnings(second)).find((event) => /controller/i.test(event));
      expect(record(await eventually('an event that says why', why), `name clash event ${where}`)).toMatch(
        /Only one reference can have Controller set to true.*Workload\/api/,
      );

      await control().delete(second);
      await control().waitUntilGone(second);
      await quiet(scene, app);
      expect(await scene.cluster.client.get(service)).toEqual(service);
      await scene.green(app);
    },
  );

  test.concurrent('one name under two XRDs gives separate resources, where the author chose no names', async () => {
    const scene = new Scene(lab(), ours('remote'), 'twins');
    await lab().target.client.namespace(scene.namespace);
    for (const kind of ['Shelf', 'Rack']) await scene.green(await scene.apply(kind, 'same', { items: ['a'] }));
    expect(Object.keys(await inventory(scene)).filter((name) => name.includes(' ConfigMap '))).toHaveLength(4);
  });

  test.concurrent('one name in two namespaces stays apart on the target', async () => {
    const scenes = [1, 2].map(() => new Scene(lab(), ours('remote'), 'apart'));
    const [first] = await Promise.all(scenes.map((scene, index) => scene.workload({ replicas: index + 1 })));
    const deployments = await Promise.all(scenes.map((scene) => scene.deployment()));
    expect(deployments.map((each) => each?.spec.replicas)).toEqual([1, 2]);

    const before = await quiet(scenes[1]);
    await control().delete(first);
    await eventually('the first Deployment to go', async () => !(await scenes[0].deployment()));
    expect(await census(scenes[1], 'resourceVersion')).toEqual(before);
  });

  test.concurrent.each(PLACEMENTS)(
    'names of 63 characters that differ in the last work and stay apart (%s)',
    async (where) => {
      const scene = new Scene(lab(), ours(where), 'long');
      const [db, one, two] = ['d', '1', '2'].map((last) => 'n'.repeat(62) + last);
      await scene.green(await scene.apply('DataService', db, {}));
      const apply = (name: string) => scene.apply('Workload', name, { image: GOOD_IMAGE, dataServiceRef: db });
      await Promise.all([one, two].map(async (name) => scene.green(await apply(name))));
      expect(await scene.query('SELECT version()')).toContain('PostgreSQL');
      for (const kind of [kinds.Deployment, kinds.Service]) {
        expect(await scene.cluster.client.list(kind, { namespace: scene.namespace })).toHaveLength(3);
      }
    },
  );
}
