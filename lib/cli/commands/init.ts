import { resolve } from 'node:path';
import type { Command } from 'commander';
import { counted } from '../../checks/reports/text';
import type { Terminal } from '../terminal';

export function register(program: Command, terminal: Terminal): void {
  program
    .command('init')
    .description('Write a new platform repository: an app, its tests and snapshots, and a CI workflow.')
    .argument('[dir]', 'the folder to write to; no file in it is overwritten', '.')
    .option('--library <spec>', 'the tarball or git URL from which the new repository installs cdk8s-crossplane')
    .action(async (folder: string, { library }: { library?: string }) => {
      // eslint-disable-next-line @typescript-eslint/no-require-imports
      const { writeProject } = require('../init/write-project') as typeof import('../init/write-project');
      const written = await writeProject(folder, library);
      terminal.out(
        `Wrote ${counted(written, 'file')} to ${resolve(folder)}. In that folder, run:\n\n` +
          '  npm install\n  npm test\n  npm run synth\n\n' +
          'Then commit everything, with dist/ and package-lock.json.\n',
      );
    });
}
