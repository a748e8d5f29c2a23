import { Command } from 'commander';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../typescript-program';

export interface CommandEntry {
  readonly name: string;
  readonly usage: string;
  readonly description: string;
  readonly parameters: readonly { term: string; facts: readonly string[]; description: string }[];
}

/** Each subcommand, with its arguments and flags. */
export function readCommands(): CommandEntry[] {
  const folder = join(ROOT, 'lib/cli/commands');
  const program = new Command();
  for (const file of readdirSync(folder).sort()) {
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    (require(join(folder, file)) as { register?(program: Command): void }).register?.(program);
  }
  return program.commands.map((command) => ({
    name: command.name(),
    usage: `cdk8s-crossplane ${command.name()} ${command.usage()}`,
    description: command.description(),
    parameters: [
      ...command.registeredArguments.map((one) => ({
        term: one.name(),
        facts: factsOf(one.required, one),
        description: one.description,
      })),
      ...command.options.map((one) => ({
        term: one.flags,
        facts: factsOf(one.mandatory, one),
        description: one.description,
      })),
    ],
  }));
}

function factsOf(required: boolean, { argChoices, defaultValue }: { argChoices?: string[]; defaultValue?: unknown }) {
  return [
    ...(required ? ['required'] : []),
    ...(argChoices ? [`one of ${argChoices.join(', ')}`] : []),
    ...(defaultValue === undefined ? [] : [`default ${JSON.stringify(defaultValue)}`]),
  ];
}
