import { audit } from '../../../lib/checks/audit';
import { check } from '../../../lib/checks/check';
import { diff } from '../../../lib/checks/diff';
import { composition, deployment, store, xrd } from '../diff/platform';
import { cluster, flag, listOf, platform, resource, settings, text } from './platform';

const ABOUT_THE_INSTALL = ['function-not-installed', 'kind-not-granted', 'reference-unresolved'];

async function findings(input) {
  const { findings: all } = await check(input);
  return all
    .filter(({ id }) => !ABOUT_THE_INSTALL.includes(id))
    .map(({ level, id, message }) => `${level} ${id}: ${message}`);
}

describe('a stand-in has the shape that is read', () => {
  test.each([
    ['a URL in nested lists', '(index (first .identity).oidc 0).issuer | urlParse | dig "scheme" ""', 'https'],
    ['a number', 'add .nodes 1', '2'],
    ['a list', 'len (slice .subnetIds 0 1)', '1'],
    ['a map', 'len (keys .tags)', '1'],
    ['a part of a text', 'index (splitList ":" .endpoint) 1', '1'],
    ['JSON', 'kindOf (fromJson .policy).version', 'string'],
  ])('%s', async (_, read, value) => {
    const asserted = `{{- if ne (toString (${read})) "${value}" }}{{ fail "wrong shape" }}{{ end }}`;
    const input = [...platform({}, `${cluster}{{- with $cluster.atProvider }}${asserted}{{ end }}`), store()];
    expect(await findings(input)).toEqual([]);
  });

  test('for a look-up', async () => {
    const template = `${settings}{{- with $settings }}${resource('a', 'data: { n: "{{ atoi .count | div 1 }}" }')}{{ end }}`;
    expect(await findings(platform({}, template))).toEqual([]);
  });
});

describe('check', () => {
  test('finds a fault under a flag that no given XR sets', async () => {
    const template = `{{- if $spec.ha }}${resource('a', 'data: {{ len 1 }}')}{{ end }}`;
    expect(await findings([...platform({ ha: { ...flag, default: false } }, template), store()])).toEqual([
      expect.stringMatching(/render-fails: .*len of type int/),
    ]);
  });

  test('finds items that get one key', async () => {
    const template = `{{- range $spec.users }}${resource('u-{{ lower . }}', 'data: { user: "{{ . }}" }')}{{ end }}`;
    expect(await findings(platform({ users: listOf(text) }, template))).toEqual([
      expect.stringMatching(/^warning duplicate-key/),
    ]);
  });

  test('takes names that repeat in a sample for no positions', async () => {
    const named = (more = {}) => listOf({ type: 'object', required: ['name'], properties: { name: text, ...more } });
    const member = resource('member-{{ .name }}', 'data: { group: {{ $group.name }} }');
    const template = `{{- range $group := $spec.groups }}{{ range .members }}${member}{{ end }}{{ end }}`;
    expect(await findings(platform({ groups: named({ members: named() }) }, template))).toEqual([]);
  });

  test('names the two keys of one object', async () => {
    const same = (key) => resource(key).replace('metadata:', 'metadata:\n  name: one');
    expect(await findings(platform({}, same('a') + same('b')))).toEqual([
      expect.stringMatching(/^error never-settles: The keys "a" and "b" both compose the ConfigMap one/),
    ]);
  });

  test('lets an XR mark itself ready', async () => {
    const ready = '{{ eq (default "" $cluster.phase) "Serving" | ternary "True" "False" }}';
    const cache = resource('cluster', 'spec: {}', 'apiVersion: caches.example.net/v1\nkind: Cache').replace(
      /.*\/ready.*\n/,
      '',
    );
    const own = `---\napiVersion: example.org/v1\nkind: Store\nmetadata: { annotations: { gotemplating.fn.crossplane.io/ready: "${ready}" } }\n`;
    expect(await findings(platform({}, cache + own))).toEqual([]);
  });
});

test('a template in a folder is not checked, by any command', async () => {
  const side = (dirPath) => {
    const one: any = composition({});
    one.spec.pipeline[0].input = {
      apiVersion: 'gotmpl.example.org/v1',
      kind: 'GoTemplate',
      source: 'FileSystem',
      fileSystem: { dirPath },
    };
    return [xrd(), one];
  };
  expect(await findings(side('/a'))).toContainEqual(
    expect.stringMatching(/^unchecked not-rendered: .*cannot read templates from \/a/),
  );
  expect(await diff(side('/a'), side('/b'))).toMatchObject({ ok: false, notChecked: [{ blocking: true }] });
  expect(await audit(side('/a'))).toMatchObject({ ok: true, verdict: 'nothing-audited' });
  expect((await audit(side('/a'), { failOn: 'unchecked' })).ok).toBe(false);
});

test('audit tells many resources apart', async () => {
  const keys = Array.from({ length: 14 }, (_, n) => `web${n}`);
  const web = (key) => ({
    ...deployment(key),
    metadata: { name: key, annotations: key === 'web7' ? { 'gotemplating.fn.crossplane.io/ready': 'True' } : {} },
  });
  const { apis, verdict } = await audit([xrd(), composition(Object.fromEntries(keys.map((key) => [key, web(key)])))]);
  const applied = apis[0].compositions[0].resources.filter(({ green }) => green.verdict === 'applied');
  expect([verdict, applied.map(({ key }) => key)]).toEqual(['gaps', ['web7']]);
});

describe('limits', () => {
  test('an XR that composes itself', async () => {
    const child = (key) => resource(key, 'spec: {}', 'apiVersion: example.org/v1\nkind: Store');
    expect(await findings(platform({}, ['a', 'b', 'c'].map(child).join('')))).toEqual([
      expect.stringMatching(/^error never-settles: .*nested in 3 XRs of its own kind/),
    ]);
  });

  test.each([
    { ...text, minLength: 1e9 },
    { ...listOf({ ...listOf(text), minItems: 1000 }), minItems: 1000 },
  ])('a field too large to sample', async (big) => {
    expect(await findings(platform({ big }, resource('a'), { required: ['big'] }))).toEqual([
      expect.stringMatching(/^warning not-rendered: .*No sample can be made of spec.big/),
    ]);
    expect(await findings(platform({ big }, resource('a')))).toEqual([]);
  });
});
