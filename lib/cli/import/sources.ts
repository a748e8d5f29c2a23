import { checkSize, decodeText, listFiles } from '../../manifests/files';
import { type LoadedManifest, loadFile, loadText } from '../../manifests/load';
import { InputError } from '../../manifests/input-error';

/** A file or a URL. Each is read in its turn, so that a whole provider is never in memory as parsed YAML. */
export type Reading = () => LoadedManifest[] | Promise<LoadedManifest[]>;

const TIMEOUT_SECONDS = 60;

/** What there is to read at a file, a folder or a URL. */
export function readingsOf(source: string): Reading[] {
  if (/^https?:\/\//i.test(source)) return [async () => loadText(await download(source), source)];
  if (/^[a-z]{2,}:\/\//i.test(source)) {
    throw new InputError(`Cannot read ${source}: give a file, a folder, or an http or https URL.`);
  }
  return listFiles(source).map((file) => () => loadFile(file));
}

async function download(url: string): Promise<string> {
  const failure = (reason: string) => new InputError(`Cannot download ${url}: ${reason}.`);
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), TIMEOUT_SECONDS * 1000);
  try {
    const response = await fetch(url, { signal: stop.signal });
    if (!response.ok) throw failure(`the server answered ${response.status} ${response.statusText}`.trimEnd());
    if (response.headers.get('content-type')?.startsWith('text/html')) {
      throw failure('it is a web page. Give the URL of the raw file');
    }
    checkSize(Number(response.headers.get('content-length')), url);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      checkSize(size, url);
      chunks.push(chunk);
    }
    return decodeText(Buffer.concat(chunks), url);
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (stop.signal.aborted) throw failure(`it took more than ${TIMEOUT_SECONDS} seconds`);
    const { cause, message } = error as { cause?: { message?: string; code?: string }; message: string };
    throw failure([cause?.message, cause?.code].find(Boolean) ?? message);
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}
