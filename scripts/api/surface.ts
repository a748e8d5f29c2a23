import { relative } from 'node:path';
import ts from 'typescript';
import { declarationOf, DECLARATIONS, ENTRY_POINTS } from './declarations';

/** An export, or a declaration that one depends on. */
export interface Entry {
  readonly name: string;
  /** The modules that export it. With none, users meet it in signatures but cannot import it. */
  readonly entryPoints: string[];
  /** Whether it is a value that is exported with `export type`. */
  readonly typeOnly: boolean;
  /** Its file, from the repository's root. */
  readonly file: string;
  /** Several for an overloaded function. */
  readonly declarations: readonly ts.Declaration[];
  /** The entries whose signatures mention it. */
  readonly usedBy: Set<string>;
}

/** Every export of each entry point, and every declaration of ours that those lead to, sorted by name. */
export function readSurface(program: ts.Program): Entry[] {
  const checker = program.getTypeChecker();
  const entries = new Map<ts.Symbol, Entry>();
  const resolve = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

  const entryFor = (symbol: ts.Symbol, name: string, typeOnly = false): Entry => {
    const declarations = symbol.declarations ?? [];
    const file = relative(DECLARATIONS, declarations[0]?.getSourceFile().fileName ?? '');
    const entry = entries.get(symbol) ?? { name, entryPoints: [], typeOnly, file, declarations, usedBy: new Set() };
    entries.set(symbol, entry);
    return entry;
  };

  const addExports = (module: ts.Symbol, entryPoint: string, prefix = '') => {
    for (const exported of checker.getExportsOfModule(module)) {
      const symbol = resolve(exported);
      const typeOnly =
        symbol.flags & ts.SymbolFlags.Value && exported.declarations?.some(ts.isTypeOnlyExportDeclaration);
      if (symbol.flags & ts.SymbolFlags.ValueModule) addExports(symbol, entryPoint, `${prefix}${exported.name}.`);
      else entryFor(symbol, prefix + exported.name, Boolean(typeOnly)).entryPoints.push(entryPoint);
    }
  };
  for (const [entryPoint, path] of Object.entries(ENTRY_POINTS)) {
    const file = program.getSourceFile(declarationOf(path));
    const module = file && checker.getSymbolAtLocation(file);
    if (!module) throw new Error(`${path}.ts exports nothing.`);
    addExports(module, entryPoint);
  }

  // A Map's iterator also reaches what is added on the way.
  for (const entry of entries.values()) {
    const visit = (node: ts.Node): void => {
      const found = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node) : undefined;
      const symbol = found && resolve(found);
      if (symbol?.declarations?.some(isOursAtTopLevel) && entries.get(symbol) !== entry) {
        entryFor(symbol, symbol.name).usedBy.add(entry.name);
      }
      ts.forEachChild(node, visit);
    };
    entry.declarations.forEach(visit);
  }
  const key = ({ name, file }: Entry) => `${name.toLowerCase()} ${name} ${file}`;
  return [...entries.values()].sort((a, b) => (key(a) < key(b) ? -1 : 1));
}

/** The kinds in imports/ are upstream's, like the types of zod or Kubernetes, so only their names count. */
function isOursAtTopLevel(declaration: ts.Declaration): boolean {
  const { fileName } = declaration.getSourceFile();
  if (ts.isSourceFile(declaration) || !fileName.startsWith(`${DECLARATIONS}/lib/`)) return false;
  return ts.isSourceFile((ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration).parent);
}

const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });

/** A declaration without its comments, its private members and the paths of its imports, which users do not see. */
export function signatureOf(node: ts.Node): string {
  return printer
    .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/^(export )?(declare )?/, ts.isVariableDeclaration(node) ? 'const ' : '')
    .replace(/^ *(private (?!constructor)|#private).*\n?/gm, '')
    .replace(/import\("[^"]*"\)\./g, '');
}
