import { exports as exported } from '../../package.json';
import { compileDeclarations, ENTRY_POINTS } from '../../scripts/api/declarations';
import { apiFiles } from '../../scripts/api/files';
import { readPage } from './pages';

const { program, errors } = compileDeclarations();
const files = apiFiles(program);
const report = files['api-report.txt'];

test('the declarations compile without what is @internal', () => {
  expect(errors).toEqual([]);
});

test.each(Object.keys(files))('%s is current; if not, run `npm run api` and review the change', (path) => {
  expect(files[path]).toBe(readPage(path));
});

test('the report covers each module that package.json exports', () => {
  const modules = Object.keys(exported).filter((path) => path !== './package.json');
  expect(Object.keys(ENTRY_POINTS)).toEqual(modules.map((path) => path.replace('.', 'cdk8s-crossplane')));
});

test.each(Object.keys(ENTRY_POINTS))(
  'the report has every value that %s exports, so none is @internal',
  (entryPoint) => {
    const section = report.split('\n==== ').find((one) => one.startsWith(`${entryPoint}\n`))!;
    const declared = [...section.matchAll(/^(?:(?:abstract )?class|function|const|enum) (\w+)|^\/\/ (\w+)\./gm)];
    const names = new Set(declared.map(([, name, namespace]) => name ?? namespace));
    expect(Object.keys(module.require(entryPoint)).filter((name) => !names.has(name))).toEqual([]);
  },
);

describe('the reference page', () => {
  const page = files['docs/reference/api.md'];

  test('has no heading twice, so that a link leads to the type that it means', () => {
    const headings = page.match(/(?<=^#+ ).*/gm)!;
    expect(headings.filter((heading, index) => headings.indexOf(heading) !== index)).toEqual([]);
  });

  test('gives the whole head of a class whose base has an object type in it', () => {
    expect(page).toMatch(/^`class Xrd<.* implements Kind<\{ spec: .*>`$/m);
  });
});
