import { join } from 'node:path';
import type ts from 'typescript';
import { createProgram, errorsIn, ROOT } from '../typescript-program';

/** Nothing is written there. The folder only keeps the declarations apart from the source and from build/. */
export const DECLARATIONS = join(ROOT, '.cache/declarations');

/** What users can import, and its file without the extension. */
export const ENTRY_POINTS = { 'cdk8s-crossplane': 'lib/index', 'cdk8s-crossplane/testing': 'lib/testing/index' };

export const declarationOf = (entryPoint: string): string => join(DECLARATIONS, `${entryPoint}.d.ts`);

/** The declarations as they are published, without what is `@internal`, and the errors that a user's compiler finds there. */
export function compileDeclarations(): { program: ts.Program; errors: string[] } {
  const texts = new Map<string, string>();
  createProgram(
    Object.values(ENTRY_POINTS).map((entryPoint) => join(ROOT, `${entryPoint}.ts`)),
    {
      noEmit: false,
      noCheck: true,
      declaration: true,
      emitDeclarationOnly: true,
      stripInternal: true,
      outDir: DECLARATIONS,
      types: ['node'],
    },
  ).emit(undefined, (path, text) => texts.set(path, text));

  const paths = Object.fromEntries(
    Object.entries(ENTRY_POINTS).map(([name, entryPoint]) => [name, [declarationOf(entryPoint)]]),
  );
  const program = createProgram(Object.values(paths).flat(), { paths, skipLibCheck: false, types: [] }, texts);
  const errors = [...texts.keys()]
    .filter((path) => program.getSourceFile(path))
    .flatMap((path) => errorsIn(program, path, path.slice(DECLARATIONS.length + 1)));
  return { program, errors };
}
