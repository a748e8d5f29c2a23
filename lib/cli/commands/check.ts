import { type Command, Option } from 'commander';
import type { CheckOptions } from '../../checks/check';
import type { CheckFormat } from '../../checks/reports/check';
import { describePassedOver } from '../../manifests/passing-over';
import { crdsFlag, excludeFlag, exitCodes, folderFlag, formatFlag, functionFlag, type Pairs, pairs } from '../flags';
import type { Terminal } from '../terminal';

export function register(program: Command, terminal: Terminal): void {
  const levels = new Option('--fail-on <level>', 'exit with 1 if there is a finding of this level or worse');
  program
    .command('check')
    .description('Find mistakes in XRDs, compositions and XRs that Crossplane would accept with no error.')
    .argument('<path...>', 'files or folders of manifests, such as dist')
    .addOption(formatFlag('sarif'))
    .addOption(levels.choices(['error', 'warning', 'unchecked']).default('warning'))
    .option(
      '--suppress <rule=reason>',
      'ignore the findings of a rule, for the reason that you give; may be repeated',
      pairs('RULE="the reason"'),
    )
    .addOption(functionFlag())
    .addOption(folderFlag())
    .addOption(crdsFlag())
    .addOption(excludeFlag())
    .addHelpText('after', exitCodes('there is a finding at the level of --fail-on, or worse'))
    .action(
      async (paths: string[], options: CheckOptions & { format: CheckFormat; function?: Pairs; folder?: Pairs }) => {
        /* eslint-disable @typescript-eslint/no-require-imports */
        const { check } = require('../../checks/check') as typeof import('../../checks/check');
        const { printReport } = require('../../checks/reports/check') as typeof import('../../checks/reports/check');
        /* eslint-enable @typescript-eslint/no-require-imports */
        const result = await check(paths, { ...options, functions: options.function, folders: options.folder });
        terminal.out(printReport(result, options.format, program.version() ?? ''));
        for (const note of describePassedOver(result.passedOver)) terminal.err(`note: ${note}\n`);
        if (!result.ok) terminal.exitCode = 1;
      },
    );
}
