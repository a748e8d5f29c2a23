import { randomUUID } from 'node:crypto';
import { makeCertificate } from './certificate';
import { Client } from './client';
import { freePort, isListening } from './ports';
import type { Program } from './program';
import { kinds, ref } from './resource';
import { Sandbox } from './sandbox';
import { requirePrograms } from './search-path';

export interface ClusterOptions {
  /** Run kube-controller-manager: workload status, garbage collection and ClusterRole aggregation. @default false */
  readonly controllers?: boolean;
}

export interface Cluster {
  /** Has every right. */
  readonly client: Client;
  /** The same rights, for kubectl and helm. */
  readonly kubeconfigFile: string;
  readonly etcd: Program;
  readonly apiServer: Program;
  /** Its garbage collector looks for new CRDs every 30 s. Restart it to have it look now. */
  readonly controllerManager?: Program;
  stop(): Promise<void>;
}

const flags = (values: Record<string, string | number | boolean>) =>
  Object.entries(values).map(([name, value]) => `--${name}=${value}`);

/** Starts a real etcd and kube-apiserver on free loopback ports. */
export async function startCluster({ controllers = false }: ClusterOptions = {}): Promise<Cluster> {
  requirePrograms('openssl', 'etcd', 'kube-apiserver', ...(controllers ? (['kube-controller-manager'] as const) : []));
  return Sandbox.open(async (sandbox) => {
    const { certFile, keyFile, pem } = await makeCertificate(sandbox);
    const [etcdPort, peerPort, port] = await Promise.all([freePort(), freePort(), freePort()]);
    const [etcdUrl, peerUrl] = [`http://127.0.0.1:${etcdPort}`, `http://127.0.0.1:${peerPort}`];
    const token = randomUUID();
    const client = new Client({ url: `https://127.0.0.1:${port}`, ca: pem, token });
    const kubeconfigFile = sandbox.write('kubeconfig', client.kubeconfig());

    const etcd = await sandbox.start({
      name: 'etcd',
      args: flags({
        'data-dir': sandbox.path('etcd'),
        'listen-client-urls': etcdUrl,
        'advertise-client-urls': etcdUrl,
        'listen-peer-urls': peerUrl,
        'initial-advertise-peer-urls': peerUrl,
        'initial-cluster': `default=${peerUrl}`,
        'unsafe-no-fsync': true,
      }),
      ready: () => isListening(etcdPort),
    });

    const apiServer = await sandbox.start({
      name: 'kube-apiserver',
      // It is the busiest program in a lab, and has memory to spare.
      env: { GOGC: '300' },
      args: flags({
        'etcd-servers': etcdUrl,
        'bind-address': '127.0.0.1',
        'advertise-address': '127.0.0.1',
        'secure-port': port,
        // The default reconciler refuses to advertise a loopback address.
        'endpoint-reconciler-type': 'none',
        'tls-cert-file': certFile,
        'tls-private-key-file': keyFile,
        'token-auth-file': sandbox.write('tokens.csv', `${token},admin,admin,system:masters\n`),
        'authorization-mode': 'RBAC',
        'service-account-issuer': 'https://kubernetes.default.svc',
        'service-account-key-file': certFile,
        'service-account-signing-key-file': keyFile,
        'service-cluster-ip-range': '198.19.0.0/16',
        // That plugin refuses pods until a controller has made the namespace's default account.
        ...(!controllers && { 'disable-admission-plugins': 'ServiceAccount' }),
      }),
      ready: async () => (await client.raw('/readyz')) && client.get(ref(kinds.Namespace, 'default')),
    });

    const controllerManager = controllers
      ? await sandbox.start({
          name: 'kube-controller-manager',
          args: flags({
            kubeconfig: kubeconfigFile,
            'secure-port': 0,
            'leader-elect': false,
            // No node sends heartbeats, so that controller would mark every pod unready.
            controllers: '*,-node-lifecycle-controller',
            'service-account-private-key-file': keyFile,
            'root-ca-file': certFile,
            'flex-volume-plugin-dir': sandbox.path('volume-plugins'),
            'kube-api-qps': 200,
            'kube-api-burst': 400,
          }),
          ready: () => client.get(ref(kinds.ServiceAccount, 'default', 'default')),
        })
      : undefined;

    return { client, kubeconfigFile, etcd, apiServer, controllerManager, stop: () => sandbox.close() };
  });
}
