import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const packages = {
  etcd: 'etcd',
  'kube-apiserver': 'kubernetes-server=1.34',
  'kube-controller-manager': 'kubernetes-server=1.34',
  kubectl: 'kubernetes-client',
  helm: 'kubernetes-helm',
  initdb: 'postgresql',
  postgres: 'postgresql',
  psql: 'postgresql',
  'redis-server': 'redis-server',
  'redis-cli': 'redis-server',
  lua: 'lua',
  openssl: 'openssl',
};

export function isOnPath(name: string): boolean {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, name)));
}

/** Fails unless all the programs are on PATH, naming each one that is not and how to get it. */
export function requirePrograms(...names: (keyof typeof packages)[]): void {
  const missing = names.filter((name) => !isOnPath(name));
  if (missing.length === 0) return;
  const install = [...new Set(missing.map((name) => packages[name]))].join(' ');
  throw new Error(
    `Not on PATH: ${missing.join(', ')}. Run \`micromamba create -p DIR -c conda-forge ${install}\`, ` +
      'and put DIR/bin on PATH. See docs/contributing/test-tiers.md.',
  );
}
