import { writeFileSync } from 'node:fs';
import { CROSSPLANE_CHART, REGISTRY } from '../../../lib/crossplane/versions';
import { Sandbox } from '../../cluster/servers';
import { makeCertificate } from '../../cluster/servers/certificate';
import { baseLayer, IMAGES, pushImages } from './images';
import { requireStack } from './inputs';
import { NODES, startNode } from './node';
import { MIRROR, pushCrossplane } from './packages';
import { startRegistry } from './registry';
import { GIT_HOST, startWeb } from './web';

export const BRIDGE = '10.200.0.1';
const WEB_HOSTS = [
  ...[REGISTRY, MIRROR].map((registry) => registry.split('/')[0]),
  new URL(CROSSPLANE_CHART.repository).host,
  'registry-1.docker.io',
  'ghcr.io',
  IMAGES.host,
  GIT_HOST,
];

export type Stack = Awaited<ReturnType<typeof startStack>>;

/** Two empty clusters, `hub` and `edge`, and the registry, chart repository and Git server that they can reach. */
export function startStack() {
  requireStack();
  return Sandbox.open(async (sandbox) => {
    const nodes = Object.values(NODES);
    const hosts = [
      '127.0.0.1 localhost',
      `${BRIDGE} ${WEB_HOSTS.join(' ')}`,
      ...nodes.map((one) => `${one.address} ${one.host}`),
    ];
    writeFileSync(process.env.STACK_HOSTS, `${hosts.join('\n')}\n`);
    const certificate = await makeCertificate(sandbox, [
      ...['10.96.0.1', ...nodes.map(({ address }) => address)].map((address) => `IP:${address}`),
      ...['kubernetes.default.svc', 'barman-cloud', ...WEB_HOSTS, ...nodes.map(({ host }) => host)].map(
        (host) => `DNS:${host}`,
      ),
    ]);

    const webRoot = sandbox.path('web');
    const registry = await startRegistry(sandbox);
    const base = await baseLayer(certificate.pem);
    const [hub, edge] = await Promise.all([
      startNode(sandbox, 'hub', certificate),
      startNode(sandbox, 'edge', certificate),
      pushImages(registry, base),
      pushCrossplane(registry, base, webRoot),
    ]);
    const web = await startWeb(webRoot, registry.port, certificate);
    return {
      hub,
      edge,
      sandbox,
      webRoot,
      registry,
      base,
      certificate,
      /** For a program outside the nodes that works on the hub. */
      env: {
        HOME: sandbox.folder,
        TMPDIR: sandbox.folder,
        KUBECONFIG: hub.kubeconfigFile,
        SSL_CERT_FILE: certificate.certFile,
        GIT_SSL_CAINFO: certificate.certFile,
      },
      async stop() {
        web.stop();
        await sandbox.close();
      },
    };
  });
}
