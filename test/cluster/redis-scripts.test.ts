import { mkdirSync } from 'node:fs';
import { AWKWARD, invocation, logIn, probe, renderedPod } from './data-containers';
import { eventually, freePort, requirePrograms, run, Sandbox } from './servers';
import { makeCertificate } from './servers/certificate';

const LIMIT = 16 * 2 ** 20;
let sandbox: Sandbox;
let [server, prober, cloudProber]: any[] = [];

beforeAll(async () => {
  requirePrograms('redis-server', 'redis-cli', 'redis-benchmark');
  [server] = (await renderedPod('in-cluster redis', 'server')).containers;
  [prober] = (await renderedPod('in-cluster redis', 'prober')).containers;
  [cloudProber] = (await renderedPod('aws redis', 'prober')).containers;
});
beforeEach(() => {
  sandbox = new Sandbox();
  mkdirSync(sandbox.path('data'));
});
afterEach(() => sandbox.close());

const startCommand = (REDIS_PASSWORD: string) =>
  invocation(server, server.command, { REDIS_PASSWORD, MEMORY_LIMIT: `${LIMIT}` });

/** Runs the container's own command, on a free loopback port. */
async function start(password: string, ...more: string[]) {
  const [host, port] = ['127.0.0.1', `${await freePort()}`];
  const {
    command: [command, ...args],
    env,
  } = startCommand(password);
  const isServing = () => probe(server, { POD_IP: host, REDIS_PORT: port });
  const program = await sandbox.start({
    ...{ name: 'redis', command, env, cwd: sandbox.path('data'), ready: () => isServing().then(() => true) },
    args: [...args, '--bind', host, '--port', port, ...more],
  });
  const client = ['-h', host, '-p', port];
  return {
    ...{ program, isServing, client },
    cli: (...words: string[]) => run(['redis-cli', '-e', ...client, ...words], { env: { REDISCLI_AUTH: password } }),
    logIn: (given: string, container = prober, REDIS_PORT = port) =>
      logIn(sandbox, container, given, { REDIS_HOST: host, REDIS_PORT }),
  };
}

test.each(AWKWARD)('the server wants exactly the password %j', async (password) => {
  const redis = await start(password);
  await redis.logIn(password);
  await expect(redis.logIn(`${password} `)).rejects.toThrow('WRONGPASS');
  await expect(redis.logIn('')).rejects.toThrow(/NOAUTH|WRONGPASS/);
  expect(await run(['redis-cli', ...redis.client, 'GET', 'a'])).toContain('NOAUTH');
  expect(await run(['redis-cli', ...redis.client, '--user', 'probe', '--pass', 'a', 'GET', 'a'])).toContain('NOPERM');
});

test('the server does not start with an empty password', async () => {
  const { command, env } = startCommand('');
  await expect(run([...command, '--port', '0'], { env, cwd: sandbox.path('data') })).rejects.toThrow(
    'the password in the Secret is empty',
  );
});

test('a password changed behind its back fails the prober and not the server, until the Secret follows', async () => {
  const redis = await start('first');
  await redis.cli('ACL', 'SETUSER', 'default', 'resetpass', '>rotated');
  await expect(redis.logIn('first')).rejects.toThrow('WRONGPASS');
  await redis.isServing();
  await redis.logIn('rotated');

  await redis.program.stop();
  await expect(redis.isServing()).rejects.toThrow();
  await expect(redis.logIn('rotated')).rejects.toThrow('Connection refused');
});

test('the prober fails on a server that has lost its password', async () => {
  const redis = await start('first');
  await redis.cli('ACL', 'SETUSER', 'default', 'nopass');
  await expect(redis.logIn('first')).rejects.toThrow('AUTH');
});

test('a restart keeps the data, and takes the new password', async () => {
  const before = await start('first');
  await before.cli('SET', 'note', 'kept');
  await before.program.stop();
  const after = await start('second');
  expect(await after.cli('GET', 'note')).toBe('kept');
  await expect(after.logIn('first')).rejects.toThrow('WRONGPASS');
});

test("twice the container's limit in writes is evicted, and stays under the limit", async () => {
  const redis = await start('first');
  await run([
    'redis-benchmark',
    ...redis.client,
    '-a',
    'first',
    ...'-t set -n 2048 -d 16384 -r 100000000 -c 1 -q'.split(' '),
  ]);
  const info = await redis.cli('INFO');
  const figure = (name: string) => Number(new RegExp(`^${name}:(\\d+)`, 'm').exec(info)![1]);
  expect(figure('maxmemory')).toBe(LIMIT / 2);
  expect(figure('evicted_keys')).toBeGreaterThan(1024);
  expect(figure('used_memory')).toBeLessThan(LIMIT);
  await redis.logIn('first');
});

test("a cloud's prober logs in over TLS, which the plain one cannot", async () => {
  const [{ certFile, keyFile }, port] = [await makeCertificate(sandbox), `${await freePort()}`];
  const redis = await start(
    'first',
    '--tls-port',
    port,
    '--tls-cert-file',
    certFile,
    '--tls-key-file',
    keyFile,
    '--tls-auth-clients',
    'no',
  );
  await eventually('a login over TLS', () => redis.logIn('first', cloudProber, port).then(() => true));
  await expect(redis.logIn('wrong', cloudProber, port)).rejects.toThrow('WRONGPASS');
  await expect(redis.logIn('first', prober, port)).rejects.toThrow();
});
