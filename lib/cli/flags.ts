import { InvalidArgumentError, Option } from 'commander';

export type Pairs = Readonly<Record<string, string>>;

/** Parses a flag that may be repeated. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Parses a repeated `NAME=VALUE` flag. */
export const pairs =
  (example: string) =>
  (text: string, earlier: Pairs = {}): Pairs => {
    const split = text.indexOf('=');
    if (split < 1 || split === text.length - 1) throw new InvalidArgumentError(`Write ${example}.`);
    return { ...earlier, [text.slice(0, split)]: text.slice(split + 1) };
  };

export function functionFlag(): Option {
  const help =
    'the address of a running function, for a pipeline step that this command cannot run by itself; may be repeated';
  return new Option('--function <name=host:port>', help).argParser(
    pairs('NAME=HOST:PORT, such as function-kcl=localhost:9443'),
  );
}

export function folderFlag(): Option {
  const help =
    'the local copy of a template folder, KCL source or KCL dependency that a pipeline step names; may be repeated';
  return new Option('--folder <name=path>', help).argParser(pairs('NAME=PATH, such as /templates=./templates'));
}

export type ReportFormat = 'text' | 'json' | 'markdown';

export function formatFlag(...more: string[]): Option {
  return new Option('--format <format>', 'how to print the report')
    .choices(['text', 'json', 'markdown', ...more])
    .default('text');
}

/** The end of a command's help. */
export function exitCodes(failure: string): string {
  return `\nExit codes:\n  1  ${failure}\n  2  the arguments or the input cannot be used`;
}

export function crdsFlag(): Option {
  const help = "CRDs that give the schemas of the kinds that you compose, such as a provider's; may be repeated";
  return new Option('--crds <path>', help).argParser(repeated);
}

export function excludeFlag(): Option {
  const help = 'skip the files that match this .gitignore pattern; may be repeated';
  return new Option('--exclude <pattern>', help).argParser(repeated);
}
