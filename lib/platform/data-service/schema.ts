import { z } from 'zod';
import { immutable, withRules } from '../../core';

export const SIZES = ['small', 'medium', 'large'] as const;
export type DataServiceSize = (typeof SIZES)[number];

const RESERVED = "['postgres', 'template0', 'template1', 'public', 'none']";

export const postgresFields = {
  database: immutable(
    withRules(
      z
        .string()
        .max(63)
        .regex(/^[a-z][a-z0-9_]*$/),
      {
        rule: `!self.startsWith('pg_') && !(self in ${RESERVED})`,
        message: 'PostgreSQL reserves this name, so choose another',
      },
    ),
  )
    .default('app')
    .describe('The name of the database, and of the role that owns it.'),
  version: z.enum(['15', '16', '17', '18']).default('17').describe('The major version of PostgreSQL.'),
  size: z.enum(SIZES).default('small').describe('How much CPU, memory and storage it gets.'),
  existingSecret: immutable(
    z
      .string()
      .max(253)
      .regex(/^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$/),
  )
    .optional()
    .describe(
      'A Secret with the key "password", in this namespace on the database\'s cluster. Without it, one is generated.',
    ),
};

/** What every backing publishes. */
export const dataServiceStatus = {
  host: z.string().describe('The host name to connect to.'),
  port: z.int().describe('The port to connect to.'),
  database: z.string(),
  username: z.string(),
  secretName: z
    .string()
    .describe('The Secret that has the key "password", in this namespace on the cluster that target names.'),
  target: z.string().describe('The cluster from which it can be used: local, or the name of a target.'),
};

export type DataServiceStatus = z.output<z.ZodObject<typeof dataServiceStatus>>;
