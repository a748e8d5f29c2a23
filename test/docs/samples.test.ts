import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { createProgram, errorsIn, ROOT } from '../../scripts/typescript-program';
import { runCommand } from '../cli/run-command';
import { scratchFolder } from '../manifests/scratch-folder';
import { moduleOf, PAGES, readPage } from './pages';
import { runSample } from './run-sample';

/** Its blocks are the compiler's own signatures. */
const REFERENCE = 'docs/reference/api.md';

/** Pages that are compiled and not run, with the reason. */
const NOT_RUN = {
  'docs/reference/testing.md': "it reads the reader's own compositions and scenario files",
};

const WRONG = `
- In a list:

  \`\`\`typescript
  import { Xrd } from 'cdk8s-crossplane';
  \`\`\`

<!-- ts
const hidden = 1;
-->

~~~ts
export const xrd: Xrd = hidden;
~~~
`;

const samples = new Map(
  PAGES.filter((page) => page !== REFERENCE)
    .map((page) => [page, moduleOf(readPage(page))] as const)
    .filter(([, source]) => source.trim() !== ''),
);
const pathOf = (page: string) => join(ROOT, `${page.replaceAll('/', '-')}.ts`);

// A sample's relative imports find our imports/, the repository that `init` writes, and what `import` wrote.
const generated = scratchFolder();
const roots = [join(ROOT, 'lib/cli/init/template'), ROOT, generated];
let program: ts.Program;

beforeAll(async () => {
  // A page shows a part of an app, so synth warns of what the rest would install.
  jest.spyOn(console, 'warn').mockImplementation(() => {});

  const kinds = scratchFolder();
  await runCommand('import', join(ROOT, 'test/cli/fixtures/stores.xrd.yaml'), '--output', kinds);
  cpSync(join(kinds, 'platform.example.org'), join(generated, 'apis'), { recursive: true });
  await runCommand('import', join(__dirname, 'fixtures/databases.crd.yaml'), '-o', join(generated, 'imports/kinds'));
  symlinkSync(join(ROOT, 'node_modules'), join(generated, 'node_modules'));

  const modules = [...samples, ['wrong.md', moduleOf(WRONG)]];
  const files = new Map(modules.map(([page, source]) => [pathOf(page), source]));
  const asAReaderHasIt = {
    module: ts.ModuleKind.Preserve,
    moduleDetection: ts.ModuleDetectionKind.Force,
    noUncheckedIndexedAccess: false,
    rootDir: undefined,
    rootDirs: roots,
  };
  program = createProgram([...files.keys()], asAReaderHasIt, files);
});

test.each([...samples.keys()])('the samples of %s compile', (page) => {
  expect(errorsIn(program, pathOf(page), page)).toEqual([]);
});

test.each([...samples].filter(([page]) => !(page in NOT_RUN)))('the samples of %s run', async (_page, source) => {
  await expect(runSample(source, roots)).resolves.toBeUndefined();
});

test('any kind of TypeScript block is compiled, and an error names its line in the page', () => {
  expect(errorsIn(program, pathOf('wrong.md'), 'wrong.md')).toEqual([
    expect.stringContaining("wrong.md:13: Type 'number' is not assignable to type 'Xrd"),
  ]);
});

test.each([
  ["import { App } from 'cdk8s'; new App().node.addValidation({ validate: () => ['at synth'] });", 'at synth'],
  ["test('x', async () => { throw new Error('in a test'); });", 'in a test'],
])('a sample that fails when it runs is caught: %s', async (source, message) => {
  await expect(runSample(source, roots)).rejects.toThrow(message);
});
