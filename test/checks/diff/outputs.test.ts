import { diff } from '../../../lib/checks/diff';
import { cluster, resource, text } from '../samples/platform';
import { blocking, composition, database, gates, platform, store, xrd } from './platform';

const side = (template) => [
  xrd({}, {}, { properties: { address: text, zone: text, observedGeneration: { type: 'integer' } } }),
  composition({
    all: `{{- $at := (getComposedResource . "cluster").status.atProvider }}${cluster}${template}`,
  }),
  store(),
];
const status = (...fields) => `\n---\napiVersion: example.org/v1\nkind: Store\nstatus: { ${fields.join(', ')} }\n`;
const address = (field) => `address: {{ toJson $at.${field} }}`;
const copy = (field) => resource('copy', `data: { host: "{{ $at.${field} }}" }`);
const once = (field) => `{{- if $at.${field} }}${resource('late')}{{- end }}`;

describe('a field of a provider that only the new side reads, with no CRD', () => {
  test.each([
    ['an output', (field) => status(address(field)), ''],
    ['a value in a resource', copy, ':copy'],
    ['a resource', once, ':late'],
  ])('blocks where %s would go without it', async (_, template, key) => {
    const result = await diff(side(template('hostName')), side(template('hostNames')));
    expect(gates(result)).toEqual([`unknown-effect:Store/shop/orders${key}`]);
    expect(blocking(result)[0].message).toContain('status.atProvider.hostNames of Cluster');
  });

  test('passes where only something new needs it', async () => {
    const before = side(status(address('hostName')));
    const after = side(copy('other') + status(address('hostName'), 'zone: {{ toJson $at.zoneName }}'));
    expect(gates(await diff(before, after))).toEqual([]);
  });
});

test('an XR may start to publish its generation, and may not stop', async () => {
  const [without, publishing] = [side(status('zone: a')), side(status('zone: a', 'observedGeneration: 1'))];
  expect((await diff(without, publishing)).changes).toEqual([]);
  expect(gates(await diff(publishing, without))).toEqual(['output-removed:Store/shop/orders']);
});

test('a managed resource that loses its forProvider is refused', async () => {
  const result = await diff(platform({ db: database() }), platform({ db: { ...database(), spec: {} } }));
  expect(gates(result)).toEqual(['refused:Store/shop/orders:db']);
});

test('a value that is now printed as missing blocks, for a sample too', async () => {
  const reading = (value) => side(resource('copy', `data: { host: "www.{{ ${value} }}" }`)).slice(0, 2);
  const result = await diff(reading('$xr.metadata.name'), reading('$xr.metadata.names'));
  expect(gates(result)).toEqual(['output-removed:Store/sample@store:copy']);
});
