// What `check` finds by comparing the fields that a composition reads with those that its XRD has.
import { check, diff } from '../../lib/checks';
import { folderOf } from './folders';
import { api, composition, configMap, doc, object, step, text, xr, xrd } from './manifests';

const found = async (id, ...manifests) =>
  (await check(folderOf({ 'api.yaml': manifests.flat() }))).findings.filter((one) => one.id === id);
const printing = (value) => doc('a', configMap({ value: `x${value}` }));
const patching = (patches, more = {}, data = {}) => {
  const input = { resources: [{ name: 'a', base: configMap(data), patches }], ...more };
  return composition('', { more: { pipeline: [step('patch-and-transform', 'pt', input)] } });
};
const copy = (fromFieldPath, more = {}) => ({ fromFieldPath, toFieldPath: 'data.value', ...more });

describe('a read of a field that the XRD lacks', () => {
  const spec = {
    image: text,
    host: text,
    parameters: object({ region: text }),
    pools: { type: 'array', items: object({ machine: text }) },
    values: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
    labels: { type: 'object', additionalProperties: text },
  };
  const messages = async (one) => (await found('xr-field-misspelt', xrd(spec), one)).map(({ message }) => message);

  test.each([
    ['{{ $xr.spec.imgae | default "" }}', 'spec.image', 'spec.imgae'],
    ['{{ dig "spec" "Image" "" $xr }}', 'spec.image', 'spec.Image'],
    ['{{ $xr.spec.Host | default "" }}', 'spec.host', 'spec.Host'],
    ['{{ $xr.sepc.host | default "" }}', 'spec.host', 'sepc.host'],
    ['{{ $xr.spec.region | default "" }}', 'spec.parameters.region', 'spec.region'],
    ['{{ dig "paramters" "region" "" $xr.spec }}', 'spec.parameters', 'spec.paramters.region'],
    ['{{ range $xr.spec.pools }}{{ .machin | default "" }}{{ end }}', 'spec.pools[*].machine', 'spec.pools[*].machin'],
  ])('is reported in the template %s', async (value, intended, read) => {
    expect(await found('xr-field-misspelt', xrd(spec), composition(printing(value)))).toMatchObject([
      {
        message: `It reads ${read}, which apps.example.org does not declare.`,
        fix: `Read ${intended}, or declare the field.`,
      },
    ]);
  });

  test.each([
    ['it falls back on the declared one', '{{ $xr.spec.imgae | default $xr.spec.image | default "" }}'],
    ['nothing is like it', '{{ $xr.spec.unheardOf | default "" }}'],
    ['only the items of a list have that name', '{{ $xr.spec.machine | default "" }}'],
    ['a short name is only near another', '{{ $xr.spec.port | default "" }}'],
    ['its object takes any field', '{{ dig "values" "image" "" $xr.spec }}{{ dig "labels" "image" "" $xr.spec }}'],
    ['it is a field of Crossplane', '{{ dig "crossplane" "compositionRef" "name" "" $xr.spec }}'],
    ['its key is computed', '{{ index $xr.spec $xr.metadata.name | default "" }}'],
  ])('is not reported where %s', async (_, value) => {
    expect(await messages(composition(printing(value)))).toEqual([]);
  });

  test('is reported though another place has it right', async () => {
    const both = ['image', 'imgae'].map((name) =>
      doc(name.toLowerCase(), configMap({ a: `x{{ $xr.spec.${name} | default "" }}` })),
    );
    expect(await messages(composition(both.join('')))).toEqual([expect.stringContaining('reads spec.imgae')]);
  });

  test('is reported in the patches that read the XR, once for all', async () => {
    const combine = { variables: [{ fromFieldPath: 'spec.region' }], strategy: 'string', string: { fmt: '%s' } };
    const combined = { type: 'CombineFromComposite', combine, toFieldPath: 'data.region' };
    expect(await messages(patching([combined, copy('spec.imgae')]))).toEqual([
      expect.stringMatching(/reads spec\.region, .* The same holds for spec\.imgae\.$/),
    ]);
    expect(await messages(patching([copy('spec.imgae', { type: 'ToCompositeFieldPath' })]))).toEqual([]);
  });

  test('is reported in a patch set only if that is used', async () => {
    const sets = { patchSets: [{ name: 'common', patches: [copy('spec.imgae')] }] };
    expect(await messages(patching([{ type: 'PatchSet', patchSetName: 'common' }], sets))).toHaveLength(1);
    expect(await messages(patching([], sets))).toEqual([]);
  });

  test('blocks the change that brings it', async () => {
    const side = (field) => [xrd(spec), patching([copy(field)]), xr({ image: 'a' })];
    const { changes } = await diff(side('spec.image'), side('spec.imgae'));
    expect(changes.filter(({ impact }) => impact === 'breaking')).toMatchObject([
      { type: 'check-failed', message: expect.stringContaining('xr-field-misspelt') },
    ]);
  });
});

describe('a default inside an optional object', () => {
  const levels = async (...manifests) =>
    (await found('nested-default-unreachable', ...manifests)).map(({ level }) => level);
  const backup = (more = {}) => object({ days: { type: 'integer', default: 7 }, ...more });

  test.each([
    ['is reported', '{{ $xr.spec.backup.days }}', ['warning']],
    ['is not reported where the composition falls back on it', '{{ dig "backup" "days" 7 $xr.spec }}', []],
    ['is reported where the fallback differs', '{{ dig "backup" "days" 30 $xr.spec }}', ['warning']],
    ['is reported where the fallback only looks alike', '{{ dig "backup" "days" 70 $xr.spec }}', ['warning']],
    [
      'is not reported where the fallback is far from the read',
      '{{ $d := 7 }}\n{{- with $xr.spec.backup }}\n{{- $d = .days }}{{ end }}{{ $d }}',
      [],
    ],
    ['is not reported where nothing reads it', '', []],
  ])('%s', async (_, value, expected) => {
    const template = doc('a', configMap({ value: 'VALUE' })).replace('VALUE', () => value);
    expect(await levels(api(template, { backup: backup() }))).toEqual(expected);
  });

  test('is not reported for a feature with a switch', async () => {
    const spec = { backup: backup({ enabled: { type: 'boolean' } }) };
    expect(await levels(api(printing('{{ $xr.spec.backup.days }}'), spec))).toEqual([]);
  });

  test('is not reported where the fallback is the same quantity, as text', async () => {
    const made = {
      apiVersion: 'other.org/v1',
      kind: 'Disk',
      spec: { days: '<<{{ dig "backup" "days" "7" $xr.spec | toJson }}>>' },
    };
    expect(await levels(api(doc('a', made), { backup: backup() }))).toEqual([]);
  });

  test('is reported in the items of a list', async () => {
    const pools = { type: 'array', items: object({ backup: backup() }) };
    const reading = (days) => printing(`{{ range $xr.spec.pools }}{{ dig "backup" "days" ${days} . }}{{ end }}`);
    expect([await levels(api(reading(70), { pools })), await levels(api(reading(7), { pools }))]).toEqual([
      ['warning'],
      [],
    ]);
  });

  test('is made up for by a base only where the patched field holds it', async () => {
    const definition = xrd({ place: object({ region: { ...text, default: 'eu-west-1' } }) });
    const holding = (data) => patching([copy('spec.place.region')], {}, data);
    expect(await levels(definition, holding({ value: 'eu-west-1' }))).toEqual([]);
    expect(await levels(definition, holding({ value: 'us-east-1', other: 'eu-west-1' }))).toEqual(['warning']);
  });

  test('is not reported where a nested XR makes up for it', async () => {
    const inner = {
      apiVersion: 'example.org/v1',
      kind: 'Db',
      spec: { days: '<<{{ dig "backup" "days" 0 $xr.spec }}>>' },
    };
    const levelsWith = (fallback) =>
      levels(
        api(doc('db', inner), { backup: backup() }),
        xrd({ days: { type: 'integer' } }, { kind: 'Db' }),
        composition(printing(`{{ $xr.spec.days | default ${fallback} }}`), { kind: 'Db', name: 'db' }),
      );
    expect([await levelsWith(7), await levelsWith(30)]).toEqual([[], ['warning']]);
  });

  test('is a note where the field that it feeds is only left out', async () => {
    const definition = xrd({ place: object({ region: { ...text, default: 'eu-west-1' } }) });
    expect(await levels(definition, patching([copy('spec.place.region')], {}, { other: 'a' }))).toEqual(['unchecked']);
  });

  test.each([
    ['a note where the object switches a resource on', {}, 'unchecked'],
    [
      'a warning where it has a switch that is on by default',
      { enabled: { type: 'boolean', default: true } },
      'warning',
    ],
  ])('is %s', async (_, more, level) => {
    const plan = doc('plan', configMap({ days: 'x{{ $xr.spec.backup.days }}' }));
    const template = `{{- if $xr.spec.backup }}\n${plan}{{- end }}\n${printing('')}`;
    expect(await levels(api(template, { backup: backup(more) }))).toEqual([level]);
  });

  test('is a note where the function cannot be run', async () => {
    const own = composition('', { more: { pipeline: [{ step: 'a', functionRef: { name: 'function-mine' } }] } });
    expect(await levels(xrd({ backup: backup() }), own)).toEqual(['unchecked']);
  });
});
