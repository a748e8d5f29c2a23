import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCondition, isListening, kinds, readManifests, ref } from '../../cluster/servers';
import { imagePrefix, upstreamProgram, upstreamSource } from './inputs';
import { layer, librariesOf } from './layers';
import { BRIDGE, type Stack } from './stack';

const namespace = 'cnpg-system';
const POSTGRES = 'ghcr.io/cloudnative-pg/postgresql';
const S3 = { port: 9000, user: 'backups', password: 'backups-password' };
const SECRET = 'backup-credentials';

/** What a platform gives as `backups.store`. */
export const BACKUP_STORE = {
  destinationPath: 's3://backups',
  endpointURL: `http://${BRIDGE}:${S3.port}`,
  s3Credentials: { accessKeyId: { name: SECRET, key: 'id' }, secretAccessKey: { name: SECRET, key: 'secret' } },
};

/** A whole prefix at its own path, with the machine's libraries that it loads, and the operator's user. */
async function prefixImage(name: string, links = {}) {
  const prefix = imagePrefix(name);
  const binaries = readdirSync(prefix, { recursive: true, encoding: 'utf8' })
    .filter((file) => /^bin\/(postgres|psql|python3)$|^lib\/.*\.so$/.test(file))
    .map((file) => join(prefix, file));
  const libraries = (await librariesOf(binaries)).filter((path) => !path.startsWith(prefix));
  const contents = await layer({
    trees: [prefix],
    links,
    copies: Object.fromEntries(libraries.map((path) => [path, path])),
    files: { '/etc/passwd': 'root:x:0:0::/:/bin/sh\npostgres:x:26:26::/tmp:/bin/sh\n' },
  });
  return { contents, settings: { User: '26', Env: [`PATH=${prefix}/bin:/usr/local/bin`] } };
}

const imageOf = (manifests) =>
  manifests.find(({ kind }) => kind === 'Deployment').spec.template.spec.containers[0].image;

/** Installs the real operator and its Barman Cloud Plugin on the target, from their manifests, and starts an S3 server. */
export async function startCloudNativePg({ edge, sandbox, registry, base, certificate }: Stack) {
  const operator = upstreamSource('cloudnative-pg/releases/cnpg-1.30.0.yaml');
  const plugin = readManifests(upstreamSource('plugin-barman-cloud/manifest.yaml'));
  const architecture = process.arch === 'x64' ? 'amd64' : process.arch;
  const manager = upstreamProgram('cloudnative-pg');
  const operatorLayer = await layer({
    copies: { '/manager': manager, [`/operator/manager_${architecture}`]: manager },
  });
  const pluginLayer = await layer({ copies: { '/manager': upstreamProgram('plugin-barman-cloud') } });
  const Entrypoint = ['/manager'];
  await registry.push(imageOf(readManifests(operator)), { layers: [base, operatorLayer], Entrypoint });
  await registry.push(imageOf(plugin), { layers: [base, pluginLayer], Entrypoint });

  const barman = await prefixImage('barman');
  const sidecar = atob(plugin.find(({ kind }) => kind === 'Secret').data.SIDECAR_IMAGE);
  await registry.push(sidecar, { ...barman.settings, layers: [base, barman.contents, pluginLayer], Entrypoint });
  // For a major upgrade the operator copies the old programs to /controller/old. Conda's still look where they were installed.
  const old = imagePrefix('postgresql-17');
  for (const [version, links] of Object.entries({ 17: {}, 18: { [old]: `/controller/old${old}` } })) {
    const { contents, settings } = await prefixImage(`postgresql-${version}`, links);
    await registry.push(`${POSTGRES}:${version}-standard-bookworm`, { ...settings, layers: [base, contents] });
  }

  const { client } = edge;
  await edge.kubectl('apply', '--server-side', '-f', operator);
  // The tier's certificate stands in for the two that cert-manager would issue.
  const data = { 'tls.crt': btoa(certificate.pem), 'tls.key': readFileSync(certificate.keyFile, 'base64') };
  for (const side of ['client', 'server']) {
    await client.apply({
      ...ref(kinds.Secret, `barman-cloud-${side}-tls`, namespace),
      type: 'kubernetes.io/tls',
      data,
    });
  }
  const own = plugin.filter(({ apiVersion }) => !apiVersion.startsWith('cert-manager.io/'));
  await edge.kubectl(
    'apply',
    '--server-side',
    '-f',
    sandbox.write('plugin.json', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: own })),
  );
  for (const name of ['cnpg-controller-manager', 'barman-cloud']) {
    await client.waitFor(ref(kinds.Deployment, name, namespace), hasCondition('Available'), { timeout: 240_000 });
  }

  await client.apply({ ...ref(kinds.Secret, SECRET, 'default'), stringData: { id: S3.user, secret: S3.password } });
  mkdirSync(sandbox.path('s3/backups'), { recursive: true });
  return sandbox.start({
    name: 'minio',
    args: ['server', sandbox.path('s3'), '--address', `:${S3.port}`],
    env: {
      HOME: sandbox.folder,
      MINIO_ROOT_USER: S3.user,
      MINIO_ROOT_PASSWORD: S3.password,
      MINIO_BROWSER: 'off',
      MINIO_UPDATE: 'off',
    },
    ready: () => isListening(S3.port),
  });
}
