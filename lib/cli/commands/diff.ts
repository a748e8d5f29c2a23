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
    .description(
      'Print what would be created, changed, deleted or broken if the new manifests replaced the old ones ' +
        'on a cluster.',
    )
    .argument(
      '<old>',
      'the manifests that run now: a folder, a file, REF:FOLDER, or a git ref such as HEAD (the new path at ' +
        'that commit)',
    )
    .argument('<new>', 'the manifests that would replace them: a folder or file, such as dist after a synth')
    .addOption(formatFlag())
    .addOption(functionFlag())
    .addOption(folderFlag())
    .addOption(crdsFlag())
    .addOption(excludeFlag())
    .option(
      '--acknowledge <id>',
      'accept a blocking change, by its id in the report; * matches any text; may be repeated',
      repeated,
    )
    .addHelpText('after', exitCodes('a breaking, destructive or unchecked change is not acknowledged'))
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
          terminal.err(
            `warning: --acknowledge ${id} matches no change that needs it. Correct the id, or remove the flag.\n`,
          );
        terminal.out(printDiff[flags.format](result));
        for (const note of describePassedOver(result.passedOver)) terminal.err(`note: ${note}\n`);
        if (!result.ok) terminal.exitCode = 1;
      },
    );
}
