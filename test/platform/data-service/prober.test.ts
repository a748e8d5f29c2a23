import { matchers } from 'cdk8s-crossplane/testing';
import { cellNamed, healthy, platformOf } from './cells';

expect.extend(matchers);

const platform = platformOf(cellNamed('in-cluster postgres'));

/** What Kubernetes reports of a Deployment whose one pod is not ready. */
const unready = (reason: string) => ({
  ...{ observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: null, availableReplicas: null },
  conditions: [
    { type: 'Available', status: 'False', reason: 'MinimumReplicasUnavailable' },
    { type: 'Progressing', status: reason === 'ProgressDeadlineExceeded' ? 'False' : 'True', reason },
  ],
});

describe.each([
  ['local', ''],
  ['remote', 'remote-'],
])('%s', (placement, prefix) => {
  const verdictOf = (xr) => `${xr.condition('LoginWorks').status} ${xr.condition('LoginWorks').reason}`;

  test('the login is blamed only once the prober has had its chance', async () => {
    const { sim, xr } = platform.start({}, { placement });
    const settleWith = async (reason: string) => {
      xr.resource(`${prefix}prober`).remote.setStatus(unready(reason));
      await sim.settle();
      return verdictOf(xr);
    };
    await sim.settle();
    expect(verdictOf(xr)).toBe('False ServerNotReady');

    xr.resource(`${prefix}server`).become('healthy');
    const seen = new Set();
    for (let pass = 0; pass < 4; pass++) {
      await sim.step();
      seen.add(verdictOf(xr));
      expect(xr.waitingFor.join()).not.toContain('cannot log in');
    }
    expect([...seen].slice(-2)).toEqual(['Unknown Waiting', 'False ProberNotReady']);

    expect(await settleWith('ReplicaSetUpdated')).toBe('False ProberNotReady');
    expect(xr).toBeWaitingFor('it has not logged in yet');
    expect(await settleWith('ProgressDeadlineExceeded')).toBe('False LoginFailed');
    expect(xr).toBeWaitingFor('cannot log in with the password');

    xr.resource(`${prefix}prober`).become('healthy');
    await sim.settle({ healthy });
    expect(verdictOf(xr)).toBe('True LoggedIn');

    // A pod that turns unready after its rollout leaves that rollout's reason in place.
    expect(await settleWith('NewReplicaSetAvailable')).toBe('False LoginFailed');
    expect(xr).toBeWaitingFor('so the server is down or has another password');
  });

  test('nor is it blamed while the old prober logs in and a new one starts', async () => {
    const { sim, xr } = await platform.settled({}, { placement });
    xr.resource(`${prefix}prober`).become('stuckRollout');
    await sim.settle();
    expect(verdictOf(xr)).toBe('False ProberNotReady');
  });
});
