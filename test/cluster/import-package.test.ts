import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump, load } from 'js-yaml';
import { extract } from 'tar';
import { layerOf, packageFile } from '../cli/packages';
import { runCommand } from '../cli/run-command';
import { scratchFolder } from '../manifests/scratch-folder';
import { run } from './servers';
import { startRegistry } from './servers/registry';

const WIDGETS = join(__dirname, '../cli/fixtures/widgets.crd.yaml');
// Building a package sorts the keys, and imported fields keep their order.
const widgets = dump(load(readFileSync(WIDGETS, 'utf8').replace('__proto__', 'proto')), { sortKeys: true });
const SOURCES = {
  'crossplane.yaml': 'apiVersion: meta.pkg.crossplane.io/v1\nkind: Provider\nmetadata:\n  name: provider-shop\n',
  'widgets.yaml': widgets,
  'gadgets.yaml': widgets.replaceAll('Widget', 'Gadget').replaceAll('widgets', 'gadgets'),
};
const OCI = 'application/vnd.oci.image';
const { CROSSPLANE_BIN_DIR } = process.env;

let registry: Awaited<ReturnType<typeof startRegistry>>;
let file: string;
let layer: Buffer;
let expected: object;

/** An .xpkg file from Crossplane's own command, where that is at hand. */
async function build() {
  const path = join(scratchFolder(), 'shop.xpkg');
  if (!CROSSPLANE_BIN_DIR) writeFileSync(path, packageFile([{ 'package.yaml': Object.values(SOURCES).join('---\n') }]));
  else {
    const command = [join(CROSSPLANE_BIN_DIR, 'crossplane'), 'xpkg', 'build', '--package-file', path];
    await run(command, { cwd: scratchFolder(SOURCES), env: { HOME: scratchFolder() } });
  }
  return path;
}

async function imported(...args: string[]) {
  const output = scratchFolder();
  const { code, stderr } = await runCommand('import', ...args, '-o', output);
  const paths = (readdirSync(output, { recursive: true }) as string[]).filter((path) => path.endsWith('.ts'));
  const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(output, path), 'utf8')]));
  return code === 0 ? files : { code, stderr, files };
}

const refusal = (message: string) => ({ code: 2, stderr: expect.stringContaining(message), files: {} });

async function pushImage(name: string, tag: string, layers: [bytes: Buffer, mark?: string][]) {
  const pushed = [];
  for (const [bytes, mark] of layers) {
    const descriptor = await registry.pushBlob(name, `${OCI}.layer.v1.tar+gzip`, bytes);
    pushed.push({ ...descriptor, annotations: mark && { 'io.crossplane.xpkg': mark } });
  }
  const config = await registry.pushBlob(name, `${OCI}.config.v1+json`, Buffer.from(JSON.stringify({ name, tag })));
  const image = await registry.pushManifest(name, tag, {
    mediaType: `${OCI}.manifest.v1+json`,
    config,
    layers: pushed,
  });
  return { image, layers: pushed, reference: `${registry.host}/${name}:${tag}` };
}

beforeAll(async () => {
  [registry, file] = [await startRegistry(), await build()];
  const unpacked = scratchFolder();
  extract({ file, cwd: unpacked, sync: true });
  const [{ Layers }] = JSON.parse(readFileSync(join(unpacked, 'manifest.json'), 'utf8'));
  layer = readFileSync(join(unpacked, Layers[0]));
  expected = await imported(scratchFolder(SOURCES));
});
afterAll(() => registry?.stop());

test(`a file built by ${CROSSPLANE_BIN_DIR ? 'crossplane xpkg build' : 'this test'} gives what its CRDs give`, async () => {
  expect(Object.keys(expected)).toContain('shop.example.org/v1beta2/Gadget.ts');
  expect(await imported(file)).toEqual(expected);
});

test('a package is pulled by tag or by digest, and only its base layer is read', async () => {
  const other = layerOf({ 'package.yaml': 'not: this' });
  const { image, reference } = await pushImage('public/provider-shop', 'v1', [
    [layer, 'base'],
    [other, 'examples'],
  ]);
  const forms = [
    reference,
    `oci://${reference}`,
    `${reference}@${image.digest}`,
    reference.replace(':v1', `@${image.digest}`),
  ];
  for (const form of forms) expect(await imported(form)).toEqual(expected);
  expect(await imported(reference, '--kind', 'Widget')).toEqual(await imported(scratchFolder({ 'in.yaml': widgets })));
});

test('an index gives its linux/amd64 image, and unmarked layers give the topmost package.yaml', async () => {
  const name = 'public/indexed';
  const other = layerOf({ 'package.yaml': 'not: this' });
  const arm = await pushImage(name, 'arm', [[other]]);
  const amd = await pushImage(name, 'amd', [[other], [layer], [layerOf({ provider: 'a program' })]]);
  const manifests = [
    { ...arm.image, platform: { os: 'linux', architecture: 'arm64' } },
    { ...amd.image, platform: { os: 'linux', architecture: 'amd64' } },
  ];
  await registry.pushManifest(name, 'v1', { mediaType: `${OCI}.index.v1+json`, manifests });
  expect(await imported(`${registry.host}/${name}:v1`)).toEqual(expected);
});

test('a layer or a manifest that does not have its digest is refused', async () => {
  const { image, layers, reference } = await pushImage('public/changed', 'v1', [
    [layerOf({ 'package.yaml': widgets }), 'base'],
  ]);
  writeFileSync(registry.fileOf(layers[0].digest), layerOf({ 'package.yaml': SOURCES['gadgets.yaml'] }));
  expect(await imported(reference)).toEqual(refusal(`the download of ${layers[0].digest} has the digest`));

  writeFileSync(registry.fileOf(image.digest), `${readFileSync(registry.fileOf(image.digest), 'utf8')} `);
  expect(await imported(`${reference}@${image.digest}`)).toEqual(
    refusal(`the download of ${image.digest} has the digest`),
  );
});

test('a private package, a wrong tag and an image that is no package are refused', async () => {
  const hidden = await pushImage('private/provider-shop', 'v1', [[layer, 'base']]);
  expect(await imported(hidden.reference)).toEqual(refusal('it is private, or does not exist'));

  const { reference } = await pushImage('public/app', 'v1', [[layerOf({ app: 'a program' })]]);
  expect(await imported(reference)).toEqual(refusal('is not a Crossplane package: it has no package.yaml'));
  expect(await imported(`${reference}0`)).toEqual(refusal('the registry does not have it'));
});
