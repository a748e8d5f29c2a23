import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Cluster,
  eventually,
  installCrds,
  installXrd,
  isListening,
  kinds,
  queryPostgres,
  ref,
  requirePrograms,
  Sandbox,
  startCluster,
  startPostgres,
  startRedis,
} from '.';

describe('a cluster', () => {
  let cluster: Cluster;
  beforeAll(async () => (cluster = await startCluster()));
  afterAll(() => cluster?.stop());
  const settings = (name: string) => ({ ...ref(kinds.ConfigMap, name), data: { a: '1' } });

  test('refuses an unknown field, and stores nothing on a dry run', async () => {
    const { client } = cluster;
    await expect(client.dryRun({ ...settings('dry'), dta: {} })).rejects.toThrow(/dta/);
    expect((await client.dryRun(settings('dry'))).data).toEqual({ a: '1' });
    expect(await client.find(settings('dry'))).toBeUndefined();
  });

  test('a watch hears every change, and goes on after the API server restarts', async () => {
    const { client, apiServer } = cluster;
    const namespace = await client.namespace('watched');
    const object = { ...ref(kinds.ConfigMap, 'a', namespace), data: { a: '1' } };
    const heard: string[] = [];
    const watch = await client.watch(object, { namespace }, ({ data }, event) => heard.push(`${event} ${data.a}`));
    await client.apply(object);
    await client.patch(object, { data: { a: '2' } });
    await eventually('two events', () => heard.length === 2);
    await apiServer.restart();
    await client.delete(object);
    await eventually('a third event', () => heard.length === 3);
    watch.stop();
    expect(heard).toEqual(['ADDED 1', 'MODIFIED 2', 'DELETED 2']);
  });

  test('a failed wait names the object and the check, and shows the status', async () => {
    const wait = cluster.client.waitFor(ref(kinds.Namespace, 'default'), (live) => live.status.gone, { timeout: 200 });
    await expect(wait).rejects.toThrow(/Namespace default to pass .*status\.gone[^]*phase: Active/);
  });

  test("a ServiceAccount's client has only its rights", async () => {
    await cluster.client.apply(ref(kinds.ServiceAccount, 'guest'));
    const guest = await cluster.client.asServiceAccount('guest', 'default');
    await expect(guest.list(kinds.Secret)).rejects.toThrow(/403 .*system:serviceaccount:default:guest/);
  });

  test("serves a release's kinds once its CRDs are installed", async () => {
    const object = { ...ref({ apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'Object' }, 'a'), spec: {} };
    await expect(cluster.client.dryRun(object)).rejects.toThrow(/Install its CRD first/);
    await installCrds(cluster.client, 'provider-kubernetes');
    await expect(cluster.client.dryRun(object)).rejects.toThrow(/spec.forProvider: Required/);
  });

  test("an XRD's CRD has its defaults and Crossplane's own fields", async () => {
    const spec = { type: 'object', properties: { size: { type: 'integer', default: 3 } } };
    await installXrd(cluster.client, {
      apiVersion: 'apiextensions.crossplane.io/v2',
      kind: 'CompositeResourceDefinition',
      metadata: { name: 'stores.example.org' },
      spec: {
        group: 'example.org',
        names: { kind: 'Store', plural: 'stores' },
        versions: [
          { name: 'v1', served: true, referenceable: true, schema: { openAPIV3Schema: { properties: { spec } } } },
        ],
      },
    });
    const store = ref({ apiVersion: 'example.org/v1', kind: 'Store' }, 'a');
    const stored = await cluster.client.dryRun({ ...store, spec: { crossplane: { compositionRef: { name: 'b' } } } });
    expect(stored.spec).toEqual({
      size: 3,
      crossplane: { compositionRef: { name: 'b' }, compositionUpdatePolicy: 'Automatic' },
    });
  });
});

test('PostgreSQL wants the password over TCP, and keeps its data over a restart', async () => {
  const postgres = await startPostgres({ user: 'app', password: `it's "odd" $1`, database: 'or"ders' });
  await postgres.sql('CREATE TABLE kept AS SELECT 7');
  await postgres.server.restart();
  expect(await queryPostgres(postgres, 'TABLE kept')).toBe('7');
  await expect(queryPostgres({ ...postgres, password: 'wrong' }, 'SELECT 1')).rejects.toThrow(/authentication failed/);
  await postgres.stop();
  expect(existsSync(postgres.socketFolder)).toBe(false);
});

test('Redis wants its password', async () => {
  const redis = await startRedis({ password: 'first' });
  await redis.command('CONFIG', 'SET', 'requirepass', 'second');
  await expect(redis.command('PING')).rejects.toThrow(/NOAUTH/);
  await redis.stop();
  expect(await isListening(redis.port)).toBe(false);
});

test('a missing program is named, with its package', () => {
  const replaced = jest.replaceProperty(process, 'env', { PATH: '' });
  expect(() => requirePrograms('initdb', 'psql')).toThrow(/Not on PATH: initdb, psql\. .* postgresql`/);
  replaced.restore();
});

test('a program that ends while starting fails at once, with its log, and leaves no folder', async () => {
  let folder = '';
  const opening = Sandbox.open((sandbox) => {
    folder = sandbox.folder;
    return sandbox.start({ name: 'sh', args: ['-c', 'echo bad flag; exit 3'], ready: async () => false });
  });
  await expect(opening).rejects.toThrow(/exit code 3[^]*bad flag/);
  expect(existsSync(folder)).toBe(false);
});

test.each([
  ['is killed', `process.kill(process.pid, 'SIGKILL')`],
  ['never stops it', ''],
])('no server or file is left when its process %s', async (_, ending) => {
  const script = `require(${JSON.stringify(join(__dirname, 'postgres.ts'))})
    .startPostgres({ password: 'a' })
    .then(({ port, socketFolder }) => { console.log(JSON.stringify({ port, socketFolder })); ${ending} })`;
  const child = spawn(process.execPath, ['--require', 'tsx/cjs', '-e', script], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [[output]] = await Promise.all([once(child.stdout, 'data'), once(child, 'exit')]);
  const { port, socketFolder } = JSON.parse(output);
  await eventually('the folder to go', () => !existsSync(socketFolder));
  expect(await isListening(port)).toBe(false);
});
