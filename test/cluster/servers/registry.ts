import { createHash, randomUUID, sign, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { makeCertificate } from './certificate';
import { freePort, isListening } from './ports';
import { Sandbox } from './sandbox';
import { isOnPath } from './search-path';

const digestOf = (bytes: Buffer) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

/**
 * Starts a real OCI registry on a free loopback port. As public registries do, it wants a token even for a pull. Its
 * token server gives anyone one for the repositories under `public/`.
 */
export async function startRegistry() {
  if (!isOnPath('docker-registry')) {
    throw new Error(
      "Not on PATH: docker-registry. It is Debian's package of that name. See docs/contributing/test-tiers.md.",
    );
  }
  return Sandbox.open(async (sandbox) => {
    const { certFile, keyFile, pem } = await makeCertificate(sandbox);
    const [port, tokenPort] = [await freePort(), await freePort()];
    const host = `127.0.0.1:${port}`;

    function tokenFor(name: string, actions: string[], service = 'registry') {
      const now = Math.floor(Date.now() / 1000);
      const header = { typ: 'JWT', alg: 'ES256', x5c: [new X509Certificate(pem).raw.toString('base64')] };
      const access = [{ type: 'repository', name, actions }];
      const claims = { iss: 'tests', aud: service, nbf: now - 60, exp: now + 600, jti: randomUUID(), access };
      const text = [header, claims].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
      const signature = sign('sha256', Buffer.from(text), { key: readFileSync(keyFile), dsaEncoding: 'ieee-p1363' });
      return `${text}.${signature.toString('base64url')}`;
    }
    const tokens = createServer((request, response) => {
      const query = new URL(request.url, 'http://127.0.0.1').searchParams;
      const [, name, action] = query.get('scope').split(':');
      const token = tokenFor(
        name,
        name.startsWith('public/') && action === 'pull' ? ['pull'] : [],
        query.get('service'),
      );
      response.end(JSON.stringify({ token }));
    });
    await once(tokens.listen(tokenPort, '127.0.0.1').unref(), 'listening');

    const config = {
      version: '0.1',
      http: { addr: host },
      storage: { filesystem: { rootdirectory: sandbox.path('data') } },
      auth: {
        token: {
          realm: `http://127.0.0.1:${tokenPort}/token`,
          service: 'registry',
          issuer: 'tests',
          rootcertbundle: certFile,
        },
      },
    };
    const args = ['serve', sandbox.write('config.yml', JSON.stringify(config))];
    await sandbox.start({ name: 'docker-registry', args, ready: () => isListening(port) });

    async function send(name: string, method: string, url: string, body?: Buffer, type = 'application/octet-stream') {
      const headers = { authorization: `Bearer ${tokenFor(name, ['pull', 'push'])}`, 'content-type': type };
      const response = await fetch(new URL(url, `http://${host}/v2/${name}/`), {
        method,
        headers,
        body: body && new Uint8Array(body),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${method} ${url}: ${response.status} ${text}`);
      return response;
    }

    return {
      host,
      /** Uploads a blob, and gives its descriptor. */
      async pushBlob(name: string, mediaType: string, bytes: Buffer) {
        const place = (await send(name, 'POST', 'blobs/uploads/')).headers.get('location');
        await send(name, 'PUT', `${place}&digest=${digestOf(bytes)}`, bytes);
        return { mediaType, digest: digestOf(bytes), size: bytes.length };
      },
      /** Uploads a manifest or an index, and gives its descriptor. */
      async pushManifest(name: string, tag: string, manifest) {
        const bytes = Buffer.from(JSON.stringify({ schemaVersion: 2, ...manifest }));
        await send(name, 'PUT', `manifests/${tag}`, bytes, manifest.mediaType);
        return { mediaType: manifest.mediaType, digest: digestOf(bytes), size: bytes.length };
      },
      /** The file in which the registry keeps a blob or a manifest. */
      fileOf: (digest: string) =>
        sandbox.path(`data/docker/registry/v2/blobs/sha256/${digest.slice(7, 9)}/${digest.slice(7)}/data`),
      async stop() {
        tokens.close().closeAllConnections();
        await sandbox.close();
      },
    };
  });
}
