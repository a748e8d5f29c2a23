// A Crossplane package is an OCI image with one file that matters, package.yaml.
import { readFileSync, statSync } from 'node:fs';
import { Parser } from 'tar';
import { at } from '../../checks/fields';
import { explainFileErrors } from '../../manifests/files';
import { InputError } from '../../manifests/input-error';
import { inMebibytes } from '../../manifests/limits';

/** The size of an .xpkg file, of a layer, and of package.yaml once it is unpacked. */
const MAX_PACKAGE_BYTES = 500 * 1024 * 1024;

const CHUNK_BYTES = 64 * 1024;

export function checkPackageSize(bytes: number, name: string): void {
  if (bytes <= MAX_PACKAGE_BYTES) return;
  throw new InputError(`${name} is larger than ${inMebibytes(MAX_PACKAGE_BYTES)}. Import its CRDs from files instead.`);
}

/** The package.yaml of an .xpkg file, which is an image as `docker save` writes it. */
export async function readPackageFile(path: string): Promise<Buffer> {
  const archive = explainFileErrors(`Cannot read ${path}`, () => {
    checkPackageSize(statSync(path).size, path);
    return readFileSync(path);
  });
  const read = async (name: string) => (await fileIn(archive, name, path)) ?? notPackage(path, `it has no ${name}`);
  const layers = at(parseJson(await read('manifest.json'), path), [0, 'Layers']);
  if (!Array.isArray(layers)) return notPackage(path, 'its manifest.json lists no layers');
  return packageYamlIn(
    layers.map((name) => () => read(String(name))),
    path,
  );
}

/** The package.yaml of the topmost layer that has one. Layers come bottom first, and are read only if needed. */
export async function packageYamlIn(layers: readonly (() => Promise<Buffer>)[], source: string): Promise<Buffer> {
  for (const layer of layers.toReversed()) {
    const found = await fileIn(await layer(), 'package.yaml', source);
    if (found) return found;
  }
  return notPackage(source, 'it has no package.yaml');
}

export function parseJson(bytes: Buffer, source: string): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return notPackage(source, "its manifest, or the registry's answer, is not JSON");
  }
}

export function notPackage(source: string, reason: string): never {
  throw new InputError(`${source} is not a Crossplane package: ${reason}.`);
}

/** One file of a tar archive, which may be compressed. */
function fileIn(archive: Buffer, name: string, source: string): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    let chunks: Buffer[] | undefined;
    const parser = new Parser({
      strict: true,
      filter: (path) => path.replace(/^\.?\//, '') === name,
      onReadEntry(entry) {
        checkPackageSize(entry.size, `${name} of ${source}`);
        chunks = [];
        entry.on('data', (chunk) => chunks?.push(chunk));
      },
    });
    parser.on('error', ({ message }: Error) =>
      reject(
        new InputError(`${source} is damaged, or is not a Crossplane package (${message}). Build or fetch it again.`),
      ),
    );
    parser.on('end', () => resolve(chunks && Buffer.concat(chunks)));
    // In pieces, so that a large layer is never unpacked whole.
    for (let start = 0; start < archive.length; start += CHUNK_BYTES) {
      parser.write(archive.subarray(start, start + CHUNK_BYTES));
    }
    parser.end();
  });
}
