import { type Command, InvalidArgumentError, Option } from 'commander';
import type { CheckOptions } from '../../checks/check';
import type { CheckFormat } from '../../checks/print-report';
import type { Terminal } from '../terminal';

type Pairs = Readonly<Record<string, string>>;

const pairs =
  (example: string) =>
  (text: string, earlier: Pairs = {}): Pairs => {
    const split = text.indexOf('=');
    if (split < 1 || split === text.length - 1) throw new InvalidArgumentError(`Write it as ${example}.`);
    return { ...earlier, [text.slice(0, split)]: text.slice(split + 1) };
  };

export function register(program: Command, terminal: Terminal): void {
  const formats = new Option('--format <format>', 'how to print the findings');
  const levels = new Option('--fail-on <level>', 'the mildest level that makes the exit code 1');
  program
    .command('check')
    .description('Find what Crossplane would accept and then get wrong in silence.')
    .argument('<path...>', 'files or folders of manifests')
    .addOption(formats.choices(['text', 'json', 'markdown', 'sarif']).default('text'))
    .addOption(levels.choices(['error', 'warning', 'unchecked']).default('warning'))
    .option('--suppress <rule=reason>', 'set a rule aside everywhere; may be repeated', pairs('RULE="the reason"'))
    .option('--function <name=address>', 'send a step to a running function; may be repeated', pairs('NAME=HOST:PORT'))
    .action(async (paths: string[], options: CheckOptions & { format: CheckFormat; function?: Pairs }) => {
      /* eslint-disable @typescript-eslint/no-require-imports */
      const { check } = require('../../checks/check') as typeof import('../../checks/check');
      const { printReport } = require('../../checks/print-report') as typeof import('../../checks/print-report');
      /* eslint-enable @typescript-eslint/no-require-imports */
      const report = await check(paths, { ...options, functions: options.function });
      terminal.out(printReport(report, options.format, program.version() ?? ''));
      terminal.exitCode = report.passed ? 0 : 1;
    });
}
