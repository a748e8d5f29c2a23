import { AWKWARD, invocation, logIn, probe, renderedPod } from './data-containers';
import { type Postgres, queryPostgres, run, Sandbox, startPostgres } from './servers';

let [postgres, sandbox]: [Postgres, Sandbox] = [] as any;
let [server, setPassword, prober, cloudProber]: any[] = [];

beforeAll(async () => {
  // A role's name that SQL reserves must work too.
  const spec = { database: 'user' };
  const pod = await renderedPod('in-cluster postgres', 'server', spec);
  [[server], [setPassword]] = [pod.containers, pod.initContainers];
  [prober] = (await renderedPod('in-cluster postgres', 'prober', spec)).containers;
  [cloudProber] = (await renderedPod('cnpg', 'prober', spec)).containers;
  sandbox = new Sandbox();
  postgres = await startPostgres({ user: 'user', password: 'first' });
  await postgres.sql("CREATE TABLE orders AS SELECT 'kept' AS note");
});
afterAll(() => Promise.all([postgres?.stop(), sandbox?.close()]));

const address = () => ({ PGHOST: postgres.host, PGPORT: `${postgres.port}` });
const probeLogin = (password: string, container = prober) => logIn(sandbox, container, password, address());
// In a pod the server has the default port.
const probeServer = () =>
  probe({ ...server, env: [...server.env, { name: 'PGPORT' }] }, { POD_IP: postgres.host, PGPORT: `${postgres.port}` });

test('the prober passes with the right password only, and follows a rotation', async () => {
  await probeLogin('first');
  await expect(probeLogin('wrong')).rejects.toThrow('password authentication failed');
  await expect(probeLogin('')).rejects.toThrow('no password supplied');

  await postgres.sql("ALTER ROLE CURRENT_USER PASSWORD 'rotated'");
  await expect(probeLogin('first')).rejects.toThrow('password authentication failed');
  await probeServer();
  await probeLogin('rotated');
});

test('where the status says TLS, the prober refuses a server without it', async () => {
  await expect(probeLogin('rotated', cloudProber)).rejects.toThrow('SSL was required');
});

test.each(AWKWARD)('start-up gives a volume that has data the new password %j', async (password) => {
  await postgres.server.stop();
  await expect(probeServer()).rejects.toThrow('failed (2)');
  const { command, env } = invocation(setPassword, setPassword.command, { POSTGRES_PASSWORD: password });
  await postgres.runOnData(command, env);
  await postgres.server.start();

  await probeServer();
  await probeLogin(password);
  await expect(probeLogin('rotated')).rejects.toThrow('password authentication failed');
  expect(await queryPostgres({ ...postgres, password }, 'SELECT note FROM orders')).toBe('kept');
});

test('start-up leaves an empty volume to the image', async () => {
  const { command, env } = invocation(setPassword, setPassword.command, {
    POSTGRES_PASSWORD: 'a',
    PGDATA: sandbox.path('empty'),
  });
  expect(await run(command, { env })).toBe('');
});
