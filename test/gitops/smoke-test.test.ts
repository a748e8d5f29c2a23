import { ApiObject, Testing, Yaml } from 'cdk8s';
import { SmokeTest } from '../../lib/gitops';
import { xr, xrd } from './platform';

function smoke(props = {}) {
  const chart = Testing.chart();
  new SmokeTest(chart, 'smoke', props);
  xrd(chart, 'Store', ['secretName', 'target']);
  xrd(chart, 'Site');
  xrd(chart, 'Network', ['secretName'], 'Cluster');
  xr(chart, 'Store', 'stock', 'shop');
  xr(chart, 'Store', 'orders', 'shop');
  xr(chart, 'Site', 'blog', 'web');
  xr(chart, 'Network', 'main');
  return chart;
}
const own = (chart: any) => Testing.synth(chart).filter(({ metadata }) => metadata.name === 'crossplane-smoke-test');
const checks = (chart: any) => {
  const { env } = own(chart).find(({ kind }) => kind === 'Job').spec.template.spec.containers[0];
  return JSON.parse(env.find(({ name }: any) => name === 'CHECKS').value).map((one: any) => [one.label, one.secret]);
};
const rights = (chart: any) =>
  own(chart)
    .flatMap(({ rules = [], metadata }) =>
      rules.map((rule: any) => `${metadata.namespace ?? '*'} ${rule.verbs} ${rule.resources}`),
    )
    .sort();

test('it checks one XR of each kind, with rights to just those', () => {
  const chart = smoke();
  expect(checks(chart)).toEqual([
    ['Network main', false],
    ['Site web/blog', false],
    ['Store shop/orders', true],
  ]);
  expect(rights(chart)).toEqual([
    '* get networks',
    'shop get secrets',
    'shop get stores',
    'shop list objects',
    'web get sites',
  ]);
  expect(Yaml.stringify(...own(chart))).toMatchSnapshot();
});

test('without checkSecrets it cannot read any', () => {
  expect(rights(smoke({ checkSecrets: false }))).toEqual(['* get networks', 'shop get stores', 'web get sites']);
});

test('an XR written after a first synth is seen', () => {
  const chart = smoke();
  checks(chart);
  xr(chart, 'Site', 'about', 'web');
  expect(checks(chart)).toContainEqual(['Site web/about', false]);
});

test('a test with nothing to check, or with an object that is no XR, is refused', () => {
  const empty = Testing.chart();
  new SmokeTest(empty, 'smoke');
  expect(() => Testing.synth(empty)).toThrow('There is no XR to check');
  const xrs = [new ApiObject(Testing.chart(), 'map', { apiVersion: 'v1', kind: 'ConfigMap' })];
  expect(() => Testing.synth(smoke({ xrs }))).toThrow('No XRD in this control plane defines the ConfigMap test/map');
});
