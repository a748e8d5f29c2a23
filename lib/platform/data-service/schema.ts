import { z } from 'zod';
import { immutable, withRules } from '../../core';
import { SIZES } from './sizes';

export const POSTGRES_VERSIONS = ['15', '16', '17', '18'] as const;

// The clouds' names are here too, so that a spec that works on one backing works on all.
const RESERVED = [
  'postgres',
  'template0',
  'template1',
  'public',
  'none',
  'azure_maintenance',
  'azure_sys',
  'cloudsqladmin',
  'rdsadmin',
  'streaming_replica',
];

export const redisFields = {
  size: z.enum(SIZES).default('small').describe('How much CPU, memory and storage it gets.'),
  existingSecret: immutable(
    z
      .string()
      .max(253)
      .regex(/^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$/),
  )
    .optional()
    .describe(
      'A Secret with the key "password", in this namespace: on the cluster that runs the server or, for a cloud, on ' +
        'the control plane. Without it, one is generated.',
    ),
  passwordRotation: z
    .int()
    .min(1)
    .optional()
    .describe('A new number gives the server a new password: a generated one, or the one in existingSecret.'),
};

export const postgresFields = {
  database: immutable(
    withRules(
      z
        .string()
        .max(63)
        .regex(/^[a-z][a-z0-9_]*$/),
      {
        rule: `!self.startsWith('pg_') && !(self in ['${RESERVED.join("', '")}'])`,
        message: 'PostgreSQL reserves this name, so choose another',
      },
    ),
  )
    .default('app')
    .describe('The name of the database.'),
  version: z.enum(POSTGRES_VERSIONS).default('17').describe('The major version of PostgreSQL.'),
  ...redisFields,
};

/** What every backing publishes. */
export const dataServiceStatus = {
  host: z.string().describe('The host name to connect to.'),
  port: z.int().describe('The port to connect to.'),
  database: z.string().describe("The database's name or, for Redis, its number."),
  username: z.string().describe('The user to log in as.'),
  secretName: z
    .string()
    .describe('The Secret that has the key "password", in this namespace on the cluster that target names.'),
  secretVersion: z.string().optional().describe('Changes whenever the Secret does, unless that is an existingSecret.'),
  secretVersionFrom: z
    .string()
    .optional()
    .describe('For an existingSecret, a Secret in the control plane that changes whenever it does. Otherwise empty.'),
  target: z.string().describe('The cluster from which it can be used: local, or the name of a target.'),
  tls: z.boolean().describe('Whether to connect with TLS.'),
  caCertificate: z.string().describe("The server's own CA in PEM, where its platform reports one. Otherwise empty."),
};

/** The status of a data service, on any backing. */
export type DataServiceStatus = z.output<z.ZodObject<typeof dataServiceStatus>>;
