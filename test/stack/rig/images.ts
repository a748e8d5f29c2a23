import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { SMOKE_TEST_IMAGE } from '../../../lib/crossplane/versions';
import { ENGINES } from '../../../lib/platform/data-service/engine';
import { run } from '../../cluster/servers';
import { upstreamSource } from './inputs';
import { layer, type Layer, librariesOf } from './layers';
import type { Registry } from './registry';

/** Images that exist only here. */
export const IMAGES = {
  host: 'images.example.org',
  app: 'images.example.org/app:1',
  nextApp: 'images.example.org/app:2',
  missing: 'images.example.org/app:missing',
  asRoot: 'images.example.org/app:root',
  crashing: 'images.example.org/app:crashing',
};

/** A release of an app that migrates. The release `broken` fails to. */
export const shopImage = (release: string) => `${IMAGES.host}/shop:${release}`;

const SHELL = 'sh bash env sleep cat chmod cp cut dirname getent id ls mkdir mktemp rm sha256sum true false'.split(' ');

/** What every image starts from: a shell, a few users, and trust in the tier's certificate. */
export async function baseLayer(certificate: string): Promise<Layer> {
  const users = { root: 0, app: 101, postgres: 999, nonroot: 65532, nobody: 65534 };
  const lines = (line: (name: string, id: number) => string) =>
    Object.entries(users)
      .map(([name, id]) => `${line(name, id)}\n`)
      .join('');
  return layer({
    programs: SHELL,
    copies: { '/bin/sh': '/bin/sh' },
    files: {
      '/etc/passwd': lines((name, id) => `${name}:x:${id}:${id}::/tmp:/bin/sh`),
      '/etc/group': lines((name, id) => `${name}:x:${id}:`),
      '/etc/ssl/certs/ca-certificates.crt': certificate,
    },
    scratch: ['/tmp'],
  });
}

async function postgresLayer(): Promise<Layer> {
  const [share, modules, bin] = (await run(['pg_config', '--sharedir', '--pkglibdir', '--bindir'])).split('\n');
  const needed = readdirSync(modules)
    .filter((file) => /^(plpgsql|dict_snowball)\.so$/.test(file))
    .map((file) => join(modules, file));
  const shared = readdirSync(share).filter((file) =>
    /^(postgres|pg_|system_|information_|snowball_|sql_|extension$|timezone|tsearch_|zoneinfo$)/.test(file),
  );
  const paths = [
    ...needed,
    ...(await librariesOf(needed)),
    ...shared.map((file) => join(share, file)),
    join(bin, 'postgres'),
  ];
  return layer({
    programs: ['postgres', 'initdb', 'pg_ctl', 'pg_isready', 'psql'],
    copies: {
      ...Object.fromEntries(paths.filter((path) => existsSync(path)).map((path) => [path, path])),
      '/entrypoint.sh': upstreamSource('postgres/17/bookworm/docker-entrypoint.sh'),
    },
    scratch: ['/docker-entrypoint-initdb.d', '/var/run/postgresql'],
  });
}

/** Pushes stand-ins for the public images that the platforms name, under those names, and the tier's own. */
export async function pushImages({ push }: Registry, base: Layer): Promise<void> {
  const node = await layer({ programs: ['node'], copies: { '/app.cjs': join(__dirname, 'app.cjs') } });
  const postgres = await postgresLayer();
  const redis = await layer({ programs: ['redis-server', 'redis-cli'] });
  const app = { layers: [base, postgres, node], User: '101', Cmd: ['node', '/app.cjs'] };

  await push(`${IMAGES.host}/pause:1`, { layers: [base], Entrypoint: ['sleep', 'infinity'] });
  await push(IMAGES.app, app);
  await push(IMAGES.nextApp, { ...app, Cmd: [...app.Cmd, 'next'] });
  await push(IMAGES.asRoot, { ...app, User: '0' });
  await push(IMAGES.crashing, { ...app, Cmd: ['false'] });
  await push('docker.io/nginxinc/nginx-unprivileged:1.27-alpine', app);
  await push('docker.io/library/memcached:1.6.38-alpine', {
    ...app,
    Entrypoint: ['env', 'PORT=11211', ...app.Cmd],
    Cmd: [],
  });
  for (const release of ['1', '2', '3', 'broken']) {
    const Env = ['PATH=/usr/local/bin', `RELEASE=${release}`];
    await push(shopImage(release), { layers: [...app.layers, redis], User: app.User, Entrypoint: app.Cmd, Env });
  }
  await push(SMOKE_TEST_IMAGE, { layers: app.layers });
  await push(ENGINES.redis.clientImage, { layers: [base, redis], Cmd: ['redis-server'] });
  await push(ENGINES.postgres.clientImage, {
    layers: [base, postgres],
    Entrypoint: ['bash', '/entrypoint.sh'],
    Cmd: ['postgres', '-c', 'listen_addresses=*'],
    StopSignal: 'SIGINT',
  });
}
