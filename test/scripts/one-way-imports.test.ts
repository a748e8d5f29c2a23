import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { importChecker } from '../../eslint-imports';

const layers = { low: [], middle: ['low', 'high/formats'], high: ['low', 'middle'] };

/** What the rule says of the first of some files. */
function faults(files: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), 'imports-'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const [[path, text]] = Object.entries(files);
  const found = importChecker({ root, layers })(join(root, path), text);
  rmSync(root, { recursive: true });
  return found.map(({ message }) => message);
}

test.each([
  "import { a } from './a';",
  "import type { A } from './a';",
  "export * from './a';",
  "type A = import('./a').A;",
  "const load = () => require('./a');",
])('a circle is found when it ends in %s', (text) => {
  const files = { 'low/a.ts': "import './b';", 'low/b/index.ts': "import '../c';", 'low/c.ts': text };
  expect(faults(files)).toEqual([expect.stringContaining('low/a -> low/b/index -> low/c -> low/a')]);
});

test('two ways to one file are no circle', () => {
  expect(faults({ 'low/a.ts': "import './b'; import './c';", 'low/b.ts': "import './c';", 'low/c.ts': '' })).toEqual(
    [],
  );
});

test('a folder imports only from what its layer lists', () => {
  const others = { 'low/a.ts': '', 'high/formats/a.ts': '', 'high/b.ts': '' };
  const from = (text) => faults({ 'middle/a.ts': text, ...others });
  expect(from("import '../low/a'; import '../high/formats/a';")).toEqual([]);
  expect(from("import type { B } from '../high/b';")).toEqual(['middle may import only from: low, high/formats.']);
  expect(faults({ 'new/a.ts': "import '../low/a';", ...others })).toEqual([expect.stringContaining('Add new to')]);
});
