import { check, diff } from '../../lib/checks';
import { composition, configMap, gates, secret, store, xrd } from './diff/platform';

/** The name of its ConfigMap comes from a key of a Secret. */
function platform({ key = 'tenant', name = 'login' } = {}, ...more) {
  const made: any = composition({
    config: configMap(`c{{ (getCredentialData $ "api").${key} | toString | sha1sum }}`),
  });
  made.spec.pipeline[0].credentials = [{ name: 'api', source: 'Secret', secretRef: { name, namespace: 'shop' } }];
  return [xrd(), made, store(), ...more];
}

test.each([
  ['is among the inputs', [secret({ tenant: 'a' })]],
  ['is made up', []],
])("a step is rendered when its credentials' Secret %s", async (_, more) => {
  const { findings, checked } = await check(platform({}, ...more));
  expect(findings.filter(({ id }) => /not-rendered|render-fails|xr-not-working/.test(id))).toEqual([]);
  expect(checked.xrs).toBeGreaterThan(0);
});

test.each([
  ['another key of a made-up Secret', platform(), platform({ key: 'team' })],
  ['a Secret whose value changes', platform({}, secret({ tenant: 'a' })), platform({}, secret({ tenant: 'b' }))],
])('diff sees what comes of reading %s', async (_, before, after) => {
  expect((await diff(before, after)).changes.map(({ id }) => id)).toContain('renamed:Store/shop/orders:config');
});

test.each([
  ['goes', platform()],
  ['is misspelt', platform({ name: 'logn' }, secret({ tenant: 'a' }))],
])("diff blocks when a step's Secret %s", async (_, after) => {
  expect(gates(await diff(platform({}, secret({ tenant: 'a' })), after))).toContainEqual(
    expect.stringMatching(/store/i),
  );
});

test.each([
  ['login', []],
  ['logni', ['error']],
  ['vault', ['unchecked']],
])('beside the Secret login, credentials from %s give %j', async (name, levels) => {
  const { findings } = await check(platform({ name }, secret({ tenant: 'a' })));
  expect(findings.filter(({ id }) => id === 'reference-unresolved').map(({ level }) => level)).toEqual(levels);
});

test('a step with no function of a usable package is named by its functionRef', async () => {
  const spec = { package: ':' };
  const blank = { apiVersion: 'pkg.crossplane.io/v1', kind: 'Function', metadata: { name: 'mine' }, spec };
  const { findings } = await check([
    xrd(),
    composition({}, 'store', [{ step: 'a', functionRef: { name: 'mine' } }]),
    blank,
  ]);
  expect(findings).toContainEqual(expect.objectContaining({ message: expect.stringContaining('uses mine, which') }));
});
