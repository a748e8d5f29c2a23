import { coverageGaps, loadScenarios, sampleXr, standardScenarios, TemplateCoverage } from '../../lib/testing';
import { App, Bucket, composition, ConfigMap, doc, lookUp, xrd } from './platform';
import { fixture, scratch } from './scratch';

const store = fixture('store');

describe('a scenario file', () => {
  test.each(loadScenarios(fixture('scenarios.yaml'), store))('$name', async (scenario) => {
    expect(await scenario.run()).toMatchSnapshot();
  });

  const xr = (spec: object) => ({ apiVersion: 'example.org/v1', kind: 'Store', metadata: { name: 'a' }, spec });
  const run = (scenario: object) =>
    loadScenarios(scratch('one.json', JSON.stringify({ one: scenario })), store)[0].run();

  test.each([
    ['fails unexpectedly', { xr: xr({ days: 9999 }) }, /one.json:1: "one" fails: .*composition.yaml:18: .*ten years/],
    ['fails for another reason', { xr: xr({ days: 0 }), error: 'ten years' }, /but it fails with: .*spec.days/],
    ['should fail and does not', { xr: xr({}), error: 'ten years' }, /but it succeeds/],
    ['names no such key', { xr: xr({}), steps: ['step', { resource: 'b', become: 'healthy' }] }, /keys are: bucket/],
  ])('is not recorded when it %s', async (_, scenario, message) => {
    await expect(run(scenario)).rejects.toThrow(message);
  });

  test.each([
    ['a:\n  xr: x.yaml\n  eror: x', ':3: "eror" is not a field here'],
    ['a:\n  xr: x.yaml\n  error: ""', ':3: "error" must be text'],
    ['a:\n  steps: []', ':1: scenario "a" has no "xr"'],
    ['a:\n  xr: x.yaml\n  steps:\n    - stop', ':4: a step must be one of'],
    ['a:\n  xr: x.yaml\n  steps:\n    - settle: { helthy: true }', ':4: "helthy" is not a field here'],
    ['a:\n  xr: x.yaml\n  steps:\n    - step: { maxPasses: 3 }', ':4: "maxPasses" is not a field here'],
    ['a:\n  xr: x.yaml\n  steps:\n    - become: fine', ':4: "become" must be one of healthy'],
    ['a: { xr: x }\n---\na: { xr: x }', ':3: there are two scenarios named "a"'],
    ['- a', ':1: a scenario file must map names to scenarios'],
    ['# nothing', ' holds no scenarios'],
  ])('%j is refused', (text, message) => {
    expect(() => loadScenarios(scratch('bad.yaml', text), store)).toThrow(`bad.yaml${message}`);
  });
});

describe('the standard scenarios', () => {
  test.each(standardScenarios(store))('$name', async (scenario) => {
    expect(await scenario.run()).toMatchSnapshot();
  });

  const spec = { type: 'object', properties: { roles: { type: 'array', items: { type: 'string' } } } };
  const run = (title: string, template: string, options = {}, also: any[] = []) =>
    standardScenarios([xrd({ spec }), composition(template), also], options)
      .find(({ name }) => name === `app: ${title}`)!
      .run();

  test('catch resources keyed by position', async () => {
    const template = `{{ range $i, $role := $spec.roles }}${doc('r{{ $i }}', ConfigMap, 'data: { role: {{ $role }} }')}{{ end }}`;
    await expect(run('every list reversed', template)).rejects.toThrow('"r0" takes data.role from "r1"');
  });

  describe('where the XRD takes any text for a quantity', () => {
    const sized = xrd({ spec: { type: 'object', required: ['size'], properties: { size: { type: 'string' } } } });
    const scenarios = (mode: string, options = {}) => {
      const claim = `spec: { accessModes: [${mode}], resources: { requests: { storage: {{ $spec.size }} } } }`;
      const template = doc('disk', { apiVersion: 'v1', kind: 'PersistentVolumeClaim' }, claim);
      return standardScenarios([sized, composition(template)], options);
    };

    test('let the made-up text pass', async () => {
      const records = await Promise.all(scenarios('ReadWriteOnce').map(({ run }) => run()));
      expect(records[1]).toContain('storage: size');
    });

    test("still refuse the template's own mistake, and a given XR's", async () => {
      await expect(scenarios('ReadWriteTwice')[1].run()).rejects.toThrow('Unsupported value: "ReadWriteTwice"');
      const xr = { ...App, metadata: { name: 'a' }, spec: { size: 'big' } };
      await expect(scenarios('ReadWriteOnce', { xr })[1].run()).rejects.toThrow('must be a quantity');
    });
  });

  test('allow a list to be passed on in its order', async () => {
    const template = doc('a', ConfigMap, 'data: { all: "{{ join "," $spec.roles }}" }');
    expect(await run('every list reversed', template)).toContain('all: roles1,roles');
  });

  test('catch a gate that deletes when a status goes, unless that is meant', async () => {
    const gate = '{{ if dig "resources" "bucket" "resource" "status" "atProvider" "id" "" .observed }}';
    const template = `${doc('bucket', Bucket, 'spec: { forProvider: {} }')}${gate}${doc('settings', ConfigMap)}{{ end }}`;
    await expect(run('each input withdrawn', template)).rejects.toThrow(
      /without the status of "bucket", Crossplane deletes ConfigMap .* \(key settings\)/,
    );
    expect(await run('each input withdrawn', template, { mayDelete: ['settings'] })).toBe(
      'without the status of "bucket": not ready, deletes settings\n',
    );
  });

  test('catch a gate that deletes when a look-up goes', async () => {
    const template =
      lookUp('{ flags: { apiVersion: v1, kind: ConfigMap, matchName: flags, namespace: shop } }') +
      `{{ if getExtraResources . "flags" }}${doc('settings', ConfigMap)}{{ end }}`;
    const xr = { ...App, metadata: { name: 'mine' }, spec: {} };
    const flags = { ...ConfigMap, metadata: { name: 'flags', namespace: 'shop' } };
    await expect(run('each input withdrawn', template, { xr }, [flags])).rejects.toThrow(
      'without ConfigMap shop/flags',
    );
  });

  test('catch a served version with a field that compositions never see', async () => {
    const definition: any = xrd({ spec });
    const openAPIV3Schema = { type: 'object', properties: { spec: { properties: { size: { type: 'string' } } } } };
    definition.spec.versions.push({ name: 'v2', served: true, schema: { openAPIV3Schema } });
    const scenario = standardScenarios([definition, composition('')]).find(({ name }) => name === 'app: version v2');
    await expect(scenario!.run()).rejects.toThrow('Version v2 has fields that example.org/v1 lacks: spec.size');
  });

  test('name the compositions when the one asked for is missing', () => {
    expect(() => standardScenarios(store, { composition: 'stor' })).toThrow('no Composition named stor. Found: store.');
  });
});

test('coverage names what no scenario reached, by file and line', async () => {
  const coverage = new TemplateCoverage();
  const file = fixture('store/composition.yaml');
  expect(coverageGaps(store, coverage)).toEqual([`${file}:9: step "render" never ran`]);
  for (const scenario of standardScenarios(store, { coverage })) await scenario.run();
  expect(coverageGaps(store, coverage)).toEqual([
    expect.stringContaining(`${file}:18: if never taken: {{- if gt $spec.days 3650 }}`),
    expect.stringContaining(`${file}:18: assertion never failed`),
  ]);
  for (const scenario of loadScenarios(fixture('scenarios.yaml'), store, { coverage })) await scenario.run();
  expect(coverageGaps(store, coverage)).toEqual([]);
});

describe('a sample XR', () => {
  const sample = (spec: object, fields?: 'all') =>
    sampleXr(xrd({ spec: { type: 'object', ...spec } }), { fields }).spec;
  const text = { type: 'string' };

  test.each([
    [{ ...text, example: 'given' }, 'given'],
    [{ ...text, enum: ['b', 'c'] }, 'b'],
    [{ ...text, minLength: 7 }, 'valuexx'],
    [{ ...text, format: 'uuid' }, '00000000-0000-4000-8000-000000000000'],
    [{ ...text, pattern: '^\\d+(Mi|Gi)$' }, '1Gi'],
    [{ ...text, pattern: '^arn:aws:iam::\\d{12}:(role|user)/[\\w+=,.@-]+$' }, 'arn:aws:iam::111111111111:role/a'],
    [{ ...text, pattern: '^(?:[A-Z]{2}-)+[^a-z]$' }, 'AA-1'],
    [{ type: 'integer', minimum: 10, exclusiveMinimum: true, multipleOf: 5 }, 15],
    [{ type: 'number', minimum: 0.1, maximum: 0.5 }, 0.3],
    [{ type: 'integer', maximum: -3 }, -3],
    [{ type: 'array', minItems: 2, 'x-kubernetes-list-type': 'set', items: text }, ['value', 'value1']],
  ])('fits %j', (value, expected) => {
    expect(sample({ required: ['value'], properties: { value } })).toEqual({ value: expected });
  });

  test('sets optional fields only as far as the rules allow', () => {
    const spec = {
      properties: { a: text, b: text, c: text },
      'x-kubernetes-validations': [{ rule: 'has(self.a) != has(self.b)' }],
    };
    expect([sample(spec), sample(spec, 'all')]).toEqual([{ a: 'a' }, { a: 'a', c: 'c' }]);
  });

  test('has the field that a rule at the root wants', () => {
    const definition: any = xrd({ spec: { type: 'object', properties: { a: text, b: text } } });
    definition.spec.versions[0].schema.openAPIV3Schema['x-kubernetes-validations'] = [{ rule: 'has(self.spec.b)' }];
    expect(sampleXr(definition).spec).toEqual({ b: 'b' });
  });

  test('that cannot be found is an error that names the field', () => {
    const value = { ...text, 'x-kubernetes-validations': [{ rule: 'self.size() == 123' }] };
    expect(() => sample({ required: ['value'], properties: { value } })).toThrow(/spec.value: .*\n.*`example`/);
  });
});

test('the standard scenarios refuse an XR that no composition is for', () => {
  const xr = { apiVersion: 'example.org/v1', kind: 'Stor', metadata: { name: 'a' } };
  expect(() => standardScenarios(store, { xr })).toThrow('holds a Stor.example.org, and no Composition is for');
});
