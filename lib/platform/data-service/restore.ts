import { z } from 'zod';
import { immutable, withRules } from '../../core';

/** The field by which an XR starts from a backup. A platform opts in by giving it to its API under this name. */
export const restoreFrom = immutable(
  withRules(
    z.object({
      archive: z
        .string()
        .max(253)
        .regex(/^[a-z0-9][-._a-z0-9]*$/)
        .describe("The archive of a database in this namespace. That XR's condition BackupsWork names it."),
      backup: z
        .string()
        .regex(/^[0-9]{8}T[0-9]{6}$/)
        .optional()
        .describe('The id of one backup, such as 20260131T020000.'),
      time: z.iso.datetime({ offset: true }).optional().describe('A point in time, such as 2026-01-31T09:30:00Z.'),
    }),
    { rule: '!has(self.backup) || !has(self.time)', message: 'give a backup or a time, not both' },
  ),
)
  .optional()
  .describe('Starts the database from an archive. With no backup and no time, it gets all that the archive has.');

export type RestoreFrom = z.output<typeof restoreFrom>;
