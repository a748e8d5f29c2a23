import { z } from 'zod';
import { type Expr, orElse, withRules } from '../../../core';

/** The settings that every cloud has. */
const cloudSettings = {
  namePrefix: z
    .string()
    .regex(/^[a-z](-?[a-z0-9])*$/)
    .max(20)
    .describe("Starts each name in the cloud. Two clusters with one prefix would take over each other's servers."),
  tags: z.record(z.string(), z.string()).optional(),
};

export const setting = () => z.string().min(1);

/** The network is only referred to, so no XR can delete it. */
export const awsSettings = {
  ...cloudSettings,
  region: setting(),
  subnetGroupName: setting(),
  securityGroupIds: z.array(z.string().regex(/^sg-[0-9a-f]+$/)).min(1),
};

export const azureSettings = {
  ...cloudSettings,
  location: setting(),
  resourceGroupName: setting().optional().describe('Without it, each server gets a resource group of its own.'),
};

export const gcpSettings = {
  ...cloudSettings,
  region: setting(),
  network: z
    .string()
    .regex(/^projects\/[^/]+\/global\/networks\/[^/]+$/)
    .describe('A VPC network, as projects/PROJECT/global/networks/NAME.'),
};

const ADMINISTRATOR = 'dbadmin';
const BACKUP_DAYS = 7;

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
    backupRetentionDays: z.int().min(fewestBackupDays).max(35).optional().describe(`Without it, ${BACKUP_DAYS}.`),
  };
}

/** Those settings with their defaults, which cannot be in the schema: an EnvironmentConfig may be written elsewhere. */
export function postgresValues(values: {
  readonly username: Expr<string | undefined>;
  readonly backupRetentionDays: Expr<number | undefined>;
}): { username: Expr<string>; backupDays: Expr<number> } {
  return {
    username: orElse(values.username, ADMINISTRATOR),
    backupDays: orElse(values.backupRetentionDays, BACKUP_DAYS),
  };
}
