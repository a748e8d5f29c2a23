import { existsSync } from 'node:fs';
import { splitPackage } from '../../kubernetes/package-reference';
import { checkSize, decodeText, listFiles, readBytes } from '../../manifests/files';
import { InputError } from '../../manifests/input-error';
import { type LoadedManifest, loadText } from '../../manifests/load';
import { type PassedOverFile, rawText, unwantedIn } from '../../manifests/passing-over';
import { loadIfManifest } from '../../manifests/reader';
import { download, statusOf } from './download';
import { readPackageFile } from './package-file';
import { pullPackage } from './registry';

/** A file, a URL or a package. Each is read in its turn, so that a whole provider is never in memory as parsed YAML. */
export type Reading = () => Iterable<LoadedManifest> | Promise<Iterable<LoadedManifest>>;

/**
 * What there is to read at a source.
 *
 * @param passedOver - Is given the files of a folder that are not read.
 */
export function readingsOf(source: string, exclude: readonly string[], passedOver: PassedOverFile[]): Reading[] {
  if (/^https?:\/\//i.test(source)) return [async () => loadText(await downloadText(source), source)];
  if (/\.xpkg$/i.test(source)) return [async () => manifestsIn(await readPackageFile(source), source)];

  const isMarked = /^oci:\/\//i.test(source);
  const reference = splitPackage(isMarked ? source.slice('oci://'.length) : source);
  const hasRegistry = /^(localhost[:/]|[\w-]+[.:][^/]+\/)/.test(reference?.repository ?? '');
  if (reference && hasRegistry && (isMarked || !existsSync(source))) {
    return [async () => manifestsIn(await pullPackage(reference), source)];
  }
  if (isMarked || (/^xpkg\.[^/]+\//.test(source) && !existsSync(source))) {
    throw new InputError(
      `The package ${source} needs a registry and a tag or digest, as in ` +
        'xpkg.crossplane.io/crossplane-contrib/provider-sql:v0.16.0.',
    );
  }
  if (/^[a-z]{2,}:\/\//i.test(source)) {
    throw new InputError(`Cannot read ${source}: give a file, a folder, a package, or an http or https URL.`);
  }
  const files = listFiles(source);
  const found = files.filter((file) => file.found).map(({ path }) => path);
  const unwanted = unwantedIn((one) => rawText(readBytes(one)), source, found, exclude);
  return files.map((file) => () => {
    const reason = unwanted.get(file.path);
    const sources = reason ? undefined : loadIfManifest(file);
    if (!sources) passedOver.push({ file: file.path, reason: reason ?? 'not-a-manifest' });
    return sources ?? [];
  });
}

function* manifestsIn(packageYaml: Buffer, source: string): Iterable<LoadedManifest> {
  const documents = decodeText(packageYaml, `package.yaml of ${source}`).split(/^(?=---)/m);
  for (const [index, text] of documents.entries()) yield* loadText(text, `${source}, document ${index + 1}`);
}

async function downloadText(url: string): Promise<string> {
  const failure = (reason: string) => new InputError(`Cannot download ${url}: ${reason}.`);
  const { response, body } = await download(url, { checkSize: (bytes) => checkSize(bytes, url) });
  if (!response.ok) throw failure(`the server answered ${statusOf(response)}`);
  if (response.headers.get('content-type')?.startsWith('text/html')) {
    throw failure('it is a web page. Give the URL of the raw file');
  }
  return decodeText(body, url);
}
