import { Command, CommanderError } from 'commander';
import { InputError } from '../manifests/input-error';
import * as auditCommand from './commands/audit';
import * as checkCommand from './commands/check';
import * as diffCommand from './commands/diff';
import * as docsCommand from './commands/docs';
import * as importCommand from './commands/import';
import * as initCommand from './commands/init';
import * as renderCommand from './commands/render';
import type { Terminal } from './terminal';

// Each exports `register(program, terminal)`, and loads its heavy code only in its action, to keep the start quick.
const COMMANDS: { register(program: Command, terminal: Terminal): void }[] = [
  initCommand,
  checkCommand,
  auditCommand,
  diffCommand,
  renderCommand,
  importCommand,
  docsCommand,
];

/** Runs the command with the arguments that follow its name, and returns the exit code. */
export async function run(args: readonly string[], terminal: Terminal): Promise<number> {
  const program = new Command('cdk8s-crossplane')
    .description('Tools for Crossplane platforms, written with cdk8s-crossplane or by hand.')
    .version(version())
    .exitOverride()
    .configureOutput({ writeOut: (text) => terminal.out(text), writeErr: (text) => terminal.err(text) });
  for (const command of COMMANDS) command.register(program, terminal);

  try {
    await program.parseAsync(args, { from: 'user' });
    return terminal.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof InputError)) throw error;
    terminal.err(`error: ${error.message}\n`);
    return 2;
  }
}

function version(): string {
  // By the package's own name, since the source and the build lie at different depths.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return (require('cdk8s-crossplane/package.json') as { version: string }).version;
}
