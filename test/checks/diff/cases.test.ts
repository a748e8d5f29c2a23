import { join } from 'node:path';
import { diff } from '../../../lib/checks/diff';
import { gates } from './platform';

test.each([
  [
    'cloud-role-deleted',
    ['deleted:Function/shop/checkout', 'deleted:Role/shop/app', 'deleted:Role/shop/prod-admin'],
    /deleted too, with its data/,
  ],
  [
    'one-kind-two-groups',
    ['deleted:Cluster.eks.aws.m.upbound.io/shop/prod', 'deleted:Cluster.rds.aws.m.upbound.io/shop/prod'],
    /deleted too/,
  ],
  ['exported-xr', ['deleted:Store/shop/orders:db'], /deleted too, with its data/],
  ['retain-dropped', ['protection-withdrawn:Store/shop/orders:db'], /no longer retained/],
  ['providerconfig-moved', ['moved:Store/shop/orders:db'], /another account/],
  ['secret-key-renamed', ['secret-regenerated:Store/shop/orders:creds'], /gets another value/],
  ['function-misspelt', ['check-failed:Composition/store:function-not-installed'], /nothing here installs/],
  ['xrd-bad-cel', ['check-failed:CompositeResourceDefinition/stores.example.org:xrd-invalid'], /not valid CEL/],
  ['kcl-env-changed', ['not-checked:store'], /input of its pipeline changes: EnvironmentConfig env/],
  ['scale-removed', ['setting-changed:shelves.example.org:v1:subresources.scale'], /no longer work/],
  ['selector-edited', [], /keeps the composition plain/],
  ['object-key-renamed', ['replaced:Store/shop/orders:a'], /key changes from a to b/],
])('%s', async (name, ids, message) => {
  const result = await diff(join(__dirname, 'fixtures', name, 'old'), join(__dirname, 'fixtures', name, 'new'));
  expect(gates(result)).toEqual(ids);
  expect(result.ok).toBe(ids.length === 0);
  expect([...result.notChecked, ...result.changes][0].message).toMatch(message);
});
