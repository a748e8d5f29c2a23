import { generateSecret, k8s } from 'cdk8s-crossplane';
import { diff } from '../../../lib/checks/diff';
import { printDiff } from '../../../lib/checks/diff/print';
import { platform as typedPlatform } from '../../composition/platform';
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

describe('a value that an XR keeps from its creation', () => {
  const keeping = (made) =>
    `{{ dig \`resources\` \`login\` \`resource\` \`data\` \`key\` (${made} | b64enc) .observed }}`;
  const side = (made, more = {}) => platform({ ...more, login: secret({ key: keeping(made) }, 'data') });

  test.each([
    ['a longer secret', 'randAlphaNum 48', 'a generated secret of 48 characters instead of 32'],
    ['a secret with a prefix', 'print `key-` (randAlphaNum 32)', 'other values'],
    ['a fixed value', '`hunter2`', 'other values'],
  ])('is reported for new XRs when it becomes %s', async (_, made, words) => {
    const result = await diff(side('randAlphaNum 32'), side(made));
    expect(result.ok).toBe(true);
    expect(result.rewritten).toBeUndefined();
    expect(result.changes).toMatchObject([
      {
        type: 'not-updated',
        impact: 'new-objects-only',
        message: `It keeps the values that it has. Created today, it would get ${words}.`,
        fields: [{ path: 'data.key', before: '<secret>', after: '<secret>' }],
      },
    ]);
  });

  test('is no change when only the random characters differ', async () => {
    const result = await diff(side('randAlphaNum 32'), side('randAlphaNum 32', { first: '{{ $_ := randAlpha 9 }}\n' }));
    expect(result).toMatchObject({ changes: [], rewritten: ['Composition store'] });
  });

  test('is reported for the length of generateSecret', async () => {
    const typed = (length) =>
      typedPlatform({}, (c) => c.resource('login', k8s.Secret, { stringData: { key: generateSecret({ length }) } }))
        .app;
    expect(await diff(typed(32), typed(48))).toMatchObject({
      ok: true,
      changes: [{ impact: 'new-objects-only', message: expect.stringContaining('48 characters instead of 32') }],
    });
  });
});

describe('a secret that is an ordinary word', () => {
  const login = secret({ a: 'password', b: 'postgres', c: 'secret', d: 'hunter2-x' });
  const api = (more = {}, field = {}) =>
    xrd({ properties: { password: { type: 'string', ...field }, passwordLength: { type: 'integer' } }, ...more });
  const shown = async (before, after) => printDiff.text(await diff([login, ...before], [login, ...after]));
  const ruled = (rule) => api({ 'x-kubernetes-validations': [{ rule }] });

  test('leaves a rule as it is written, except for a secret that is no word', async () => {
    const rule = "self.passwordLength > 8 || self.password != 'postgres'";
    expect(await shown([api()], [ruled(rule)])).toContain(rule);
    expect(await shown([api()], [ruled("self.password != 'hunter2-x'")])).toContain("self.password != '<secret>'");
  });

  test("leaves a field's bounds and allowed values as they are written", async () => {
    const text = await shown([api({}, { minLength: 4 })], [api({}, { minLength: 8, enum: ['postgres'] })]);
    expect(text).toContain('spec.password: 4 -> 8');
    expect(text).toContain('["postgres"]');
  });

  test.each([
    ['spec.password and passwordLength', 'spec.password and passwordLength'],
    ['login --with password', 'login --with <secret>'],
    ['mysql -ppassword', 'mysql -p<secret>'],
    ['user.postgres', 'user.<secret>'],
    ['password=password', 'password=<secret>'],
  ])('in other text, "%s" is shown as "%s"', async (text, expected) => {
    const side = (note) => [api(), configMap('a', { note })];
    expect(await shown(side('none'), side(text))).toContain(`"none" -> "${expected}"`);
  });
});
