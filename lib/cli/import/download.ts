import { InputError } from '../../manifests/input-error';

/** How long a server may stay silent. */
const TIMEOUT_SECONDS = 60;

export interface DownloadOptions {
  /** Throws for a body that is too large. */
  readonly checkSize: (bytes: number) => void;
  readonly headers?: Readonly<Record<string, string>>;
}

/** The answer to a GET, whatever its status. It throws an InputError where there is none. */
export async function download(url: string, options: DownloadOptions): Promise<{ response: Response; body: Buffer }> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), TIMEOUT_SECONDS * 1000);
  try {
    const response = await fetch(url, { signal: stop.signal, headers: options.headers });
    options.checkSize(Number(response.headers.get('content-length')));
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      timer.refresh();
      size += chunk.length;
      options.checkSize(size);
      chunks.push(chunk);
    }
    return { response, body: Buffer.concat(chunks) };
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { cause, message } = error as { cause?: { message?: string; code?: string }; message: string };
    const reason = [cause?.message, cause?.code].find(Boolean) ?? message;
    const why = stop.signal.aborted ? `the server sent nothing for ${TIMEOUT_SECONDS} seconds` : reason;
    throw new InputError(`Cannot download ${url}: ${why}.`);
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}

export const statusOf = ({ status, statusText }: Response) => `${status} ${statusText}`.trimEnd();
