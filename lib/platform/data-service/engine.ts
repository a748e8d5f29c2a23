import type { z } from 'zod';
import { type Expr, type Input, str } from '../../core';
import type { TargetField } from '../platform-api';
import { type dataServiceStatus, postgresFields, redisFields } from './schema';

export type DataServiceEngine = 'postgres' | 'redis';
// eslint-disable-next-line @typescript-eslint/no-generated-empty-object-type -- it is only ever intersected with our fields
export type NoFields = Record<never, never>;

export type Fields<TEngine> = (TEngine extends 'postgres' ? typeof postgresFields : typeof redisFields) & {
  target: TargetField;
};
export type SpecSchema<TEngine, TFields extends z.ZodRawShape = NoFields> = z.ZodObject<Fields<TEngine> & TFields>;
export type StatusSchema = z.ZodObject<typeof dataServiceStatus>;
export type Spec<TEngine, TFields extends z.ZodRawShape = NoFields> = Expr<z.output<SpecSchema<TEngine, TFields>>>;

/** Where a client finds a server, and as whom. */
export interface Address {
  readonly host: Input<string>;
  readonly port: Expr<number> | number;
  readonly database: Input<string>;
  readonly username: Input<string>;
  readonly tls: boolean;
}

interface Engine {
  readonly fields: z.ZodRawShape;
  /** Starts the names of what is composed. It lets a database and a cache have one name in one namespace. */
  stem(name: Expr<string>): Expr<string>;
  readonly clientImage: string;
  /** A shell script that exits 0 only after logging in with `$password`. */
  readonly logIn: string;
  clientEnv(address: Address): Record<string, Input<string> | undefined>;
}

const text = (port: Address['port']) => (typeof port === 'number' ? String(port) : str`${port}`);

export const ENGINES: Readonly<Record<DataServiceEngine, Engine>> = {
  postgres: {
    fields: postgresFields,
    stem: (name) => name,
    clientImage: 'docker.io/library/postgres:17-bookworm',
    logIn: `PGPASSWORD=$password PGCONNECT_TIMEOUT=5 psql --no-psqlrc --no-password --quiet --output=/dev/null --command='SELECT 1'
`,
    clientEnv: ({ host, port, username, database, tls }) => ({
      PGHOST: host,
      PGPORT: text(port),
      PGUSER: username,
      PGDATABASE: database,
      PGSSLMODE: tls ? 'require' : undefined,
    }),
  },
  redis: {
    fields: redisFields,
    stem: (name) => str`${name}-redis`,
    clientImage: 'docker.io/library/redis:8.2-bookworm',
    // redis-cli exits 0 on an error reply, and carries on after a failed AUTH, so only its whole output tells.
    logIn: `answer=$(REDISCLI_AUTH=$password redis-cli -h "$REDIS_HOST" -p "$REDIS_PORT" -t 5 \${REDIS_TLS:+--tls --insecure --sni "$REDIS_HOST"} PING 2>&1)
[ "$answer" = PONG ] || { echo "$answer"; exit 1; }
`,
    clientEnv: ({ host, port, tls }) => ({
      REDIS_HOST: host,
      REDIS_PORT: text(port),
      REDIS_TLS: tls ? 'yes' : undefined,
    }),
  },
};
