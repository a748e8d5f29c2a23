import { diff } from '../../../lib/checks/diff';
import { printDiff } from '../../../lib/checks/diff/print';
import { composition, configMap, database, deployment, object, platform, secret, store, xrd } from './platform';

const base64 = (text) => Buffer.from(text).toString('base64');
const composed = (make) => (value) => platform({ it: make(value) });
const password = { properties: { password: { type: 'string' } } };

test.each<[string, (value: string) => any]>([
  ['a composed Secret', composed((value) => secret({ key: value }))],
  ['a Secret in an Object', composed((value) => object(secret({ key: base64(value) }, 'data')))],
  ['a hand-written Secret', (value) => [secret({ key: value })]],
  ['a hand-written Object', (value) => [object(secret({ key: value }))]],
  ['a Secret that gains its data', (value) => [secret(value.startsWith('old') ? undefined : { key: value })]],
  ['an immutable Secret', (value) => [{ ...secret({ key: value }), immutable: true }]],
  ['a copy of a Secret', (value) => [secret({ key: value }), configMap('a', { flags: `--key ${value}` })]],
  ['a Secret as text', (value) => [configMap('a', { values: JSON.stringify(secret({ key: value })) })]],
  ['a variable', composed((value) => deployment('web', { env: [{ name: 'DB_PASSWORD', value }] }))],
  ['a URL', composed((value) => configMap('a', { url: `postgres://app:${value}@db/app` }))],
  ['a settings file', composed((value) => configMap('a', { 'app.ini': `user = app\npassword = ${value}\n` }))],
  ['a field of a cloud resource', composed((value) => database({ masterPassword: value }))],
  [
    'a field of an XR',
    (value) => [
      xrd(password),
      composition({ it: configMap('a', { x: '{{ $xr.spec.password }}' }) }),
      store({ password: value }),
    ],
  ],
  ['a default', (value) => [xrd({ properties: { password: { type: 'string', default: value } } })]],
])('a change in %s is reported without its value', async (_, side) => {
  const result = await diff(side('old-hunter2'), side('new-hunter2'));
  expect(result.changes.flatMap(({ fields }) => fields)).not.toEqual([]);
  for (const print of Object.values(printDiff)) {
    expect(print(result)).toContain('secret');
    for (const value of ['hunter2', base64('old-hunter2'), base64('new-hunter2')]) {
      expect(print(result)).not.toContain(value);
    }
  }
});

const kept = '{{ dig `resources` `login` `resource` `data` `key` (randAlphaNum 32 | b64enc) .observed }}';

test('a generated secret that is read back is no change', async () => {
  const login = secret({ key: kept }, 'data');
  const { changes } = await diff(platform({ login }), platform({ extra: configMap('a'), login }));
  expect(changes.map(({ id }) => id)).toEqual(['created:Store/shop/orders:extra']);
});

test('one that is made anew in each pass is not checked, and not printed', async () => {
  const side = (key) => platform({ login: secret({ key }, 'data') });
  const result = await diff(side(kept), side('{{ randAlphaNum 32 | b64enc }}'));
  expect(result).toMatchObject({ ok: false, notChecked: [{ message: expect.stringContaining('has not settled') }] });
  expect(printDiff.json(result)).not.toMatch(/[A-Za-z0-9]{32}/);
});

test('a name that a Secret also holds stays readable', async () => {
  const side = (host) => [secret({ database: 'orders-db' }), configMap('a', { host })];
  expect((await diff(side('orders-db'), side('other'))).changes[0].fields[0].before).toBe('orders-db');
});
