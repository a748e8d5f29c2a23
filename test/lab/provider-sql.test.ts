import { Testing } from 'cdk8s';
import * as x from 'cdk8s-crossplane';
import { z } from 'zod';
import { conditionOf, eventually, kinds, type Postgres, queryPostgres, ref, startPostgres } from '../cluster/servers';
import { platform } from '../composition/platform';
import { isGreen, type Lab, messagesOf, startLab } from './rig';

const PATIENT = { timeout: 120_000, interval: 300 };
const apiVersion = 'postgresql.sql.m.crossplane.io/v1alpha1';
const sql = (kind: string): x.Kind<any, any> => ({
  apiVersion,
  kind,
  plural: `${kind.toLowerCase()}s`,
  scope: 'Namespaced',
  category: 'managed',
});
const [Role, Database] = [sql('Role'), sql('Database')];

// The provider cannot update a role that has only some of these.
const PRIVILEGES = {
  login: true,
  inherit: true,
  superUser: false,
  createDb: false,
  createRole: false,
  replication: false,
  bypassRls: false,
};

const fields = {
  database: z.boolean().default(true),
  existing: z.string().optional(),
  retain: z.boolean().default(false),
  encoding: z.string().default('UTF8'),
};

function output() {
  const { chart } = platform(fields, (c, { chart, spec, metadata }) => {
    new x.Provider(chart, 'sql', {
      package: 'example.org/crossplane-contrib/provider-sql:v0.16.0',
      groups: ['*.sql.m.crossplane.io'],
      // It exits when it counts the kinds of other databases, whose CRDs are not installed here.
      args: ['--poll=3s', '--poll-state-metric=24h'],
    });
    const providerConfigRef = { kind: 'ProviderConfig', name: 'default' };
    const role = c.resource('role', Role, {
      spec: {
        providerConfigRef,
        forProvider: { privileges: PRIVILEGES },
        writeConnectionSecretToRef: { name: x.str`${metadata.name}-role` },
      },
    });
    const forProvider = { owner: role.name, encoding: spec.encoding };
    const options = { when: spec.database, adopt: spec.existing, retain: spec.retain, dependsOn: [role] };
    c.resource(
      'database',
      Database,
      { metadata: { name: metadata.name }, spec: { providerConfigRef, forProvider } },
      options,
    );
    c.connectionSecret({ user: role.connectionDetail('username'), password: role.connectionDetail('password') });
  });
  return Testing.synth(chart);
}

let lab: Lab;
let postgres: Postgres;
beforeAll(async () => {
  [lab, postgres] = await Promise.all([
    startLab({ platform: output(), targetAccess: [], coreArgs: ['--circuit-breaker-burst=1000'] }),
    startPostgres({ password: 'admin-password' }),
  ]);
  const stringData = {
    username: postgres.user,
    password: postgres.password,
    endpoint: postgres.host,
    port: `${postgres.port}`,
  };
  const credentials = { source: 'PostgreSQLConnectionSecret', connectionSecretRef: { name: 'admin' } };
  await lab.controlPlane.client.apply({ ...ref(kinds.Secret, 'admin', 'default'), stringData });
  await lab.controlPlane.client.apply({
    ...ref({ apiVersion, kind: 'ProviderConfig' }, 'default', 'default'),
    spec: { sslMode: 'disable', credentials },
  });
});
afterAll(() => Promise.all([lab?.stop(), postgres?.stop()]));

const apply = (name, spec) =>
  lab.controlPlane.client.apply({
    apiVersion: 'example.org/v1alpha1',
    kind: 'App',
    metadata: { name, namespace: 'default' },
    spec,
  });
const until = (xr, holds) => lab.controlPlane.client.waitFor(xr, holds, PATIENT);
const exists = async (name) =>
  (await postgres.sql(`SELECT count(*) FROM pg_database WHERE datname = '${name}'`)).trim() === '1';
const inDatabase = (database, statement) => queryPostgres({ ...postgres, database }, statement);

async function remove(xr) {
  const { client } = lab.controlPlane;
  await client.delete(xr);
  await client.waitUntilGone(ref(Database, xr.metadata.name, 'default'), PATIENT);
}

test.concurrent('Ready means that the connection Secret logs in, and deleting the XR drops the database', async () => {
  const xr = await until(await apply('orders', {}), isGreen);
  const { data } = await lab.controlPlane.client.get(ref(kinds.Secret, 'orders-app-connection', 'default'));
  const [user, password] = [data.user, data.password].map((value) => Buffer.from(value, 'base64').toString());
  const answer = await queryPostgres(
    { port: postgres.port, user, password, database: 'orders' },
    'SELECT current_user',
  );
  expect(answer.trim()).toBe(user);
  await remove(xr);
  expect(await exists('orders')).toBe(false);
});

test.concurrent("a database that the server refuses turns the XR red, with the server's words", async () => {
  const xr = await until(await apply('refused', { encoding: 'NOSUCH' }), (now) =>
    messagesOf(now).includes('not a valid encoding name'),
  );
  expect(conditionOf(xr, 'Ready').status).toBe('False');
});

test.concurrent('a retained database outlives its XR with its rows, and an existing XR adopts it', async () => {
  const first = await until(await apply('kept', { retain: true }), isGreen);
  await inDatabase('kept', 'CREATE TABLE notes AS SELECT 42 AS answer');
  await remove(first);

  const heir = await until(await apply('heir', { database: false }), isGreen);
  await apply('heir', { database: true, existing: 'kpet' });
  await until(heir, (now) => messagesOf(now).includes('external resource does not exist'));
  expect(await exists('kpet')).toBe(false);

  await apply('heir', { database: true, existing: 'kept' });
  await until(heir, (now) => isGreen(now) && now.spec.existing === 'kept');
  expect((await inDatabase('kept', 'SELECT answer FROM notes')).trim()).toBe('42');
  await eventually('the new owner', async () =>
    (await postgres.sql("SELECT datdba::regrole FROM pg_database WHERE datname = 'kept'")).includes('heir-role'),
  );
});
