import { join } from 'node:path';
import { check, diff } from '../../lib/checks';
import { parseYaml } from '../../lib/manifests/yaml';
import { Simulator } from '../../lib/testing';
import { runCommand } from '../cli/run-command';
import { scratchFolder } from '../manifests/scratch-folder';
import { AppClaim, claim, claimPlatform } from './claim-platform';
import { ConfigMap, Secret } from './platform';

async function settled(written = claim(), ...more) {
  const sim = new Simulator([claimPlatform, more]);
  const xr = sim.applyXr(written);
  await sim.settle();
  return { sim, xr, held: sim.get(AppClaim, 'orders', 'shop'), secret: sim.get(Secret, 'login', 'shop') };
}

describe('in the simulator', () => {
  test('a claim gets an XR, its status, the conditions meant for it and its Secret', async () => {
    const { xr, held, secret } = await settled(claim({}, { labels: { team: 'a', 'app.kubernetes.io/name': 'b' } }));
    expect(xr.name).toMatch(/^orders-\w{5}$/);
    expect(xr.field('spec.claimRef')).toEqual({ ...AppClaim, name: 'orders', namespace: 'shop' });
    expect(xr.field('metadata.labels')).toEqual({
      team: 'a',
      'crossplane.io/claim-name': 'orders',
      'crossplane.io/claim-namespace': 'shop',
      'crossplane.io/composite': xr.name,
    });
    expect(xr.resource('note').field('data')).toEqual({ owner: 'shop', size: 'small' });
    expect(held.field('spec')).toMatchObject({ resourceRef: { name: xr.name }, compositionRef: { name: 'app' } });
    expect(held.status.url).toBe('here');
    expect(held.status.conditions?.map(({ type, status }) => `${type}=${status}`).sort()).toEqual([
      'Ready=True',
      'Shared=True',
      'Synced=True',
    ]);
    expect(secret.field('data')).toEqual({ user: 'YQ==' });
  });

  test('it has no Secret until its XR is ready, and an edit reaches the XR', async () => {
    const { sim, held, secret } = await settled(claim({ size: 'stuck' }));
    expect([held.condition('Ready')?.reason, secret.exists]).toEqual(['Waiting', false]);
    held.patch({ spec: { size: 'large' } });
    await sim.settle();
    expect([held.condition('Ready')?.reason, secret.exists]).toEqual(['Available', true]);
  });

  test.each([
    ['Background', false],
    ['Foreground', true],
  ])('deleted in the %s, it takes all with it', async (compositeDeletePolicy, waits) => {
    const { sim, xr, held, secret } = await settled(claim({ compositeDeletePolicy }));
    held.delete();
    await sim.step();
    expect(held.exists).toBe(waits);
    await sim.settle();
    expect([held.exists, xr.exists, secret.exists, sim.list(ConfigMap)]).toEqual([false, false, false, []]);
  });

  test("it takes neither another claim's XR nor somebody's Secret", async () => {
    const { sim, held } = await settled(claim(), { ...Secret, metadata: { name: 'login', namespace: 'shop' } });
    expect(held.condition('Synced')?.message).toContain('refusing to modify uncontrolled secret');
    const rival = claim({ resourceRef: held.field('spec.resourceRef') }, { name: 'rival' });
    expect(() => sim.applyXr(rival)).toThrow('bound to claim "orders"');
  });
});

describe('check', () => {
  const faults = async (written) =>
    (await check([claimPlatform, written])).findings.filter(({ id }) => id === 'xr-refused');

  test('admits a claim by the schema of claims', async () => {
    expect(await faults(claim({ compositeDeletePolicy: 'Foreground' }))).toEqual([]);
    expect(await faults(claim({ szie: 'a', writeConnectionSecretToRef: { name: 'a', namespace: 'b' } }))).toMatchObject(
      [
        {
          message: expect.stringMatching(/spec.szie.*spec.writeConnectionSecretToRef.namespace|namespace.*szie/),
          origin: { resource: expect.stringContaining('AppClaim') },
        },
      ],
    );
  });

  test('binds a sample to a claim, and reports a fault in a claim once', async () => {
    const neverStuck = JSON.stringify(claimPlatform).replace('False', 'True');
    const strict = JSON.parse(neverStuck.replace(/dig .*?\$spec/, '$$spec.claimRef.namespace'));
    const { findings } = await check([strict, claim({ szie: 'a' })]);
    expect(findings.filter(({ level }) => level !== 'unchecked').map(({ id }) => id)).toEqual(['xr-refused']);
  });

  test('finds a claim that can never get a composition', async () => {
    const { findings } = await check([claimPlatform, claim({ compositionRef: { name: 'gone' } })]);
    expect(findings.map(({ id }) => id)).toContain('reference-unresolved');
  });
});

describe('diff', () => {
  const gates = async (old, now) =>
    (await diff([claimPlatform, old], [claimPlatform, now])).changes
      .filter(({ impact }) => impact !== 'safe')
      .map(({ id }) => id);

  test.each([
    ['a harmless edit', claim({ size: 'large' }), []],
    ['an edit that drops a resource', claim({ size: 'none' }), ['deleted:AppClaim/shop/orders:note']],
    ['another Secret', claim({ writeConnectionSecretToRef: { name: 'b' } }), ['output-removed:AppClaim/shop/orders']],
  ])('%s', async (_, now, ids) => {
    expect(await gates(claim(), now)).toEqual(ids);
  });

  test('a claim in another namespace is another claim', async () => {
    expect(await gates(claim(), claim({}, { namespace: 'other' }))).toContain('deleted:AppClaim/shop/orders');
  });

  test('an export from a cluster is the claim that was written', async () => {
    const { xr, held } = await settled();
    expect(await gates([held.manifest, xr.manifest, xr.resource('note').manifest], claim())).toEqual([]);
  });
});

test('render prints the XR, what it composes, the claim and its Secret, and reads that as observed state', async () => {
  const folder = scratchFolder({ 'api.json': JSON.stringify(claimPlatform), 'claim.json': JSON.stringify(claim()) });
  const render = (...flags) => runCommand('render', join(folder, 'claim.json'), folder, ...flags);
  const first = await render();
  const documents: any[] = parseYaml(first.stdout);
  expect([first.stderr, ...documents.map(({ kind }) => kind)]).toEqual(['', 'App', 'ConfigMap', 'AppClaim', 'Secret']);
  expect(documents[0].spec.claimRef.name).toBe('orders');
  expect(documents[1].metadata.labels['crossplane.io/claim-namespace']).toBe('shop');
  const again = await render('-o', scratchFolder({ 'expected.yaml': first.stdout }));
  expect([again.stderr, parseYaml(again.stdout)]).toEqual(['', documents]);
});
