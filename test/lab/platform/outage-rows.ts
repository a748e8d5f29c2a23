import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, hasCondition, kinds, ref } from '../../cluster/servers';
import { census, drift, type Lab, OBJECT, quiet, Scene, stoppedTarget } from '../rig';
import { record } from './figures';
import { ours, PLACEMENTS } from './reference';

/** The provider's poll of 30 s, its jitter of a tenth, and 5 s to act. */
const DRIFT_WINDOW = 38_000;

/** These disturb the whole lab, so they run one at a time. */
export function outageRows(lab: () => Lab): void {
  test('20 passes and a restart of every program change no password, and write nothing', async () => {
    const settle = async (scene: Scene) => {
      const xrs = [await scene.dataService(), await scene.workload({ dataServiceRef: 'db' })];
      const before = await quiet(scene);
      const secret = await scene.cluster.client.get(ref(kinds.Secret, 'db-credentials', scene.namespace));
      await Promise.all(xrs.map((xr) => scene.reconcile(xr, 20)));
      return { scene, xrs, before, secret };
    };
    const settled = await Promise.all(PLACEMENTS.map((where) => settle(new Scene(lab(), ours(where), 'steady'))));
    for (const name of ['provider-kubernetes', 'function-go-templating', 'crossplane-core']) {
      await lab().program(name).restart();
    }

    const check = async ({ scene, xrs, before, secret }: (typeof settled)[number]) => {
      for (const xr of xrs) await scene.reconcile(xr);
      for (const xr of xrs) await scene.green(xr);
      const withXrs = await quiet(scene, ...xrs);
      await sleep(DRIFT_WINDOW);
      expect(await census(scene, 'resourceVersion', ...xrs)).toEqual(withXrs);
      expect(await census(scene, 'resourceVersion')).toEqual(before);
      expect((await scene.cluster.client.get(secret)).data.password).toBe(secret.data.password);
      expect(await scene.query('SELECT 1')).toContain('1');
    };
    await Promise.all(settled.map(check));
  });

  test('a stopped target is red within the drift window, says so, loses nothing, and recovers', async () => {
    const seen = record(await stoppedTarget(lab(), ours('remote'), { window: DRIFT_WINDOW }), 'stopped target');
    expect(seen).toMatchObject({ redAfter: expect.any(Number), keptAll: true });
    expect(seen.says).toMatch(/ on workload-target is not ready: .*connection refused/);
  });

  test('after the kubeconfig is rotated, Objects apply edits and undo drift with no restart', async () => {
    const { pid } = lab().program('provider-kubernetes');
    const scene = new Scene(lab(), ours('remote'), 'rotated');
    const xr = await scene.workload();
    const drifting = drift(lab(), ours('remote'), 'edited');
    const [{ restoredAfter }] = await Promise.all([drifting, lab().rotateKubeconfig()]);
    expect(record(restoredAfter, 'drift after rotation')).toEqual(expect.any(Number));

    await scene.green(await scene.edit(xr, { image: 'registry.test/app:2' }));
    await scene.rolledOut('registry.test/app:2');
    await eventually('every Object to be Synced', async () =>
      (await lab().controlPlane.client.list(OBJECT)).every(hasCondition('Synced')),
    );
    expect(lab().program('provider-kubernetes').pid).toBe(pid);
  });
}
