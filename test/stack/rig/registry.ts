import { freePort, isListening, type Sandbox } from '../../cluster/servers';
import { digestOf, type Layer } from './layers';

const OCI = 'application/vnd.oci.image';

export interface Image {
  readonly layers: readonly Layer[];
  readonly User?: string;
  readonly Entrypoint?: readonly string[];
  readonly Cmd?: readonly string[];
  readonly Env?: readonly string[];
  readonly StopSignal?: string;
}

export type Registry = Awaited<ReturnType<typeof startRegistry>>;

/** A real registry on loopback. A repository's name in it starts with the host that it stands in for. */
export async function startRegistry(sandbox: Sandbox) {
  const port = await freePort();
  const config = {
    version: '0.1',
    http: { addr: `127.0.0.1:${port}` },
    storage: { filesystem: { rootdirectory: sandbox.path('registry') } },
  };
  const args = ['serve', sandbox.write('registry.yml', JSON.stringify(config))];
  await sandbox.start({ name: 'docker-registry', args, ready: () => isListening(port) });

  async function send(method: string, path: string, body?: Buffer, type = 'application/octet-stream') {
    const url = new URL(path, `http://127.0.0.1:${port}/v2/`);
    const response = await fetch(url, { method, body: body as BodyInit, headers: { 'content-type': type } });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return response;
  }

  const holders = new Map<string, string>();
  async function pushBlob(repository: string, mediaType: string, { bytes, digest, annotations }: Layer) {
    const from = holders.get(digest);
    const upload = await send('POST', `${repository}/blobs/uploads/${from ? `?mount=${digest}&from=${from}` : ''}`);
    if (!from) await send('PUT', `${upload.headers.get('location')}&digest=${digest}`, bytes);
    holders.set(digest, repository);
    return { mediaType, digest, size: bytes.length, annotations };
  }

  async function push(reference: string, { layers, ...settings }: Image): Promise<void> {
    const [repository, tag] = reference.split(':');
    const bytes = Buffer.from(
      JSON.stringify({
        os: 'linux',
        architecture: process.arch === 'x64' ? 'amd64' : process.arch,
        config: { Env: ['PATH=/usr/local/bin'], ...settings },
        rootfs: { type: 'layers', diff_ids: layers.map(({ digest }) => digest) },
      }),
    );
    const manifest = {
      schemaVersion: 2,
      mediaType: `${OCI}.manifest.v1+json`,
      config: await pushBlob(repository, `${OCI}.config.v1+json`, { bytes, digest: digestOf(bytes) }),
      layers: await Promise.all(layers.map((one) => pushBlob(repository, `${OCI}.layer.v1.tar`, one))),
    };
    await send('PUT', `${repository}/manifests/${tag}`, Buffer.from(JSON.stringify(manifest)), manifest.mediaType);
  }

  return { port, push };
}
