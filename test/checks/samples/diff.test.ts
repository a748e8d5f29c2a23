import { diff } from '../../../lib/checks/diff';
import { store } from '../diff/platform';
import { cluster, count, flag, listOf, oneOf, platform, resource, settings, text } from './platform';

const gates = ({ changes, notChecked }) =>
  [...changes.filter(({ impact }) => impact !== 'safe'), ...notChecked.filter(({ blocking }) => blocking)].map(
    ({ id }) => id,
  );
const under = (condition, key) => `{{- if ${condition} }}${resource(key)}{{- end }}`;
const rule = (rule) => ({ 'x-kubernetes-validations': [{ rule }] });
const abc = oneOf('a', 'b', 'c');

test.each<[string, object, string, object?]>([
  ['a flag that is off by default', { ha: { ...flag, default: false } }, '$spec.ha'],
  [
    'four enums at once',
    { a: abc, b: abc, c: abc, d: abc },
    'and (eq $spec.a "c") (eq $spec.b "b") (eq $spec.c "c") (eq $spec.d "b")',
  ],
  ['a text', { tier: text }, 'eq (lower (default "" $spec.tier)) "gold"'],
  ['a prefix', { host: text }, 'hasPrefix "internal-" (default "" $spec.host)'],
  ['a pattern', { zone: text }, 'regexMatch "^eu-[a-z]+-[0-9]$" (default "" $spec.zone)'],
  ['a computed number', { size: { ...count, default: 1 } }, 'eq (add (mul $spec.size 2) 1) 85'],
  ['a length', { zones: { ...listOf(text), default: [] } }, 'gt (len $spec.zones) 4'],
  ['an item', { zones: { ...listOf(text), default: [] } }, 'has "eu" $spec.zones'],
  ['two items', { zones: { ...listOf(abc), default: [] } }, 'and (has "b" $spec.zones) (has "c" $spec.zones)'],
  [
    'an item at a position',
    { zones: { ...listOf(abc), default: [] } },
    'and (gt (len $spec.zones) 2) (eq (index $spec.zones 2) "b") (ne (last $spec.zones) "a")',
  ],
  ['a label', {}, 'eq (index $xr.metadata.labels "team") "data"'],
  ['a long name', {}, 'gt (len $xr.metadata.name) 50'],
  [
    'a field that a rule ties to another',
    { ha: { ...flag, default: false }, size: { ...count, default: 1 } },
    '$spec.ha',
    rule('!self.ha || self.size >= 3'),
  ],
  ['a looked-up value', {}, 'and (eq $settings.tier "gold") (ne $settings.tier "iron") (eq $settings.size "pending")'],
])('a key that is renamed under %s is a deletion', async (_, properties, condition, schema = {}) => {
  const side = (key) =>
    platform(properties, (condition.includes('$settings') ? settings : '') + under(condition, key), schema);
  expect(gates(await diff(side('old'), side('new')))).toEqual(['deleted:Store/sample@store:old']);
});

test.each<[string, object, string, string]>([
  ['a bound', { size: { ...count, default: 1 } }, under('ge $spec.size 10', 'big'), under('gt $spec.size 10', 'big')],
  ['an operator', { a: flag, b: flag }, under('or $spec.a $spec.b', 'any'), under('and $spec.a $spec.b', 'any')],
  [
    'the case of a key',
    { users: listOf(text) },
    `{{- range $spec.users }}${resource('u-{{ . }}')}{{- end }}`,
    `{{- range $spec.users }}${resource('u-{{ lower . }}')}{{- end }}`,
  ],
  [
    'a key for the third item',
    { peers: listOf(abc) },
    `{{- range $i, $peer := $spec.peers }}${under('and (eq $i 2) (eq $peer "b")', 'old')}{{- end }}`,
    `{{- range $i, $peer := $spec.peers }}${under('and (eq $i 2) (eq $peer "b")', 'new')}{{- end }}`,
  ],
  [
    'the length of a key',
    { id: { ...text, default: 'a' } },
    resource('k{{ trunc 30 $spec.id }}'),
    resource('k{{ trunc 20 $spec.id }}'),
  ],
  [
    'an entry of a table',
    { size: { ...abc, default: 'a' } },
    resource('{{ index (dict "a" "s" "b" "m" "c" "l") $spec.size }}'),
    resource('{{ index (dict "a" "s" "b" "m" "c" "xl") $spec.size }}'),
  ],
])('a change to %s is a deletion for some XR', async (_, properties, before, after) => {
  const result = await diff([...platform(properties, before), store()], [...platform(properties, after), store()]);
  expect(gates(result)).toEqual([expect.stringMatching(/^deleted:Store\/sample@store:/)]);
});

test('a resource that would go whenever another is not ready blocks', async () => {
  const ready = 'eq (getResourceCondition "Ready" (index (default dict .observed.resources) "cluster")).Status "True"';
  const side = (condition) => platform({}, cluster + under(condition, 'app'));
  const result = await diff(side(`or (${ready}) (getComposedResource . "app")`), side(ready));
  expect(gates(result)).toEqual(['dropped:Store/sample@store:app']);
});

test('a look-up that gets another name changes nothing that is made from it', async () => {
  const side = (name) =>
    platform(
      {},
      settings.replace(/settings(?=: \{|" \}\})/g, name) +
        `{{- with $settings.tier }}${resource('k-{{ . }}')}{{ end }}`,
    );
  expect(side('config')).not.toEqual(side('settings'));
  expect(gates(await diff(side('settings'), side('config')))).toEqual([]);
});

describe('a branch that no sample reaches', () => {
  const side = (key, other = 'a') =>
    platform(
      { id: { ...text, default: 'a' } },
      resource('main', `data: { other: ${other} }`) + under('hasPrefix "abcdef" (sha256sum $spec.id)', key),
    );

  test('blocks with its line when it changes', async () => {
    const { ok, notChecked, branches } = await diff(side('old'), side('new'));
    expect([ok, branches?.reached, branches?.total]).toEqual([false, 1, 2]);
    expect(notChecked).toMatchObject([
      { id: 'not-checked:store', message: expect.stringContaining('hasPrefix "abcdef"') },
    ]);
  });

  test('does not block a change elsewhere', async () => {
    expect((await diff(side('old'), side('old', 'b'))).ok).toBe(true);
  });
});

test('a branch that no valid XR takes is not counted', async () => {
  const side = (key) => platform({ size: { ...abc, default: 'a' } }, under('eq $spec.size "z"', key));
  expect(await diff(side('old'), side('new'))).toMatchObject({ ok: true, branches: { reached: 1, total: 1 } });
});

test('the branch of a new optional field is run as a new XR', async () => {
  const added = (body) =>
    platform({ ha: flag }, `${resource('main')}{{- if $spec.ha }}${resource('extra', body)}{{- end }}`);
  const before = platform({}, resource('main'));
  expect(await diff(before, added('data: {}'))).toMatchObject({ ok: true, branches: { reached: 2, total: 2 } });
  expect(gates(await diff(before, added('data: {{ len 1 }}')))).toContain('fails:Store/sample@store');
});

test("a given XR's id acknowledges the same change to a sample", async () => {
  const side = (key) => [
    ...platform({ users: listOf(text) }, `{{- range $spec.users }}${resource(`${key}-{{ . }}`)}{{- end }}`),
    store({ users: ['ann'] }),
  ];
  expect(gates(await diff(side('old'), side('new')))).toEqual(['deleted:Store/shop/orders:old-ann']);
});

test('a list that is observed is tried empty', async () => {
  const loop = '{{- if ne $cluster.atProvider.zones nil }}{{ range $cluster.atProvider.zones }}# a\n{{ end }}{{ end }}';
  expect(await diff(platform({}, cluster), platform({}, cluster + loop))).toMatchObject({
    ok: true,
    branches: { unreached: [] },
  });
});

test('a number is never printed as no text', async () => {
  const body = `{{- if ne $spec.size nil }}{{ $text := print $spec.size }}${under('$text', 'sized')}{{ end }}`;
  const side = (more) => platform({ size: count }, resource('main') + more);
  expect(await diff(side(''), side(body))).toMatchObject({ ok: true, branches: { unreached: [] } });
});

test('a value that a nested call of set only reads is not touched by a change to its map', async () => {
  const side = (kept) =>
    platform(
      { id: { ...text, default: 'a' } },
      `{{- $map := dict "kept" ${kept} }}{{ $id := $spec.id }}{{ $_ := set (set $map "id" $id) "more" 1 }}` +
        resource('main', 'data: { kept: "{{ $map.kept }}" }') +
        under('hasPrefix "abcdef" (sha256sum $id)', 'rare'),
    );
  expect(gates(await diff(side(1), side(2)))).toEqual([]);
});
