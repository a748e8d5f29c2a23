import { diff } from '../../../lib/checks/diff';
import { composition, configMap, doc, xr, xrd } from '../manifests';
import { gates } from './platform';

const selecting = (channel) => channel && { matchLabels: { channel } };

const side = ({ label = undefined, byDefault = undefined, byXr = undefined }) => [
  xrd({}, { more: byDefault && { defaultCompositionRevisionSelector: selecting(byDefault) } }),
  composition(doc('a', configMap()), { metadata: label && { labels: { channel: label } } }),
  xr(byXr && { crossplane: { compositionRevisionSelector: selecting(byXr) } }),
];

test.each([
  ["an XR's label goes", { label: 'canary', byXr: 'canary' }, { byXr: 'canary' }],
  ['the channels go, and XRs keep the old default', { label: 'stable', byDefault: 'stable' }, {}],
  ['the default is misspelt', { label: 'stable', byDefault: 'stable' }, { label: 'stable', byDefault: 'stabel' }],
  [
    'a release is promoted past an XR',
    { label: 'dev', byDefault: 'stable', byXr: 'dev' },
    { label: 'stable', byDefault: 'stable', byXr: 'dev' },
  ],
  ['the label is misspelt', { label: 'stable', byDefault: 'stable' }, { label: 'stabel', byDefault: 'stable' }],
])('a selector dangles when %s', async (_, before, after) => {
  expect(gates(await diff(side(before), side(after)))).toEqual(['dangling:Composition/app']);
});

test('a release to a channel that some XR follows passes', async () => {
  const release = (label) => side({ label, byDefault: 'stable', byXr: 'dev' });
  expect(gates(await diff(release('stable'), release('dev')))).toEqual([]);
});

test("a release to the library's canary channel passes, though no XR among the inputs follows it", async () => {
  const [stable, canary] = [{ 'cdk8s-crossplane/stable': 'true' }, { 'cdk8s-crossplane/canary': 'true' }];
  const release = (labels) => [
    xrd({}, { more: { defaultCompositionRevisionSelector: { matchLabels: stable } } }),
    composition(doc('a', configMap()), { metadata: { labels } }),
  ];
  expect(gates(await diff(release({ ...stable, ...canary }), release(canary)))).toEqual([]);
});
