// At a repository's root, a file that nothing applies may be a blank to fill in, a draft, or one step of several.
import { join } from 'node:path';
import { check, diff } from '../../lib/checks';
import { gates } from './diff/platform';
import { folderOf } from './folders';
import { api, configMap, doc, flux, named, pkg, text, xr } from './manifests';

const TEMPLATE = doc('a', configMap({ size: '{{ .observed.composite.resource.spec.size }}' }));
const platform = api(TEMPLATE, { size: { ...text, enum: ['small'] } });
const repository = (content, more = {}) =>
  folderOf({ 'README.md': '', 'api.yaml': platform, 'apps/a.yaml': content, ...more });
const levelsOf = async (id, folder) =>
  (await check(folder)).findings
    .filter((one) => one.id === id && !one.message.includes('sample'))
    .map(({ level }) => level);

const CURABLE: [string, string, unknown][] = [
  ['a blank name', 'manifest-invalid', 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: # choose one\n'],
  ["another tool's kind", 'manifest-invalid', [named('v1', 'Template', 'a', { objects: [] })]],
  ['a file that is not YAML', 'manifest-invalid', 'apiVersion: v1\nkind: Secret\n bad: [\n'],
  ['a value that the XRD refuses', 'xr-refused', [xr({ size: 'pick one' })]],
  ['a composition that is not there', 'reference-unresolved', [xr({ crossplane: { compositionRef: { name: 'b' } } })]],
  ['an XR that lacks what its template prints', 'missing-value-printed', [xr()]],
];

describe.each(CURABLE)('%s', (_, id, content) => {
  test('is a warning that says why, and still fails the check', async () => {
    const { ok, findings } = await check(repository(content));
    expect(findings.filter(({ level }) => level === 'error')).toEqual([]);
    expect([ok, findings.find((one) => one.id === id && one.message.includes('No Kustomization or sync'))]).toEqual([
      false,
      expect.objectContaining({ level: 'warning' }),
    ]);
  });

  test.each([
    ['a Kustomization lists it', { 'apps/kustomization.yaml': 'resources: [a.yaml]' }],
    ['Flux applies its folder', { 'flux.yaml': [flux('apps')] }],
  ])('is an error where %s', async (_, more) => {
    expect(await levelsOf(id, repository(content, more))).toEqual(['error']);
  });

  test('is an error where the folders are named', async () => {
    const root = repository(content);
    expect(await levelsOf(id, [join(root, 'api.yaml'), join(root, 'apps')])).toEqual(['error']);
  });
});

test.each([
  ['a field that does not exist', 'manifest-invalid', [{ ...configMap({}, { name: 'a' }), dta: {} }]],
  ['a version that is gone', 'manifest-invalid', [named('extensions/v1beta1', 'Ingress', 'a')]],
  ['a field that the XRD lacks', 'xr-refused', [xr({ sise: 'small' })]],
  ['a misspelt kind of XR', 'xr-refused', [xr({}, 'a', 'Appp')]],
  [
    'a package with no registry',
    'package-unqualified',
    [pkg('Provider', 'provider-sql', 'crossplane/provider-sql:v1')],
  ],
])('%s stays an error, since nothing that is filled in cures it', async (_, id, content) => {
  expect(await levelsOf(id, repository(content))).toEqual(['error']);
});

test('diff blocks a change that brings such a warning', async () => {
  const side = (name) => repository([configMap({}, { name })]);
  expect(gates(await diff(side('a'), side('not a name')))).toContainEqual(expect.stringContaining('manifest-invalid'));
});
