import { badImage, changedPassword, drift, type Lab, type Placement } from '../rig';
import { record } from './figures';
import { ours, PLACEMENTS } from './reference';

/** A story leaves a time undefined when its window has closed first. */
const inTime = expect.any(Number);

/** The faults that the controls show green over. Each has a window of seconds, so run nothing heavy beside them. */
export function faultRows(lab: () => Lab): void {
  test.concurrent.each(PLACEMENTS.flatMap((where) => [1, 3].map((replicas) => [where, replicas] as const)))(
    'a bad image after a good one is red within 5 s, naming the Deployment, and recovers (%s, %i replicas)',
    async (where, replicas) => {
      const seen = record(await badImage(lab(), ours(where), { replicas }), `bad image ${where} ${replicas}`);
      expect(seen).toMatchObject({ redAfter: inTime, endsGreen: false, deployment: 'api' });
      expect(seen.says).toMatch(/Deployment api .*is not ready: .*replicas.*\. See kubectl -n \S+ describe pods -l /);
    },
  );

  test.concurrent.each(
    PLACEMENTS.flatMap((where) => (['deleted', 'edited'] as const).map((how) => [how, where] as const)),
  )("a Deployment %s behind Crossplane's back is restored within 5 s (%s)", async (how, where) => {
    expect(record(await drift(lab(), ours(where), how), `${how} ${where}`).restoredAfter).toEqual(inTime);
  });
}

/** These mostly wait, for two minutes. So they start before everything else, and are judged after. */
export function passwordRows(lab: () => Lab): { start(): void; judge(): void; ended(): Promise<unknown> } {
  const stories = new Map<Placement, ReturnType<typeof changedPassword>>();
  const ended = () => Promise.allSettled(stories.values());
  const start = () => {
    for (const where of PLACEMENTS) stories.set(where, changedPassword(lab(), ours(where)));
    void ended();
  };
  const judge = () =>
    test.concurrent.each(PLACEMENTS)(
      'a changed password turns the DataService red and then its Workload, keeps the endpoint, and recovers (%s)',
      async (where) => {
        expect(record(await stories.get(where), `password ${where}`)).toEqual({
          version: expect.stringContaining('PostgreSQL'),
          login: expect.stringContaining('password authentication failed'),
          dataService: { redAfter: inTime, says: expect.stringContaining('cannot log in with the password') },
          workload: { redAfter: inTime, says: expect.stringMatching(/DataService db is not ready: .*cannot log in/) },
          endpoints: 1,
        });
      },
    );
  return { start, judge, ended };
}
