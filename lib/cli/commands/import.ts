import type { Command } from 'commander';
import { counted } from '../../checks/reports/text';
import { describePassedOver } from '../../manifests/passing-over';
import { excludeFlag } from '../flags';
import type { ImportOptions } from '../import/import-kinds';
import { showProgress } from '../progress';
import type { Terminal } from '../terminal';

/** From this many kinds, it is worth keeping the folder out of the project's `include`. */
const MANY_KINDS = 100;

const addKinds = (names: string, earlier: string[] = []) => [
  ...earlier,
  ...names.split(',').map((name) => name.trim()),
];

export function register(program: Command, terminal: Terminal): void {
  program
    .command('import')
    .description('Generate TypeScript types for the kinds that CRDs and XRDs define, and a zod schema for each XRD.')
    .argument('<source...>', 'files, folders, URLs, OCI references or .xpkg files that hold CRDs or XRDs')
    .requiredOption('-o, --output <dir>', 'the folder to write to; the files of an earlier import are replaced')
    .option('-k, --kind <name>', 'import only this Kind, Kind.group or *.group; repeat it, or use commas', addKinds)
    .option('--no-doc-comments', 'do not turn the descriptions of fields into doc comments')
    .addOption(excludeFlag())
    .action(async (sources: string[], options: ImportOptions & { kind?: string[] }) => {
      // eslint-disable-next-line @typescript-eslint/no-require-imports
      const { importKinds } = require('../import/import-kinds') as typeof import('../import/import-kinds');
      const progress = showProgress(terminal, (done, total) => `Read ${done} of ${counted(total, 'file')}`);
      const result = await importKinds(sources, {
        ...options,
        kinds: options.kind,
        onProgress: progress.update,
      }).finally(progress.clear);

      const { output } = options;
      for (const note of describePassedOver(result.passedOver)) terminal.err(`note: ${note}\n`);
      for (const note of result.notes) terminal.err(`warning: ${note}\n`);
      terminal.out(`Imported ${counted(result.kinds, 'kind')} in ${counted(result.groups, 'group')} into ${output}.\n`);
      if (result.removed.length > 0) {
        terminal.out(
          `Removed ${counted(result.removed.length, 'file')} that these sources no longer give: ${result.removed.join(', ')}.\n`,
        );
      }
      if (result.kinds >= MANY_KINDS) {
        terminal.out(
          `List ${output} under "exclude" in tsconfig.json, so that the editor reads only what you import.\n`,
        );
      }
    });
}
