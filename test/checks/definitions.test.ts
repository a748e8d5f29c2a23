import { check } from '../../lib/checks/check';
import { diff } from '../../lib/checks/diff';
import { withValueAt } from '../../lib/kubernetes/field-path';
import { folderOf } from './folders';
import { composition, configMap, doc, text, version, xrd } from './manifests';

const SIZE = 'spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size';
const STEP = 'spec.pipeline[0]';
const V1 = 'apiextensions.crossplane.io/v1';

const edited = (manifest, edits) =>
  JSON.parse(
    JSON.stringify(Object.entries(edits).reduce((one, [path, value]) => withValueAt(one, path, value), manifest)),
  );

async function faultsOf(input) {
  const { findings } = await check(input);
  return findings.filter(({ level }) => level !== 'unchecked').map(({ id, message }) => `${id}: ${message}`);
}

test.each([
  [{ 'spec.scope': 'NAMESPACED' }, /"NAMESPACED": supported values: "Namespaced", "Cluster"/],
  [{ 'spec.scope': 'LegacyCluster' }, /spec.scope: Unsupported value/],
  [{ apiVersion: 'apiextensions.crossplane.io/v2alpha1' }, /no CompositeResourceDefinition in .*v2alpha1/],
  [{ 'spec.names.plural': undefined }, /spec.names.plural: Required value/],
  [{ 'spec.names.singular': 'App' }, /singular must be in lower case/],
  [{ 'spec.versions[0].deprecated': 'true' }, /deprecated.*must be of type boolean/],
  [{ 'spec.versions[1]': version({}, { referenceable: false }) }, /spec.versions\[1\]: Duplicate value/],
  [{ 'spec.versions[0].additionalPrinterColumns': [{ name: 'A', type: 'int', jsonPath: '.a' }] }, /"int": supported/],
  [{ 'spec.defaultCompositonRef': { name: 'app' } }, /spec.defaultCompositonRef is not a field/],
  [{ 'metadata.lables': {} }, /metadata.lables is not a field/],
  [{ 'spec.claimNames': { kind: 'A', plural: 'as' } }, /claimNames is only for a v1 XRD/],
  [{ apiVersion: V1, 'spec.connectionSecretKeys': ['a'] }, /connectionSecretKeys is only for .* LegacyCluster/],
  [{ 'spec.conversion': { strategy: 'Webhook' } }, /no webhook/],
  [{ apiVersion: V1, 'spec.conversion': { strategy: 'None' } }, /strategy None/],
  [{ [`${SIZE}.maxLength`]: '5' }, /maxLength of spec.size must be a whole number, not "5"/],
  [{ [`${SIZE}.required`]: true }, /required of spec.size must be a list of field names/],
  [{ [`${SIZE}.$ref`]: '#/size' }, /spec.size has \$ref/],
])('an XRD with %j has that one error', async (edits, says) => {
  const faults = await faultsOf(edited(xrd({ size: text }), edits));
  expect(faults).toEqual([expect.stringMatching(says)]);
  expect(faults[0]).toMatch(/^xrd-invalid/);
});

test.each([
  [{ apiVersion: V1, 'spec.scope': undefined, 'spec.claimNames': { kind: 'A', plural: 'as' } }],
  [{ 'spec.conversion': { strategy: 'None' }, 'spec.defaultCompositionRef': null, status: { conditions: [] } }],
  [{ [`${SIZE}.maxlength`]: 5, [`${SIZE}.x-widget`]: 'slider', [`${SIZE}.description`]: null }],
])('an XRD with %j has none', async (edits) => {
  expect(await faultsOf(edited(xrd({ size: text }), edits))).toEqual([]);
});

test('a misspelt keyword is dropped from the schema', async () => {
  expect(await faultsOf(xrd({ size: { ...text, defualt: 'a' } }))).toEqual([
    "schema-dropped: In v1, spec.size has defualt, which is no keyword of a CRD's schema.",
  ]);
});

const wanted = { requirementName: 'a', apiVersion: 'v1', kind: 'Node', name: 'a' };

test.each([
  [{ apiVersion: 'apiextensions.crossplane.io/v2' }, /no Composition in/],
  [{ 'spec.compositeTypeRef.kind': undefined }, /compositeTypeRef.kind: Required value/],
  [{ 'spec.pipeline': undefined }, /spec.pipeline: Required value/],
  [{ 'spec.pipeline': undefined, 'spec.mode': 'Resources', 'spec.resources': [] }, /resources mode/],
  [{ 'spec.pipeline[1].step': 'go-templating' }, /Duplicate value/],
  [{ [`${STEP}.input.kind`]: undefined }, /input.kind: Required value/],
  [{ [`${STEP}.inputs`]: {} }, /spec.pipeline\[0\].inputs is not a field of a Composition/],
  [{ [`${STEP}.credentials`]: [{ name: 'a', source: 'Secret' }] }, /secretRef: Required value/],
  [{ [`${STEP}.requirements.requiredResources`]: [{ ...wanted, matchLabels: {} }] }, /both name and matchLabels/],
])('a Composition with %j has that one error', async (edits, says) => {
  const faults = await faultsOf(edited(composition(''), edits));
  expect(faults).toEqual([expect.stringMatching(says)]);
  expect(faults[0]).toMatch(/^composition-invalid/);
});

test('a misspelt field is reported on its line, with the fields that there are', async () => {
  const folder = folderOf({ 'xrd.yaml': JSON.stringify(edited(xrd(), { 'spec.names.shortnames': [] }), null, 1) });
  expect((await check(folder)).findings).toMatchObject([
    { origin: { line: 13 }, fix: expect.stringContaining('shortNames') },
  ]);
});

describe('an XRD whose scope is misspelt', () => {
  const app = composition(doc('a', configMap({ home: '{{ $xr.metadata.namespace }}' })));
  const wrong = edited(xrd(), { 'spec.scope': 'namespaced' });

  test('is not rendered as if it were cluster-scoped', async () => {
    expect(await faultsOf([wrong, app])).toEqual([expect.stringMatching(/^xrd-invalid/)]);
  });

  test('is refused by diff, and not taken for removed', async () => {
    await expect(diff([xrd(), app], [wrong, app])).rejects.toThrow(/spec.scope: Unsupported value/);
  });
});
