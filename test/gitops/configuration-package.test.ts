import { Testing } from 'cdk8s';
import { CrossplaneSettings } from '../../lib/crossplane';
import { ConfigurationPackage, GitOps } from '../../lib/gitops';
import { parse, platform, warnings } from './platform';

warnings();

function packaged(settings = {}) {
  const { app, gitops } = platform({ tool: 'flux' });
  new ConfigurationPackage(app, 'stores', { about: { license: 'Apache-2.0', source: undefined } });
  new CrossplaneSettings(app, 'settings', settings);
  return gitops.files();
}

test('its dependencies are the providers, and the functions that are called', () => {
  const files = packaged();
  expect(
    parse(files['package/crossplane.yaml'])[0].spec.dependsOn.map((one: any) => one.package.split('/').pop()),
  ).toEqual(['function-go-templating', 'provider-aws-s3', 'provider-family-aws', 'provider-kubernetes']);
  expect(parse(files['package/crossplane.yaml'])[0].metadata.annotations).toEqual({
    'meta.crossplane.io/license': 'Apache-2.0',
  });
  expect(files['package/requirements.md']).toContain('--enable-watches');
  expect(`${files['package/crossplane.yaml']}\n${files['package/requirements.md']}`).toMatchSnapshot();
});

test('its compositions call functions by the names that dependencies get', () => {
  const files = packaged();
  const called = (text?: string) =>
    parse(text).find(({ kind }) => kind === 'Composition').spec.pipeline[0].functionRef.name;
  expect(called(files['package/apis.yml'])).toBe('crossplane-contrib-function-go-templating');
  expect(called(files['control-plane/4-compositions/composition.store.yaml'])).toBe('function-go-templating');
  expect(parse(files['package/apis.yml']).map(({ kind }) => kind)).toEqual([
    'CompositeResourceDefinition',
    'Composition',
    'ManagedResourceActivationPolicy',
  ]);
});

test('what cannot be a package is refused', () => {
  expect(() => packaged({ packages: { 'provider-kubernetes': { version: 'latest' } } })).toThrow(
    'needs a semantic version',
  );
  expect(() => packaged({ packages: { 'function-go-templating': { name: 'other' } } })).toThrow(
    'calls "function-go-templating"',
  );
  const app = Testing.app();
  new ConfigurationPackage(app, 'empty');
  expect(() => new GitOps(app, 'gitops', { tool: 'kubectl' }).files()).toThrow('no XRD or composition');
});
