// The controls: compositions written the usual way must show green over each fault. A story that they pass proves nothing.
import { crdOfXrd, eventually, hasCondition, kinds, ref } from '../cluster/servers';
import { local } from './controls/compositions';
import { composition, usual, usualApis, usualPackages, usualTargetAccess } from './controls/platform';
import { unguarded, unguardedApis } from './platform/reference';
import {
  BAD_IMAGE,
  badImage,
  changedPassword,
  drift,
  edits,
  type Lab,
  OBJECT,
  Scene,
  startLab,
  stoppedTarget,
} from './rig';

let lab: Lab;
beforeAll(async () => {
  lab = await startLab({
    platform: [...usualPackages, ...usualApis, ...unguardedApis()],
    targetAccess: usualTargetAccess,
    coreArgs: ['--circuit-breaker-burst=1000'],
  });
});
afterAll(() => lab?.stop());

const stayedGreen = { redAfter: undefined };

describe('written the usual way', () => {
  test.concurrent.each(['deleted', 'edited'] as const)(
    'a Deployment %s on the target stays so, under green',
    async (how) => {
      expect(await drift(lab, usual.remoteAskingAvailable, how)).toMatchObject({
        ...stayedGreen,
        restoredAfter: undefined,
      });
    },
  );

  test.concurrent.each(['local', 'remote'] as const)(
    'a changed password locks the app out, under green (%s)',
    async (where) => {
      expect(await changedPassword(lab, usual[where])).toMatchObject({
        version: expect.stringContaining('PostgreSQL'),
        login: expect.stringContaining('password authentication failed'),
        dataService: stayedGreen,
        workload: stayedGreen,
        endpoints: 1,
      });
    },
  );

  test.concurrent.each([
    ['local', 1],
    ['local', 3],
    ['remote', 1],
    ['remoteAskingAvailable', 1],
    ['remoteAskingAvailable', 3],
  ] as const)('a bad image after a good one is green (%s, %i replicas)', async (where, replicas) => {
    expect(await badImage(lab, usual[where], { replicas })).toMatchObject({ ...stayedGreen, endsGreen: true });
  });

  test.concurrent.each(['local', 'remoteAskingAvailable'] as const)(
    'every bad edit is Ready at its generation (%s)',
    async (where) => {
      expect(await edits(lab, usual[where], { times: 3 })).toMatchObject({ falseGreens: 3 });
    },
  );

  test.concurrent('an image that never worked is red, so the stories can see red', async () => {
    const scene = new Scene(lab, usual.local, 'never');
    const xr = await scene.apply('Workload', 'api', { image: BAD_IMAGE, port: 80, replicas: 1 });
    await scene.pullFails();
    await lab.controlPlane.client.waitFor(xr, hasCondition('Ready', 'False'));
    expect(await scene.reaction(xr, 5000)).toEqual({
      redAfter: expect.any(Number),
      says: expect.stringContaining('deployment'),
    });
  });
});

test('without its rule on the status, even our Workload is Ready for an edit that lands during a pass', async () => {
  expect((await edits(lab, unguarded('local'), { times: 10, midPass: true })).falseGreens).toBeGreaterThan(0);
});

describe('the rig', () => {
  test.concurrent('gives the target no CRDs', async () => {
    expect(await lab.target.client.list(kinds.CustomResourceDefinition)).toEqual([]);
  });

  test.concurrent('derives the same CRD from an XRD as Crossplane does', async () => {
    const { client } = lab.controlPlane;
    const prose = (key: string, value: unknown) => (key === 'description' ? undefined : value);
    for (const xrd of usualApis.filter(({ kind }) => kind === 'CompositeResourceDefinition')) {
      const derived = crdOfXrd(xrd);
      const [ours, real] = [await client.dryRun(derived), await client.get(derived)];
      expect(JSON.parse(JSON.stringify(ours.spec, prose))).toEqual(JSON.parse(JSON.stringify(real.spec, prose)));
    }
  });

  test.concurrent('gives core no right that nobody granted', async () => {
    const manifest = '\napiVersion: policy/v1\nkind: PodDisruptionBudget\nspec: {minAvailable: 1}';
    await lab.install([composition('Workload', 'ungranted', local([{ key: 'budget', manifest }]))]);
    const compositions = { ...usual.local.compositions, Workload: 'ungranted' };
    const xr = await new Scene(lab, { ...usual.local, compositions }, 'ungranted').apply('Workload', 'api', {});
    // Only an event says so: the next pass hangs on a watch that core may not open, and writes no condition.
    const refusal = async () => (await lab.controlPlane.client.warnings(xr)).find((text) => text.includes('forbidden'));
    expect(await eventually('a refusal', refusal)).toMatch(
      /crossplane-system:crossplane.* cannot patch .*poddisruption/,
    );
  });

  const object = (name: string, manifest: object) => ({
    ...ref(OBJECT, name),
    spec: { providerConfigRef: { kind: 'ClusterProviderConfig', name: 'usual-target' }, forProvider: { manifest } },
  });

  test.concurrent("gives the provider only the target account's rights", async () => {
    const { client } = lab.controlPlane;
    const denied = await client.apply(object('denied', ref(kinds.ServiceAccount, 'denied', 'default')));
    const { status } = await client.waitFor(denied, hasCondition('Synced', 'False'));
    expect(JSON.stringify(status)).toMatch(/system:serviceaccount:default:usual.* cannot get/);
  });

  test.concurrent("takes the provider's flags from its DeploymentRuntimeConfig", async () => {
    const { client } = lab.controlPlane;
    const secret = await client.apply(
      object('secret', { ...ref(kinds.Secret, 'a', 'default'), data: { a: btoa('b') } }),
    );
    const { status } = await client.waitFor(secret, (live) => live.status?.atProvider?.manifest?.data);
    expect(Object.keys(status.atProvider.manifest.data)).toEqual(['redacted']);
  });

  test.concurrent('has a Usage block a deletion', async () => {
    const { client } = lab.controlPlane;
    const used = await client.apply(ref(kinds.ConfigMap, 'used'));
    const usage = await client.apply({
      ...ref({ apiVersion: 'protection.crossplane.io/v1beta1', kind: 'Usage' }, 'keep'),
      spec: { of: { ...kinds.ConfigMap, resourceRef: { name: 'used' } }, reason: 'under test' },
    });
    await client.waitFor(usage, hasCondition('Ready'));
    await expect(client.delete(used)).rejects.toThrow(/in-use .*under test/);
  });
});

// These disturb the whole lab, so they run alone.
describe('with the lab to itself', () => {
  test('a stopped target is green, even once the provider has seen it', async () => {
    const seen = await stoppedTarget(lab, usual.remoteAskingAvailable, { hurry: true, window: 10_000 });
    expect(seen).toMatchObject({ ...stayedGreen, keptAll: true });
  });

  test('the loop works after a rotation and a restart of every program, and deletion cascades', async () => {
    const names = ['crossplane-core', 'provider-kubernetes', 'function-go-templating'];
    const restartAll = async () => {
      for (const name of names) await lab.program(name).restart();
    };
    await Promise.all([lab.rotateKubeconfig(), restartAll()]);
    const scene = new Scene(lab, usual.remote, 'restarted');
    await lab.controlPlane.client.delete(await scene.workload({ replicas: 1 }));
    await eventually('the Deployment to go', async () => !(await scene.deployment()));

    const usage = lab.usage();
    expect(Object.keys(usage)).toHaveLength(9);
    for (const name of names) expect(usage[name]?.memoryMb).toBeGreaterThan(0);
    expect(await lab.coreMetrics()).toContain('controller_runtime_reconcile_total');
  });
});
