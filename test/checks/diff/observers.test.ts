import { diff } from '../../../lib/checks/diff';
import { configMap, deployment, lines, manifest, object, platform } from './platform';

const between = async (before, after) => lines(await diff(platform(before), platform(after)));
const observing = ({ apiVersion, kind, metadata }) =>
  object({ apiVersion, kind, metadata }, { managementPolicies: ['Observe'] }, 'observer');

const service = manifest(
  'v1',
  'Service',
  { spec: { selector: { app: 'web' }, ports: [{ port: 80 }] } },
  { namespace: 'shop' },
);
const pods = object(deployment(), {}, 'pods');

describe.each(['a', 'z'])('an Object under the key %s that observes what another manages', (key) => {
  const managed = { pods, main: object(service) };
  const both = { ...managed, [key]: observing(service) };

  test('comes and goes with no harm', async () => {
    expect(await between(managed, both)).toEqual([`safe created:Store/shop/orders:${key}`]);
    expect(await between(both, managed)).toEqual([`safe released:Store/shop/orders:${key}`]);
  });

  test('has no part in a change elsewhere', async () => {
    expect(await between(both, { ...both, more: configMap('more') })).toEqual(['safe created:Store/shop/orders:more']);
  });

  test('does not hide that the other goes', async () => {
    const retained = { ...both, main: object(service, { managementPolicies: ['Observe', 'Create', 'Update'] }) };
    const { main, ...rest } = retained;
    expect(await between(retained, rest)).toEqual(['breaking released:Store/shop/orders:main']);
  });
});
