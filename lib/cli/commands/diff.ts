import type { Command } from 'commander';
import { describePassedOver } from '../../manifests/passing-over';
import {
  crdsFlag,
  excludeFlag,
  exitCodes,
  folderFlag,
  formatFlag,
  functionFlag,
  type Pairs,
  repeated,
  type ReportFormat,
} from '../flags';
import type { Terminal } from '../terminal';

export function register(program: Command, terminal: Terminal): void {
  program
    .command('diff')
    .description('Print what a change would create, change, delete or break on a cluster that runs the old side.')
    .argument(
      '<old>',
      'what runs now: a folder or file, REF:FOLDER, or a git ref such as HEAD, at which the path of new is read',
    )
    .argument('<new>', 'what would replace it: a folder or file, such as dist after a synth')
    .addOption(formatFlag())
    .addOption(functionFlag())
    .addOption(folderFlag())
    .addOption(crdsFlag())
    .addOption(excludeFlag())
    .option(
      '--acknowledge <id>',
      'accept a change that blocks, by the id that the report gives; * stands for any text; may be repeated',
      repeated,
    )
    .addHelpText('after', exitCodes('a breaking, destructive or unchecked change that is not acknowledged'))
    .action(
      async (
        before: string,
        after: string,
        flags: { format: ReportFormat; function?: Pairs; folder?: Pairs; acknowledge?: string[]; crds?: string[] },
      ) => {
        /* eslint-disable @typescript-eslint/no-require-imports */
        const { diff } = require('../../checks/diff') as typeof import('../../checks/diff');
        const { printDiff } = require('../../checks/diff/print') as typeof import('../../checks/diff/print');
        /* eslint-enable @typescript-eslint/no-require-imports */
        const result = await diff(before, after, { ...flags, functions: flags.function, folders: flags.folder });
        for (const id of result.unusedAcknowledgements)
          terminal.err(`warning: nothing to acknowledge has the id ${id}\n`);
        terminal.out(printDiff[flags.format](result));
        for (const note of describePassedOver(result.passedOver)) terminal.err(`note: ${note}\n`);
        if (!result.ok) terminal.exitCode = 1;
      },
    );
}
