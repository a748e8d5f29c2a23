import { chownSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './command';
import { freePort } from './ports';
import type { Program } from './program';
import { Sandbox } from './sandbox';
import { requirePrograms } from './search-path';

export interface PostgresOptions {
  /** The superuser. @default 'postgres' */
  readonly user?: string;
  readonly password: string;
  /** @default - the user's name */
  readonly database?: string;
}

export interface Login {
  readonly port: number;
  readonly user: string;
  readonly password: string;
  readonly database: string;
}

export interface Postgres extends Login {
  readonly host: string;
  /** The folder of its Unix socket, which asks for no password, as in the official image. */
  readonly socketFolder: string;
  /** Stopping and starting it keeps the data. */
  readonly server: Program;
  /** Runs SQL as the superuser, over the socket. */
  sql(statement: string): Promise<string>;
  /** Runs a command as the data's owner, with PGDATA set to the data's folder. Stop the server first. */
  runOnData(command: readonly string[], env: Record<string, string>): Promise<string>;
  /** Stops it, and deletes the data. */
  stop(): Promise<void>;
}

/** Runs SQL over TCP on loopback, with a password. */
export function queryPostgres({ port, user, password, database }: Login, statement: string): Promise<string> {
  const env = { PGHOST: '127.0.0.1', PGPORT: `${port}`, PGUSER: user, PGPASSWORD: password, PGDATABASE: database };
  return psql(env, statement);
}

/** Starts a real PostgreSQL on a free loopback port, with scram-sha-256 over TCP. */
export async function startPostgres(options: PostgresOptions): Promise<Postgres> {
  const { user = 'postgres', password, database = user } = options;
  requirePrograms('initdb', 'postgres', 'psql');
  return Sandbox.open(async (sandbox) => {
    const home = sandbox.path('postgres');
    const [data, passwordFile] = [join(home, 'data'), join(home, 'password')];
    mkdirSync(home, { mode: 0o700 });
    writeFileSync(passwordFile, `${password}\n`);
    // PostgreSQL refuses to run as root.
    const nobody = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
    if (nobody) for (const path of [home, passwordFile]) chownSync(path, nobody.uid, nobody.gid);
    const account = { ...nobody, cwd: home };

    const authentication = ['--auth-local=trust', '--auth-host=scram-sha-256', `--pwfile=${passwordFile}`];
    await run(['initdb', data, `--username=${user}`, '--encoding=UTF8', '--no-sync', ...authentication], account);

    const port = await freePort();
    const sqlIn = (name: string, statement: string) =>
      psql({ PGHOST: home, PGPORT: `${port}`, PGUSER: user, PGDATABASE: name }, statement);
    const server = await sandbox.start({
      ...account,
      name: 'postgres',
      args: ['-D', data, '-h', '127.0.0.1', '-p', `${port}`, '-k', home, '-c', 'fsync=off', '-c', 'shared_buffers=8MB'],
      // SIGKILL would leave its shared memory behind.
      signal: 'QUIT',
      ready: () => sqlIn('postgres', 'SELECT 1'),
    });
    if (database !== 'postgres') await sqlIn('postgres', `CREATE DATABASE "${database.replaceAll('"', '""')}"`);

    return {
      ...{ host: '127.0.0.1', port, user, password, database, socketFolder: home, server },
      sql: (statement) => sqlIn(database, statement),
      runOnData: (command, env) => run(command, { ...account, env: { ...env, PGDATA: data, TMPDIR: home } }),
      stop: () => sandbox.close(),
    };
  });
}

function psql(env: Record<string, string>, input: string): Promise<string> {
  return run(['psql', '--no-psqlrc', '--no-password', '-qAt', '--set=ON_ERROR_STOP=1'], { env, input });
}
