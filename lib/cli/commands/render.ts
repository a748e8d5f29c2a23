import type { Command } from 'commander';
import type { RenderOptions } from '../../testing/render';
import { crdsFlag, excludeFlag, folderFlag, functionFlag, type Pairs, repeated } from '../flags';
import type { Terminal } from '../terminal';

export function register(program: Command, terminal: Terminal): void {
  program
    .command('render')
    .description('Print an XR and the resources that it composes, with no cluster and no containers.')
    .argument('<xr>', 'a file that holds one XR or claim')
    .argument(
      '<path...>',
      'files or folders that hold its XRD, its composition and the objects that the composition looks up',
    )
    .option(
      '-o, --observed-resources <path>',
      'a file or folder with the composed resources that already exist; may be repeated',
      repeated,
    )
    .option(
      '-e, --required-resources <path>',
      'a file or folder with more objects for the composition to look up; may be repeated',
      repeated,
    )
    .option('--composition <name>', 'the composition to use, in place of the one that the XR would get')
    .option('--settle', 'make each resource healthy as it appears, and run the composition again until nothing changes')
    .addOption(functionFlag())
    .addOption(folderFlag())
    .addOption(crdsFlag())
    .addOption(excludeFlag())
    .action(async (xr: string, paths: string[], options: RenderOptions & { function?: Pairs; folder?: Pairs }) => {
      /* eslint-disable @typescript-eslint/no-require-imports */
      const { render } = require('../../testing/render') as typeof import('../../testing/render');
      const { printYaml } = require('../../manifests/print') as typeof import('../../manifests/print');
      /* eslint-enable @typescript-eslint/no-require-imports */
      const { documents, notes, warnings, error } = await render(xr, paths, {
        ...options,
        functions: options.function,
        folders: options.folder,
      });
      for (const note of notes) terminal.err(`note: ${note}\n`);
      for (const warning of warnings) terminal.err(`warning: ${warning}\n`);
      if (documents.length > 0) terminal.out(`---\n${printYaml(documents)}`);
      if (error === undefined) return;
      terminal.err(`error: ${error}\n`);
      terminal.exitCode = 1;
    });
}
