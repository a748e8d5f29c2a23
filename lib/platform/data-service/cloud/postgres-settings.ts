import { z } from 'zod';
import { withRules } from '../../../core';

export const ADMINISTRATOR = 'dbadmin';

const RESERVED =
  "['admin', 'administrator', 'root', 'guest', 'public', 'azure_superuser', 'azure_pg_admin', 'rdsadmin']";

/** The settings that PostgreSQL has on every cloud. */
export function postgresSettings(fewestBackupDays: number) {
  return {
    username: withRules(
      z
        .string()
        .max(63)
        .regex(/^[a-z][a-z0-9_]*$/),
      {
        rule: `!self.startsWith('pg_') && !(self in ${RESERVED})`,
        message: 'a cloud reserves this name, so choose another',
      },
    )
      .optional()
      .describe(`The user that applications log in as. Without it, ${ADMINISTRATOR}.`),
    backupRetentionDays: z.int().min(fewestBackupDays).max(35).optional().describe('Without it, 7.'),
  };
}

export function refuseShrinking(from: number, to: number): string | undefined {
  return to < from ? "a server's storage cannot shrink; create another database and copy the data" : undefined;
}
