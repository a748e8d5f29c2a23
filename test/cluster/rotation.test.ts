// A rotation in the simulator, with its pods' own commands run on real servers. The lab tier has the whole loop.
import { mkdirSync } from 'node:fs';
import { cellNamed, decoded, healthy, platformOf } from '../platform/data-service/cells';
import { invocation, logIn, probe } from './data-containers';
import { freePort, queryPostgres, requirePrograms, run, Sandbox, startPostgres } from './servers';

let sandbox: Sandbox;
beforeEach(() => void (sandbox = new Sandbox()));
afterEach(() => sandbox.close());

/** The server's pod and the password that it starts with, before a rotation and after. */
async function rotated(title: string) {
  const { sim, xr } = await platformOf(cellNamed(title)).settled();
  const state = () => ({
    pod: xr.resource('server').field('spec.template'),
    password: decoded(xr.resource('credentials')).password,
  });
  const before = state();
  xr.patch({ spec: { passwordRotation: 1 } });
  await sim.settle({ healthy });
  const after = state();
  expect(after.pod).not.toEqual(before.pod);
  return { before, after, prober: xr.resource('prober').field('spec.template.spec.containers[0]') };
}

test('PostgreSQL restarts with the new password, refuses the old one, and keeps its rows', async () => {
  const { before, after, prober } = await rotated('in-cluster postgres');
  const postgres = await startPostgres({ user: 'app', password: before.password });
  try {
    const probeWith = ({ password }) =>
      logIn(sandbox, prober, password, { PGHOST: postgres.host, PGPORT: `${postgres.port}` });
    await postgres.sql("CREATE TABLE orders AS SELECT 'kept' AS note");
    await expect(probeWith(after)).rejects.toThrow('password authentication failed');

    await postgres.server.stop();
    const [setPassword] = after.pod.spec.initContainers;
    const { command, env } = invocation(setPassword, setPassword.command, { POSTGRES_PASSWORD: after.password });
    await postgres.runOnData(command, env);
    await postgres.server.start();

    await probeWith(after);
    await expect(probeWith(before)).rejects.toThrow('password authentication failed');
    expect(await queryPostgres({ ...postgres, password: after.password }, 'SELECT note FROM orders')).toBe('kept');
  } finally {
    await postgres.stop();
  }
});

test('Redis restarts with the new password, refuses the old one, and keeps its keys', async () => {
  requirePrograms('redis-server', 'redis-cli');
  const { before, after, prober } = await rotated('in-cluster redis');
  const [host, port, cwd] = ['127.0.0.1', `${await freePort()}`, sandbox.path('data')];
  mkdirSync(cwd);
  const start = ({ pod, password }) => {
    const [server] = pod.spec.containers;
    const { command: words, env } = invocation(server, server.command, {
      REDIS_PASSWORD: password,
      MEMORY_LIMIT: `${2 ** 24}`,
    });
    const [command, ...args] = [...words, '--bind', host, '--port', port];
    const ready = () => probe(server, { POD_IP: host, REDIS_PORT: port }).then(() => true);
    return sandbox.start({ name: 'redis', command, args, env, cwd, ready });
  };
  const probeWith = ({ password }) => logIn(sandbox, prober, password, { REDIS_HOST: host, REDIS_PORT: port });
  const cli = ({ password }, ...words) =>
    run(['redis-cli', '-e', '-h', host, '-p', port, ...words], { env: { REDISCLI_AUTH: password } });

  const first = await start(before);
  await cli(before, 'SET', 'note', 'kept');
  await expect(probeWith(after)).rejects.toThrow('WRONGPASS');
  await first.stop();
  await start(after);

  await probeWith(after);
  await expect(probeWith(before)).rejects.toThrow('WRONGPASS');
  expect(await cli(after, 'GET', 'note')).toBe('kept');
});
