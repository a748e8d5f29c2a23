import { type Command, Option } from 'commander';
import type { AuditOptions } from '../../checks/audit';
import { describePassedOver } from '../../manifests/passing-over';
import {
  crdsFlag,
  excludeFlag,
  exitCodes,
  folderFlag,
  formatFlag,
  functionFlag,
  type Pairs,
  type ReportFormat,
} from '../flags';
import type { Terminal } from '../terminal';

export function register(program: Command, terminal: Terminal): void {
  const levels = new Option('--fail-on <level>', 'exit with 1 on a gap, or also on what could not be audited');
  program
    .command('audit')
    .description('Say, for each API and composed resource, whether drift is noticed and whether Ready means working.')
    .argument('<path...>', 'files or folders that hold XRDs and compositions, and ideally the providers and some XRs')
    .addOption(formatFlag())
    .addOption(levels.choices(['gap', 'unchecked']).default('gap'))
    .addOption(functionFlag())
    .addOption(folderFlag())
    .addOption(crdsFlag())
    .addOption(excludeFlag())
    .addHelpText(
      'after',
      exitCodes('a gap, such as drift that goes unnoticed; with --fail-on unchecked, also what was not audited'),
    )
    .action(
      async (
        paths: string[],
        flags: Pick<AuditOptions, 'failOn'> & {
          format: ReportFormat;
          function?: Pairs;
          folder?: Pairs;
          crds?: string[];
        },
      ) => {
        /* eslint-disable @typescript-eslint/no-require-imports */
        const { audit } = require('../../checks/audit') as typeof import('../../checks/audit');
        const { printAudit } = require('../../checks/audit/print') as typeof import('../../checks/audit/print');
        /* eslint-enable @typescript-eslint/no-require-imports */
        const result = await audit(paths, { ...flags, functions: flags.function, folders: flags.folder });
        terminal.out(printAudit[flags.format](result));
        for (const note of describePassedOver(result.passedOver)) terminal.err(`note: ${note}\n`);
        if (!result.ok) terminal.exitCode = 1;
      },
    );
}
