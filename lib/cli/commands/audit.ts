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
  const levels = new Option(
    '--fail-on <level>',
    'what makes the command exit with 1: a gap, which is a fault that could go unnoticed, or also anything unchecked',
  );
  program
    .command('audit')
    .description(
      'Report, for each API and composed resource, whether drift is noticed and whether Ready means that it works.',
    )
    .argument('<path...>', 'files or folders that hold XRDs and compositions, and ideally the providers and some XRs')
    .addOption(formatFlag())
    .addOption(levels.choices(['gap', 'unchecked']).default('gap'))
    .addOption(functionFlag())
    .addOption(folderFlag())
    .addOption(crdsFlag())
    .addOption(excludeFlag())
    .addHelpText('after', exitCodes('there is a gap or, with --fail-on unchecked, something could not be audited'))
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
