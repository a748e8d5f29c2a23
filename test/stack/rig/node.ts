import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, eventually, hasCondition, kinds, ref, run, type Sandbox } from '../../cluster/servers';
import type { Certificate } from '../../cluster/servers/certificate';

/** The two clusters, under the host names that kind would give them. */
export const NODES = {
  hub: { host: 'hub-control-plane', address: '10.200.0.11' },
  edge: { host: 'edge-control-plane', address: '10.200.0.12' },
};

export type Node = Awaited<ReturnType<typeof startNode>>;

const VOLUMES = 8;

/** Starts a cluster of one real node, on the tier's bridge. */
export async function startNode(sandbox: Sandbox, name: keyof typeof NODES, certificate: Certificate) {
  const { host, address } = NODES[name];
  const folder = sandbox.path(name);
  const client = new Client({ url: `https://${host}:6443`, ca: certificate.pem, token: randomUUID() });
  const kubeconfigFile = join(folder, 'kubeconfig');
  mkdirSync(folder);
  writeFileSync(join(folder, 'tokens.csv'), `${client.endpoint.token},admin,1,system:masters\n`);
  writeFileSync(kubeconfigFile, client.kubeconfig());

  const namespaces = '--net --mount --pid --uts --fork --mount-proc --kill-child'.split(' ');
  const program = await sandbox.start({
    name,
    command: 'unshare',
    args: [...namespaces, 'bash', join(__dirname, 'node.sh'), host, address, certificate.folder],
    cwd: folder,
    ready: async () => true,
  });
  const link = `${name}-${program.pid}`;
  await eventually(
    `${name} to have a network of its own`,
    () => !readFileSync(`/proc/${program.pid}/net/dev`, 'utf8').includes('stack'),
  );
  await run(['ip', 'link', 'add', link, 'type', 'veth', 'peer', 'name', 'eth0', 'netns', String(program.pid)]);
  await run(['ip', 'link', 'set', link, 'master', 'stack', 'up']);
  await client.waitFor(ref(kinds.Node, host), hasCondition('Ready'), { interval: 1000 }).catch(async (error) => {
    const logs = await run(['sh', '-c', 'tail -n 3 *.log'], { cwd: folder });
    throw new Error(`${error.message}\n${program.log()}\n${logs}`);
  });
  await client.waitFor(ref(kinds.ServiceAccount, 'default', 'default'));
  await addVolumes(client, folder, host);

  const kubectl = (...args: string[]) =>
    run(['kubectl', '--kubeconfig', kubeconfigFile, '--cache-dir', join(folder, 'cache'), ...args]);
  return { client, kubeconfigFile, kubectl };
}

/** There is no provisioner, so claims get local volumes that are made beforehand. These honour fsGroup. */
async function addVolumes(client: Client, folder: string, host: string): Promise<void> {
  await client.apply({
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: 'local', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
    provisioner: 'kubernetes.io/no-provisioner',
    allowVolumeExpansion: true,
  });
  const here = { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values: [host] }] };
  for (let number = 1; number <= VOLUMES; number++) {
    const path = join(folder, `volume-${number}`);
    mkdirSync(path);
    await client.apply({
      ...ref(kinds.PersistentVolume, `volume-${number}`),
      spec: {
        storageClassName: 'local',
        capacity: { storage: '100Gi' },
        accessModes: ['ReadWriteOnce'],
        local: { path },
        nodeAffinity: { required: { nodeSelectorTerms: [here] } },
      },
    });
  }
}
