import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isOnPath } from '../../cluster/servers/search-path';

const ON_PATH = [
  ...['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kube-proxy', 'kubelet', 'kubectl'],
  ...['containerd', 'crun', 'coredns', 'iptables', 'conntrack', 'docker-registry', 'helm', 'git', 'openssl'],
  ...['postgres', 'pg_config', 'redis-server', 'minio'],
];

/** Fails unless this is inside the tier's namespaces, with all that a node is made of on PATH. */
export function requireStack(): void {
  if (!process.env.STACK_HOSTS) throw new Error('These tests start kubelets. Run them with `npm run test:stack`.');
  const missing = ON_PATH.filter((name) => !isOnPath(name));
  if (missing.length > 0) throw new Error(`Not on PATH: ${missing.join(', ')}. See docs/contributing/test-tiers.md.`);
}

function under(variable: string, path: string): string {
  const file = join(process.env[variable] ?? '/unset', path);
  if (!existsSync(file)) throw new Error(`$${variable} has no ${path}. See docs/contributing/test-tiers.md.`);
  return file;
}

export const upstreamProgram = (name: string) => under('CROSSPLANE_BIN_DIR', name);

/** A file of an upstream repository, such as `crossplane/cluster/crds`. */
export const upstreamSource = (path: string) => under('UPSTREAM_SOURCE_DIR', path);

/** A conda prefix that an image is made of. */
export const imagePrefix = (name: string) => under('IMAGE_PREFIX_DIR', name);
