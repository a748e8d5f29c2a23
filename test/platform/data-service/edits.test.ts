import { matchers } from 'cdk8s-crossplane/testing';
import { z } from 'zod';
import { cellNamed, cells, healthy, plainPlatformOf, platformOf, sizes } from './cells';

expect.extend(matchers);

const pairs = (values: readonly string[]) =>
  values.flatMap((from) => values.flatMap((to) => (to === from ? [] : [[from, to]])));
const GROWING = ['small>medium', 'small>large', 'medium>large'];
const KEEPING_TIER = ['medium>large', 'large>medium'];
const ANY = pairs(sizes).map((pair) => pair.join('>'));
const admitted = {
  'in-cluster postgres': { size: ANY, version: [] },
  'in-cluster redis': { size: ANY },
  cnpg: { size: GROWING, version: ['16>17'] },
  'azure postgres': { size: GROWING, version: ['16>17'] },
  'azure redis': { size: KEEPING_TIER },
  'aws postgres': { size: GROWING, version: ['16>17'] },
  'aws redis': { size: ANY },
  'gcp postgres': { size: GROWING, version: ['16>17'] },
  'gcp redis': { size: KEEPING_TIER },
};

test.each(cells)('$title admits exactly the edits that its platform can make', (cell) => {
  const { sim, xr } = plainPlatformOf(cell).start();
  let count = 0;
  const tried = (field: string, values: readonly string[]) =>
    pairs(values).flatMap(([from, to]) => {
      const { apiVersion, kind, spec } = xr.manifest;
      const one = sim.applyXr({
        apiVersion,
        kind,
        metadata: { name: `db${count++}`, namespace: 'shop' },
        spec: { ...spec, [field]: from },
      });
      try {
        one.patch({ spec: { [field]: to } });
        return `${from}>${to}`;
      } catch (error) {
        expect(`${error}`).toContain(`spec.${field}`);
        return [];
      }
    });
  const version = cell.engine === 'postgres' ? tried('version', ['16', '17']) : undefined;
  expect({ size: tried('size', sizes), version }).toEqual(admitted[cell.title]);
});

test("a backing's rules bind only its own XRs, from when Crossplane has chosen it", async () => {
  const { xrd, start } = platformOf(cellNamed('aws postgres'), { xrd: { inCluster: {}, targets: [] } });
  const { sim, xr: onAws } = start();
  const undecided = sim.applyXr(xrd, { metadata: { name: 'carts', namespace: 'shop' }, spec: {} });
  undecided.patch({ spec: { version: '16' } });

  await sim.settle({ healthy });
  expect(() => undecided.patch({ spec: { version: '17' } })).toThrow('cannot start on the old files');
  onAws.patch({ spec: { size: 'large', version: '18' } });
  await sim.settle({ healthy });
  expect(onAws).toBeReady();
  expect(onAws).toCompose('rds-instance', { spec: { forProvider: { allocatedStorage: 128, engineVersion: '18' } } });
  expect(() => onAws.patch({ spec: { crossplane: { compositionRef: { name: 'dataservice-local' } } } })).toThrow(
    'composition cannot be changed',
  );
});

test("the rules follow the team's size table", () => {
  const { xr } = platformOf(cellNamed('cnpg'), { backing: { sizes: { small: { storageGb: 20 } } } }).start({
    size: 'medium',
  });
  xr.patch({ spec: { size: 'small' } });
  xr.patch({ spec: { size: 'large' } });
  expect(() => xr.patch({ spec: { size: 'medium' } })).toThrow('cannot shrink');
});

test.each([
  ['postgres', 'local', '5Gi'],
  ['redis', 'remote', '1Gi'],
])(
  'in the cluster, a new size gives %s more memory on the volume that it has, %s',
  async (engine, placement, storage) => {
    const { sim, xr } = await plainPlatformOf(cellNamed(`in-cluster ${engine}`)).settled({}, { placement });
    xr.patch({ spec: { size: 'large' } });
    expect(await sim.settle({ healthy })).toDeleteNothing();
    expect(xr).toBeReady();
    const server = xr.resource(placement === 'local' ? 'server' : 'remote-server').remote;
    expect(server.field('spec.template.spec.containers[0].resources.limits.memory')).toBe('8Gi');
    expect(server.field('spec.volumeClaimTemplates[0].spec.resources.requests.storage')).toBe(storage);
  },
);

test.each([
  ['azure postgres', { version: '18' }, 'version is 18, and cannot go down to 17'],
  ['azure postgres', { storageMb: 1048576 }, 'storageMb is 1048576, and cannot go down to 32768'],
  ['aws postgres', { engineVersion: '18.1' }, 'version is 18, and cannot go down to 17'],
  ['aws postgres', { allocatedStorage: 100 }, 'storageGb is 100, and cannot go down to 32'],
  ['gcp postgres', { databaseVersion: 'POSTGRES_18' }, 'version is 18, and cannot go down to 17'],
  ['gcp postgres', { settings: { diskSize: 100 } }, 'storageGb is 100, and cannot go down to 32'],
  ['azure redis', { highAvailabilityEnabled: true }, 'high availability is fixed at its creation'],
  ['gcp redis', { tier: 'STANDARD_HA' }, 'tier is fixed at its creation, and cannot become BASIC'],
])('%s says so when the server that it finds has %j', async (title, atProvider, message) => {
  const cell = cellNamed(title);
  const { sim, xr } = await plainPlatformOf(cell).settled();
  xr.resource(cell.key).setStatus({ atProvider });
  expect(await sim.settle()).toDeleteNothing();
  expect(xr.condition('Synced')).toMatchObject({ status: 'False', message: expect.stringContaining(message) });
});

test('an exposed size cannot shrink either, and the server is left as it was', async () => {
  const { sim, xr } = await platformOf(cellNamed('aws postgres'), {
    xrd: { fields: { storageGb: z.int().optional() } },
    backing: { expose: (spec) => ({ storageGb: spec.storageGb }) },
  }).settled({ storageGb: 200 });
  xr.patch({ spec: { storageGb: null } });
  await sim.settle({ healthy });
  expect(xr).toFailWith('storageGb is 200, and cannot go down to 32');
  expect(xr.resource('rds-instance').field('spec.forProvider.allocatedStorage')).toBe(200);
});
