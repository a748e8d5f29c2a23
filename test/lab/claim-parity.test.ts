// A claim's life on real Crossplane and on the simulator, which must agree at each stage.
import { Simulator } from '../../lib/testing';
import { eventually, hasCondition, type Resource } from '../cluster/servers';
import { AppClaim, claim, claimPlatform } from '../testing/claim-platform';
import { Secret } from '../testing/platform';
import { usualPackages, usualTargetAccess } from './controls/platform';
import { type Lab, startLab } from './rig';

let lab: Lab;
beforeAll(async () => {
  const functions = usualPackages.filter(({ kind }) => kind === 'Function');
  const platform = [...functions, ...claimPlatform] as Resource[];
  lab = await startLab({ platform, targetAccess: usualTargetAccess, coreArgs: ['--circuit-breaker-burst=1000'] });
  const { client } = lab.controlPlane;
  await client.waitFor(claimPlatform[0], hasCondition('Offered'));
  await eventually('claims to be served', () => client.list(AppClaim));
});
afterAll(() => lab?.stop());

/** Without times, uids, the hash in a revision's name, and the names of what is composed. */
function comparable(resource: any) {
  if (!resource) return undefined;
  const { kind, type, data, metadata, spec = {}, status = {} } = resource;
  const { compositionRevisionRef, resourceRefs, ...rest } = spec;
  const conditions = (status.conditions ?? []).map(({ type, status, reason, message }: any) => [
    type,
    { status, reason, message },
  ]);
  return {
    kind,
    type,
    data,
    spec: rest,
    hasRevision: compositionRevisionRef !== undefined,
    labels: metadata.labels,
    annotations: metadata.annotations,
    finalizers: metadata.finalizers,
    owners: metadata.ownerReferences?.map(({ name }: any) => name),
    url: status.url,
    claimConditionTypes: status.claimConditionTypes,
    conditions: Object.fromEntries(conditions),
  };
}

test('a claim waits, gets ready with its Secret, and is deleted', async () => {
  const { client } = lab.controlPlane;
  const sim = new Simulator(claimPlatform);
  const marks = { team: 'shop', 'app.kubernetes.io/name': 'orders' };
  const written = (size: string) => claim({ size }, { namespace: 'default', labels: marks, annotations: marks });

  const bound = await client.waitFor(await client.apply(written('stuck')), ({ spec }) => !!spec.resourceRef);
  const { name, ...type } = bound.spec.resourceRef;
  const live = await eventually('the XR', () => client.find({ ...type, metadata: { name } }));
  expect(name).toMatch(/^orders-\w{5}$/);
  // The name and the uid are random, so the simulator is given them.
  sim.apply({ ...type, metadata: { name, uid: live.metadata.uid }, spec: {} });
  const simulate = (size: string) => {
    const { spec, ...rest } = written(size);
    return sim.applyXr({ ...rest, spec: { ...spec, resourceRef: bound.spec.resourceRef } });
  };
  const xr = simulate('stuck');
  await sim.settle();
  const held = sim.get(AppClaim, 'orders');
  const all = [held, xr, xr.resource('note'), sim.get(Secret, live.metadata.uid as string), sim.get(Secret, 'login')];

  const agree = async (existing: number) => {
    await sim.settle();
    const expected = all.map((one) => comparable(one.exists ? one.manifest : undefined));
    expect(expected.filter(Boolean)).toHaveLength(existing);
    const matches = async () => {
      const found = all.map(({ _reference: { apiVersion, kind, ...metadata } }) =>
        client.find({ apiVersion, kind, metadata }),
      );
      expect((await Promise.all(found)).map(comparable)).toEqual(expected);
      return true;
    };
    // A last look, outside the wait, shows the difference.
    await eventually('Crossplane to reach the same state', matches, { interval: 1000 }).catch(matches);
  };
  await agree(4);

  await client.apply(written('large'));
  simulate('large');
  await agree(5);

  await client.delete(bound);
  held.delete();
  await agree(0);
});
