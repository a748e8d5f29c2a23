import { type Command, InvalidArgumentError } from 'commander';
import type { RenderOptions } from '../../testing/render';
import type { Terminal } from '../terminal';

type Functions = Readonly<Record<string, string>>;

const collect = (path: string, earlier: string[] = []): string[] => [...earlier, path];

function collectFunction(text: string, earlier: Functions = {}): Functions {
  const [, name, address] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!name || !address) throw new InvalidArgumentError('Write NAME=HOST:PORT, such as function-kcl=localhost:9443.');
  return { ...earlier, [name]: address };
}

export function register(program: Command, terminal: Terminal): void {
  program
    .command('render')
    .description('Print an XR and the resources that it composes, with no cluster and no containers.')
    .argument('<xr>', 'a file that holds one XR')
    .argument('<path...>', 'files or folders that hold its XRD, its composition and whatever that looks up')
    .option('-o, --observed-resources <path>', 'composed resources as they are now; may be repeated', collect)
    .option('-e, --required-resources <path>', 'more resources to look up; may be repeated', collect)
    .option('--composition <name>', 'the composition to use, in place of the one that the XR would get')
    .option('--settle', 'make each resource healthy as it appears, and go on until nothing changes')
    .option('--function <name=address>', 'send a step to a running function; may be repeated', collectFunction)
    .action(async (xr: string, paths: string[], options: RenderOptions & { function?: Functions }) => {
      /* eslint-disable @typescript-eslint/no-require-imports */
      const { render } = require('../../testing/render') as typeof import('../../testing/render');
      const { printYaml } = require('../../manifests/print') as typeof import('../../manifests/print');
      /* eslint-enable @typescript-eslint/no-require-imports */
      const { documents, warnings, error } = await render(xr, paths, { ...options, functions: options.function });
      for (const warning of warnings) terminal.err(`warning: ${warning}\n`);
      if (documents.length > 0) terminal.out(`---\n${printYaml(documents)}`);
      if (error === undefined) return;
      terminal.err(`error: ${error}\n`);
      terminal.exitCode = 1;
    });
}
