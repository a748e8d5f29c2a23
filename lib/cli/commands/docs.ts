import type { Command } from 'commander';
import { counted } from '../../checks/reports/text';
import type { Terminal } from '../terminal';

export function register(program: Command, terminal: Terminal): void {
  program
    .command('docs')
    .description('Write a Markdown reference page for each XRD, for the users of your platform.')
    .argument('<path...>', 'files or folders that hold XRDs, such as dist')
    .requiredOption('-o, --output <dir>', 'the folder to write to; the pages of an earlier run are replaced')
    .action((paths: string[], { output }: { output: string }) => {
      // eslint-disable-next-line @typescript-eslint/no-require-imports
      const { writeDocs } = require('../docs/write-docs') as typeof import('../docs/write-docs');
      const { pages, removed, notes } = writeDocs(paths, output);
      for (const note of notes) terminal.err(`warning: ${note}\n`);
      terminal.out(`Documented ${counted(pages, 'XRD')} in ${output}.\n`);
      if (removed.length > 0) terminal.out(`Removed ${counted(removed.length, 'page')} whose XRD is gone.\n`);
    });
}
