import { join } from 'node:path';
import { folderOf } from '../checks/folders';
import { api, doc, named, object, text, xr } from '../checks/manifests';
import { runCommand } from './run-command';

const conditions = { type: 'array', items: object({ type: text, status: text }) };
const schema = object({ spec: object({ forProvider: object({ region: text }) }), status: object({ conditions }) });
const crd = named('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'buckets.cloud.example.com', {
  spec: {
    group: 'cloud.example.com',
    scope: 'Namespaced',
    names: { kind: 'Bucket', plural: 'buckets' },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: schema } }],
  },
});
const broken = named('v1', 'Service', 'web', { spec: { ports: 'none' } });
const crds = folderOf({ 'crds.yaml': [crd, broken] });

const platform = (forProvider) =>
  folderOf({
    'platform.yaml': api(doc('bucket', { apiVersion: 'cloud.example.com/v1', kind: 'Bucket', spec: { forProvider } })),
    'xr.yaml': [xr()],
  });
const [right, wrong] = [platform({ region: 'eu' }), platform({ region: 'eu', colour: 'red' })];

test.each([
  ['check', wrong],
  ['audit', wrong],
  ['diff', right, wrong],
  ['render', join(wrong, 'xr.yaml'), wrong],
])('%s validates by a CRD that is given for reference', async (...args) => {
  const output = async (...more) => Object.values(await runCommand(...args, ...more)).join();
  expect(await output()).not.toContain('not declared');
  expect(await output('--crds', crds)).toContain('spec.forProvider.colour: field not declared');
});

test('what is given for reference is neither judged nor counted', async () => {
  expect(await runCommand('check', right, '--crds', crds)).toEqual(await runCommand('check', right));
});

test('a path with no CRD is refused', async () => {
  const { code, stderr } = await runCommand('check', right, '--crds', right);
  expect([code, stderr]).toEqual([2, `error: ${right} holds no CustomResourceDefinition.\n`]);
});
