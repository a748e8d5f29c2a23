import type { Command } from 'commander';
import type { Terminal } from '../terminal';
import { type ReportFlags, withReportFlags } from './diff';

export function register(program: Command, terminal: Terminal): void {
  withReportFlags(program.command('audit'))
    .description('Say, for each API and composed resource, whether drift is seen and what a green status is worth.')
    .argument('<path...>', 'files or folders that hold XRDs and compositions, and ideally the providers and some XRs')
    .action(async (paths: string[], flags: ReportFlags) => {
      /* eslint-disable @typescript-eslint/no-require-imports */
      const { audit } = require('../../checks/audit') as typeof import('../../checks/audit');
      const { printAudit } = require('../../checks/audit/print') as typeof import('../../checks/audit/print');
      /* eslint-enable @typescript-eslint/no-require-imports */
      const result = await audit(paths, { functions: flags.function });
      terminal.out(printAudit[flags.format](result));
      if (!result.ok) terminal.exitCode = 1;
    });
}
