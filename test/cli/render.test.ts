import { readFileSync } from 'node:fs';
import { parseYaml } from '../../lib/manifests/yaml';
import { composition, ConfigMap, doc, xrd } from '../testing/platform';
import { fixture, scratch } from '../testing/scratch';
import { runCommand } from './run-command';

const [xr, store] = [fixture('xr.yaml'), fixture('store')];
const app = scratch('app.json', '{"apiVersion":"example.org/v1","kind":"App","metadata":{"name":"a"},"spec":{}}');
const ruled = {
  type: 'object',
  properties: { size: { type: 'integer' } },
  'x-kubernetes-validations': [{ rule: 'has(self.size)', message: 'needs a size' }],
};
const edited = (name: string, from: string, to: string) =>
  scratch(name.replace('store/', ''), readFileSync(fixture(name), 'utf8').replace(from, to));

async function render(...args: string[]) {
  const result = await runCommand('render', ...args);
  const documents: any[] = parseYaml(result.stdout);
  const keys = documents
    .slice(1)
    .map(({ metadata }) => metadata.annotations['crossplane.io/composition-resource-name']);
  return { ...result, documents, keys };
}

test('prints the XR and the first pass, with defaults and look-ups from the paths', async () => {
  const { code, stderr, documents, keys } = await render(xr, store);
  expect({ code, stderr, keys }).toEqual({ code: 0, stderr: '', keys: ['bucket'] });
  expect(documents[1].spec.forProvider).toEqual({ region: 'eu', tags: { owner: 'platform' } });
});

test("with observed resources, prints what Crossplane's CLI printed", async () => {
  const { documents } = await render(xr, store, '--observed-resources', fixture('observed.yaml'));
  expect(documents).toEqual(parseYaml(readFileSync(fixture('rendered.txt'), 'utf8')));
});

test('--required-resources wins over the paths', async () => {
  const { documents } = await render(xr, store, '-e', edited('store/environment.yaml', 'platform', 'finance'));
  expect(documents[1].spec.forProvider.tags.owner).toBe('finance');
});

test('--settle goes on to the end', async () => {
  const { documents, keys } = await render(xr, store, '--settle');
  expect(keys).toEqual(['bucket', 'grant-audit', 'grant-billing']);
  expect(documents[0].status.conditions).toContainEqual(expect.objectContaining({ type: 'Ready', status: 'True' }));
});

test('--settle keeps the status of an observed resource', async () => {
  const { documents } = await render(xr, store, '--settle', '-o', fixture('observed.yaml'));
  expect(documents[0].status.arn).toBe('arn:aws:s3:::invoices-live');
});

test('the XR, other XRs and unrelated files may lie among the paths', async () => {
  const broken = edited('xr.yaml', 'invoices\n  namespace: shop\nspec:', 'other\nspec:\n  region: mars');
  const { code, stderr, keys } = await render(xr, fixture(''), broken);
  expect([code, keys]).toEqual([0, ['bucket']]);
  expect(stderr).toMatch(/^warning: left out: .*xr.yaml:6: Store default\/other is refused/);
});

test('without an XRD it renders, and says that nothing was checked', async () => {
  const { code, stderr } = await render(
    edited('xr.yaml', 'spec:', 'spec:\n  days: 1'),
    fixture('store/composition.yaml'),
  );
  expect([code, stderr]).toEqual([0, expect.stringContaining('neither defaulted nor validated')]);
});

test('of several compositions, one must be chosen', async () => {
  const platform = scratch('two.yaml', [
    xrd(),
    ...['a', 'b'].map((name) => composition(doc(name, ConfigMap), { name })),
  ]);
  expect(await render(app, platform)).toMatchObject({ code: 2, stderr: expect.stringContaining('a, b. Choose with') });
  expect((await render(app, platform, '--composition', 'b')).keys).toEqual(['b']);
  expect((await render(app, platform, '--composition', 'c')).stderr).toContain('named c for this App');
});

test.each([
  [
    'a failed assertion',
    () => [edited('xr.yaml', 'spec:', 'spec:\n  days: 9999'), store],
    1,
    /composition.yaml:18: .*ten years/,
  ],
  [
    'a broken template',
    () => [xr, fixture('store/definition.yaml'), edited('store/composition.yaml', '$spec.region', 'regoin')],
    1,
    /composition.yaml:35: .*function "regoin" not defined/,
  ],
  ['an invalid XR', () => [edited('xr.yaml', 'billing', 'no'), store], 2, /xr.yaml:7: .*spec.readers\[0\]/],
  [
    'an XR that a CEL rule refuses',
    () => [app, scratch('ruled.yaml', [xrd({ spec: ruled }), composition('')])],
    2,
    /App default\/a is refused: spec: .*needs a size/,
  ],
  [
    'a template that the engine refuses',
    () => [app, scratch('refused.yaml', [xrd(), composition('{{ genCA "a" 1 }}')])],
    2,
    /the function genCA is not supported/,
  ],
  [
    'a function that does not answer',
    () => [xr, store, '--function', `function-go-templating=unix:${app}.sock`],
    2,
    /No composition function answers at/,
  ],
  ['broken YAML', () => [edited('xr.yaml', 'audit]', 'audit'), store], 2, /xr.yaml:\d+/],
  ['a folder for the XR', () => [store, store], 2, /must hold one XR, and holds 3 manifests/],
  ['a kind with no XRD', () => [edited('xr.yaml', 'Store', 'Stor'), store], 2, /No XRD defines Stor.example.org/],
  ['no composition', () => [xr, fixture('store/definition.yaml')], 2, /hold no Composition for this Store/],
  [
    'an observed resource elsewhere',
    () => [xr, store, '-o', edited('observed.yaml', 'shop', 'other')],
    2,
    /XR's namespace/,
  ],
  [
    'an observed resource with no key',
    () => [xr, store, '-o', edited('observed.yaml', 'resource-name', 'x')],
    2,
    /needs the/,
  ],
  ['a function with no address', () => [xr, store, '--function', 'kcl'], 2, /NAME=HOST:PORT/],
])('%s is one error, and nothing is printed', async (_, args, code, message) => {
  const result = await render(...args());
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(message) });
  expect(result.stderr).not.toContain('warning:');
});

test('reads its own output as observed state', async () => {
  const first = await render(xr, store, '-o', fixture('observed.yaml'));
  const { code, stderr, documents } = await render(xr, store, '-o', scratch('output.yaml', first.stdout));
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(documents[1].metadata.name).toBe(first.documents[1].metadata.name);
});
