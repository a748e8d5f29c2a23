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
  ['the label is misspelt', { label: 'stable', byDefault: 'stable' }, { label: 'stabel', byDefault: 'stable' }],
])('a selector dangles when %s', async (_, before, after) => {
  expect(gates(await diff(side(before), side(after)))).toEqual(['dangling:Composition/app']);
});

test.each([
  ['a canary', { label: 'canary' }],
  ['a channel that some XR follows', { label: 'dev', byXr: 'dev' }],
])('a release to %s first passes', async (_, { label, ...rest }) => {
  const release = (label) => side({ label, byDefault: 'stable', ...rest });
  expect(gates(await diff(release('stable'), release(label)))).toEqual([]);
});
