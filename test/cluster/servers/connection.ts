import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { text } from 'node:stream/consumers';
import type { KindRef } from './resource';

export interface Endpoint {
  readonly url: string;
  /** PEM. */
  readonly ca: string;
  readonly token: string;
}

interface RequestOptions {
  readonly body?: unknown;
  readonly contentType?: string;
  readonly query?: Record<string, string | undefined>;
  readonly signal?: AbortSignal;
}

/** The API server's refusal, in its own words. */
export class ApiError extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

/** HTTP to one API server, and the discovery of its paths. */
export class Connection {
  private readonly discovered = new Map<string, { name: string; namespaced: boolean }>();

  constructor(readonly endpoint: Endpoint) {}

  async open(method: string, path: string, options: RequestOptions = {}): Promise<IncomingMessage> {
    const { body, contentType = 'application/json', query = {}, signal } = options;
    const url = new URL(path, this.endpoint.url);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${this.endpoint.token}`,
      'content-type': contentType,
      'content-length': Buffer.byteLength(payload),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url, { method, headers, signal, ca: this.endpoint.ca }, resolve).on('error', reject).end(payload);
    });
    const code = response.statusCode ?? 0;
    if (code < 300) return response;
    const answer = await text(response);
    const isStatus = response.headers['content-type'] === 'application/json';
    throw new ApiError(code, `${method} ${path}: ${code} ${isStatus ? JSON.parse(answer).message : answer}`);
  }

  async json(method: string, path: string, options?: RequestOptions): Promise<any> {
    return JSON.parse(await text(await this.open(method, path, options)));
  }

  /** The path of a kind's collection. With no namespace, that of all namespaces. */
  async collection({ apiVersion, kind }: KindRef, namespace?: string): Promise<string> {
    const base = `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion}`;
    if (!this.discovered.has(`${base}/${kind}`)) {
      const { resources = [] } = (await this.json('GET', base).catch(unlessNotFound)) ?? {};
      for (const each of resources) if (!each.name.includes('/')) this.discovered.set(`${base}/${each.kind}`, each);
    }
    const found = this.discovered.get(`${base}/${kind}`);
    if (!found) throw new Error(`The API server does not serve ${kind} in ${apiVersion}. Install its CRD first.`);
    return `${base}${found.namespaced && namespace ? `/namespaces/${namespace}` : ''}/${found.name}`;
  }
}

export function unlessNotFound(error: unknown): undefined {
  if (error instanceof ApiError && error.code === 404) return undefined;
  throw error;
}
