import { hasCondition } from '../../cluster/servers';
import { composition } from '../controls/platform';
import { edits, GOOD_IMAGE, type Lab, Scene } from '../rig';
import { record } from './figures';
import { GROUP, ours, PLACEMENTS } from './reference';

/** Compositions that another team might write for our Workload. Neither says which generation it rendered. */
export const foreignCompositions = Object.entries({ empty: '{{- /* Nothing. */}}', fatal: '{{ fail "no good" }}' }).map(
  ([name, text]) => composition('Workload', name, text, `${GROUP}/v1alpha1`),
);

/** Ready is for the current spec, and the rule that sees to that never holds an XR back for good. */
export function guardRows(lab: () => Lab): void {
  const control = () => lab().controlPlane.client;
  const using = (name: string) => ({ crossplane: { compositionRef: { name } } });

  test.concurrent.each(PLACEMENTS)(
    'ten bad edits, each landing during a pass, are never Ready, and the circuit breaker stays closed (%s)',
    async (where) => {
      const seen = record(await edits(lab(), ours(where), { times: 10, midPass: true }), `edits ${where}`);
      expect(seen).toEqual({ falseGreens: 0, breakerOpened: false });
    },
  );

  test.concurrent(
    'an XR turns Ready after a fatal pass, under a hand-written composition, and after a pause',
    async () => {
      const scene = new Scene(lab(), ours('local'), 'guard');
      const xr = await scene.workload();
      await control().waitFor(await scene.edit(xr, using('fatal')), hasCondition('Synced', 'False'));
      await scene.green(await scene.edit(xr, using('empty')));
      await scene.green(await scene.edit(xr, { replicas: 2 }));
      await scene.green(await scene.edit(xr, using('workload-local')));

      const pause = (paused: string | null) =>
        control().patch(xr, { metadata: { annotations: { 'crossplane.io/paused': paused } } });
      await control().waitFor(await pause('true'), hasCondition('Synced', 'False'));
      await scene.edit(xr, { replicas: 3 });
      await scene.green(await pause(null));
    },
  );

  test.concurrent('an XR that is restored with the status of its former life turns Ready', async () => {
    const scene = new Scene(lab(), ours('local'), 'restored');
    const { apiVersion } = scene.subject;
    const metadata = { name: 'api', namespace: await control().namespace(scene.namespace) };
    const annotations = { 'crossplane.io/paused': 'true' };
    const spec = { image: GOOD_IMAGE, ...using('workload-local') };
    const xr = await control().apply({ apiVersion, kind: 'Workload', metadata: { ...metadata, annotations }, spec });
    const ready = { type: 'Ready', status: 'True', reason: 'Available', lastTransitionTime: '2024-01-01T00:00:00Z' };
    await control().patchStatus(xr, { observedGeneration: 40, conditions: [{ ...ready, observedGeneration: 40 }] });

    await scene.green(await control().patch(xr, { metadata: { annotations: null } }));
    await scene.green(await scene.edit(xr, { replicas: 2 }));
  });
}
