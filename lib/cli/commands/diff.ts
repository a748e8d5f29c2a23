import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Terminal } from '../terminal';

export interface ReportFlags {
  readonly format: 'text' | 'json' | 'markdown';
  readonly function?: Readonly<Record<string, string>>;
}

/** Adds the flags that `diff` and `audit` share. */
export function withReportFlags(command: Command): Command {
  return command
    .addOption(new Option('--format <format>', 'how to print it').choices(['text', 'json', 'markdown']).default('text'))
    .option(
      '--function <name=address>',
      'send a step to a running function; may be repeated',
      (text, earlier?: object) => {
        const at = text.indexOf('=');
        if (at > 0 && at < text.length - 1) return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
        throw new InvalidArgumentError('Write NAME=HOST:PORT, such as function-kcl=localhost:9443.');
      },
    );
}

export function register(program: Command, terminal: Terminal): void {
  withReportFlags(program.command('diff'))
    .description('Print what a change would create, change, delete or break on a cluster that runs the old side.')
    .argument('<old>', 'a folder or file, a git ref such as origin/main, or REF:FOLDER')
    .argument('<new>', 'a folder or file')
    .option(
      '--acknowledge <id>',
      'accept a breaking, destructive or unchecked change; * stands for any text; may be repeated',
      (id, earlier?: string[]) => [...(earlier ?? []), id],
    )
    .action(async (before: string, after: string, flags: ReportFlags & { acknowledge?: string[] }) => {
      /* eslint-disable @typescript-eslint/no-require-imports */
      const { diff } = require('../../checks/diff') as typeof import('../../checks/diff');
      const { printDiff } = require('../../checks/diff/print') as typeof import('../../checks/diff/print');
      /* eslint-enable @typescript-eslint/no-require-imports */
      const result = await diff(before, after, { acknowledge: flags.acknowledge, functions: flags.function });
      for (const id of result.unusedAcknowledgements)
        terminal.err(`warning: nothing to acknowledge has the id ${id}\n`);
      terminal.out(printDiff[flags.format](result));
      if (!result.ok) terminal.exitCode = 1;
    });
}
