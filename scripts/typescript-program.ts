import { dirname, join, relative } from 'node:path';
import ts from 'typescript';

export const ROOT = join(__dirname, '..');

/** Parsed files, which the programs of one process share as an editor's do. Parsing is half of a program's cost. */
const parsed = new Map<string, ts.SourceFile | undefined>();

/**
 * A program with this repository's settings.
 *
 * @param virtual - The text of files that are not on the disk, by absolute path.
 */
export function createProgram(
  roots: readonly string[],
  overrides: ts.CompilerOptions = {},
  virtual: ReadonlyMap<string, string> = new Map(),
): ts.Program {
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), (path) => ts.sys.readFile(path)) as {
    config: object;
  };
  const { options } = ts.parseJsonConfigFileContent({ ...config, include: [] }, ts.sys, ROOT);
  const settings = { ...options, incremental: false, typeRoots: [join(ROOT, 'node_modules/@types')], ...overrides };
  const folders = [...virtual.keys()].map((path) => `${dirname(path)}/`);
  const host = ts.createCompilerHost(settings, true);
  host.readFile = (path) => virtual.get(path) ?? ts.sys.readFile(path);
  host.fileExists = (path) => virtual.has(path) || ts.sys.fileExists(path);
  host.directoryExists = (path) => ts.sys.directoryExists(path) || folders.some((one) => one.startsWith(`${path}/`));
  const parse = host.getSourceFile.bind(host);
  host.getSourceFile = (path, format) => {
    const key = JSON.stringify([path, format, settings.module, settings.moduleDetection]);
    if (!parsed.has(key) || parsed.get(key)?.text !== host.readFile(path)) parsed.set(key, parse(path, format));
    return parsed.get(key);
  };
  return ts.createProgram(roots, settings, host);
}

/** The compiler's errors in one file, each as `path:line: message`. */
export function errorsIn(program: ts.Program, path: string, name = relative(ROOT, path)): string[] {
  const file = program.getSourceFile(path);
  if (!file) throw new Error(`${path} is not in the program.`);
  return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map((error) => {
    const { line } = file.getLineAndCharacterOfPosition(error.start ?? 0);
    return `${name}:${line + 1}: ${ts.flattenDiagnosticMessageText(error.messageText, '\n')}`;
  });
}
