import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { type Release, type ReleaseName, releases } from './crd-releases';

export { type ReleaseName, releases };

/** CRD files come from a folder laid out as `<release>-<tag>/<file>`, or from upstream by way of a cache. */
export type CrdOrigin = { readonly folder: string } | { readonly url: string; readonly cache: string };

const checkout = resolve(__dirname, '..');

/** `$CRDS_DIR`; else ../shared/crds beside the checkout, when that exists; else upstream. */
function defaultOrigin(): CrdOrigin {
  if (process.env.CRDS_DIR) return { folder: resolve(process.env.CRDS_DIR) };
  const beside = resolve(checkout, '../shared/crds');
  if (existsSync(beside)) return { folder: beside };
  return { url: 'https://raw.githubusercontent.com', cache: join(checkout, '.cache/crds') };
}

/** The path of one pinned CRD file, such as `crdFile('crossplane', 'pkg.crossplane.io_providers.yaml')`. */
export async function crdFile(name: ReleaseName, file: string, origin = defaultOrigin()): Promise<string> {
  const { repo, tag, folder, files }: Release = releases[name];
  if (!files.includes(file)) {
    throw new Error(`${file} is not a pinned CRD of ${name}. Add it to scripts/crd-releases.ts.`);
  }
  const path = join('folder' in origin ? origin.folder : origin.cache, `${name}-${tag}`, file);
  if (existsSync(path)) return path;
  if ('folder' in origin) {
    throw new Error(`${path} is missing. Copy ${folder}/${file} of ${repo} ${tag} there, or set CRDS_DIR.`);
  }
  await download(`${origin.url}/${repo}/${tag}/${folder}/${file}`, path);
  return path;
}

/** The paths of all the pinned CRD files of a release. */
export function crdFiles(name: ReleaseName, origin = defaultOrigin()): Promise<string[]> {
  return Promise.all(releases[name].files.map((file) => crdFile(name, file, origin)));
}

async function download(url: string, path: string): Promise<void> {
  const failure = (reason: string) =>
    new Error(
      `Could not download ${url}: ${reason}. To work offline, set CRDS_DIR (see docs/contributing/test-tiers.md).`,
    );
  const response = await fetch(url, { signal: AbortSignal.timeout(60_000) }).catch((error: unknown) => {
    throw failure(String(error));
  });
  if (!response.ok) throw failure(`HTTP ${response.status}`);
  // An interrupted download must not pass for a cached file.
  const partial = `${path}.${crypto.randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(partial, await response.text());
  await rename(partial, path);
}
