import { eventually, hasCondition, kinds, ref, type Resource } from '../../cluster/servers';
import { census, GOOD_IMAGE, holdsOnly, inventory, type Lab, OBJECT, poke, quiet, Scene, USAGE } from '../rig';
import { ours, PLACEMENTS } from './reference';

/** What a write would change, and who owns each field. */
function substance({ metadata, spec }: Resource) {
  const { uid, generation, labels, annotations, ownerReferences, managedFields } = metadata;
  const owners = managedFields.map(({ manager, subresource, fieldsV1 }: any) => ({ manager, subresource, fieldsV1 }));
  return { uid, generation, labels, annotations, ownerReferences, spec, owners };
}

/** What is made, kept, replaced and deleted. */
export function lifecycleRows(lab: () => Lab): void {
  const control = () => lab().controlPlane.client;
  const target = () => lab().target.client;
  const typedScene = async (story: string) => {
    const scene = new Scene(lab(), ours('remote'), story);
    await Promise.all([control(), target()].map((client) => client.namespace(scene.namespace)));
    return scene;
  };

  /** Takes an input away, and holds everything to what it was. */
  const staysWithout = async (scene: Scene, xr: Resource, withdraw: () => Promise<unknown>, saying: RegExp) => {
    const deployments = async () =>
      Object.entries(await inventory(scene))
        .filter(([name]) => /deployment/i.test(name))
        .map(([name, resource]) => ({ name, ...substance(resource) }));
    await quiet(scene, xr);
    const before = await deployments();
    expect(before).not.toEqual([]);

    await withdraw();
    await scene.red(await poke(lab(), xr), saying);
    await quiet(scene, xr);
    const settled = await census(scene, 'resourceVersion');
    await scene.reconcile(xr, 3);
    expect(await deployments()).toEqual(before);
    expect(await census(scene, 'resourceVersion')).toEqual(settled);
  };

  test.concurrent.each(PLACEMENTS)(
    'a running Workload stays as it is when it is given a DataService that does not exist (%s)',
    async (where) => {
      const scene = new Scene(lab(), ours(where), 'keep');
      const app = await scene.workload({ healthPath: '/', env: { A: 'b' } });
      const withdraw = () => scene.edit(app, { dataServiceRef: 'absent', image: 'registry.test/app:2' });
      await staysWithout(scene, app, withdraw, /deployment waits for dataService\.status\.host/);
      await scene.green(await scene.edit(app, { dataServiceRef: null }));
      await scene.rolledOut('registry.test/app:2');
    },
  );

  test.concurrent(
    "a loop's resources stay as they are when its list vanishes, and follow it when it is back",
    async () => {
      const scene = await typedScene('roster');
      const members = { ...ref(kinds.ConfigMap, 'members', scene.namespace), data: { a: '1', b: '2' } };
      await control().apply(members);
      const roster = await scene.green(await scene.apply('Roster', 'team', {}));
      await staysWithout(scene, roster, () => control().delete(members), /ConfigMap members is not ready/);

      await control().apply({ ...members, data: { a: '1' } });
      await scene.green(await poke(lab(), roster));
      for (const client of [control(), target()]) {
        await client.waitUntilGone(ref(kinds.Deployment, 'b', scene.namespace));
        const { metadata, spec } = await client.get(ref(kinds.Deployment, 'a', scene.namespace));
        expect([metadata.generation, spec.template.spec.containers[0].image]).toEqual([1, GOOD_IMAGE]);
      }
    },
  );

  test.concurrent('reordering a list writes nothing, and inserting an item writes only its own resources', async () => {
    const scene = await typedScene('list');
    const shelf = await scene.green(await scene.apply('Shelf', 'books', { items: ['a.b', 'a-b', 'C'] }));
    const before = await quiet(scene);
    expect(Object.keys(before)).toHaveLength(9);

    await scene.green(await scene.edit(shelf, { items: ['C', 'a-b', 'a.b'] }));
    expect(await quiet(scene)).toEqual(before);

    await scene.green(await scene.edit(shelf, { items: ['0', 'C', 'a-b', 'a.b'] }));
    const after = await quiet(scene);
    expect(after).toMatchObject(before);
    expect(Object.keys(after)).toHaveLength(12);
  });

  test.concurrent('deletion waits for what is ordered, and leaves only what is retained', async () => {
    const scene = await typedScene('stack');
    const { namespace } = scene;
    const stack = await scene.green(await scene.apply('Stack', 'stack', {}));
    expect((await control().list(USAGE, { namespace })).map(hasCondition('Ready'))).toEqual([true]);
    const [top, base] = ['top', 'base'].map((name) => ref(kinds.ConfigMap, name, namespace));
    await target().patch(top, { metadata: { finalizers: ['lab.example.org/slow'] } });

    await control().delete(stack);
    await target().waitFor(top, ({ metadata }) => metadata.deletionTimestamp);
    const wasRefused = ({ metadata }: Resource) =>
      metadata.annotations['usage.crossplane.io/deletion-attempt-with-policy'];
    await eventually("the base's deletion to be refused", async () =>
      (await control().list(OBJECT, { namespace })).some(wasRefused),
    );
    expect((await target().get(base)).metadata.deletionTimestamp).toBeUndefined();

    await target().patch(top, { metadata: { finalizers: null } });
    await holdsOnly(scene, ['target ConfigMap archive']);
  });

  test.concurrent('a Job is replaced when its manifest changes, and the old success does not count', async () => {
    const scene = await typedScene('task');
    const { namespace } = scene;
    const finish = async (image: string) => {
      const runs = ({ spec, status }: Resource) => spec.containers[0].image === image && status.phase === 'Running';
      const pod = await eventually(image, async () => (await control().list(kinds.Pod, { namespace })).find(runs));
      await scene.red(task, /Job/);
      await control().patchStatus(pod, { phase: 'Succeeded' });
      await scene.green(task);
      return (await control().list(kinds.Job, { namespace })).map(({ metadata }) => metadata.name);
    };
    const task = await scene.apply('Task', 'migrate', { revision: 1 });
    const first = await finish('registry.test/task:1');
    await scene.edit(task, { revision: 2 });
    const second = await finish('registry.test/task:2');
    expect([first.length, second.length]).toEqual([1, 1]);
    expect(second).not.toEqual(first);
    await eventually(
      "the old Job's pod to go",
      async () => (await control().list(kinds.Pod, { namespace })).length === 1,
    );
  });
}
