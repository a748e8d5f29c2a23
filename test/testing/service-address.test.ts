import { Simulator } from '../../lib/testing';

const Service = { apiVersion: 'v1', kind: 'Service' };
const addressOf = (spec: object) =>
  new Simulator({ ...Service, metadata: { name: 'api', namespace: 'default' }, spec })
    .get(Service, 'api')
    .field('spec.clusterIP');

test('a Service gets an address, unless it is headless or only a name', () => {
  expect(addressOf({})).toMatch(/^10\.96\.\d+\.\d+$/);
  expect(addressOf({ clusterIP: 'None' })).toBe('None');
  expect(addressOf({ type: 'ExternalName', externalName: 'example.org' })).toBeUndefined();
});
