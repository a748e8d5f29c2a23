import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { type IncomingMessage, request, type ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Certificate } from '../../cluster/servers/certificate';

export const GIT_HOST = 'git.example.org';

/**
 * What the nodes take for the internet: one HTTPS server for every host name. It leads to the registry, where each host
 * has repositories of its own, to the Git repositories in `root`, and otherwise to the files in `root`.
 */
export async function startWeb(root: string, registryPort: number, { certFile, keyFile }: Certificate) {
  mkdirSync(root, { recursive: true });
  const serve = (incoming: IncomingMessage, response: ServerResponse) => {
    if (incoming.url.startsWith('/v2/')) return toRegistry(incoming, response, registryPort);
    if (incoming.headers.host === GIT_HOST) return toGit(incoming, response, root);
    const file = join(root, new URL(incoming.url, 'https://web').pathname);
    return existsSync(file) ? pipeline(createReadStream(file), response) : response.writeHead(404).end();
  };
  const server = createServer({ cert: readFileSync(certFile), key: readFileSync(keyFile) }, (incoming, response) => {
    Promise.resolve(serve(incoming, response)).catch(() => response.destroy());
  });
  await once(server.listen(443).unref(), 'listening');
  return { stop: () => server.close().closeAllConnections() };
}

async function toRegistry({ url, method, headers }: IncomingMessage, response: ServerResponse, port: number) {
  // containerd asks for docker.io under the name registry-1.docker.io.
  const host = headers.host.replace(/^registry-1\./, '');
  const path = url === '/v2/' ? url : url.replace('/v2/', `/v2/${host}/`);
  const [answer] = await once(request({ host: '127.0.0.1', port, path, method, headers }).end(), 'response');
  await pipeline(answer, response.writeHead(answer.statusCode, answer.headers));
}

async function toGit(incoming: IncomingMessage, response: ServerResponse, root: string) {
  const { pathname, search } = new URL(incoming.url, 'https://web');
  const backend = spawn('git', ['http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      REQUEST_METHOD: incoming.method,
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: incoming.headers['content-type'],
      HTTP_CONTENT_ENCODING: incoming.headers['content-encoding'],
    },
  });
  backend.stdin.on('error', () => {}).end(await buffer(incoming));
  const answer = await buffer(backend.stdout);
  const end = answer.indexOf('\r\n\r\n');
  const lines = answer.subarray(0, end).toString().split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
  response.writeHead(parseInt(Status), headers).end(answer.subarray(end + 4));
}
