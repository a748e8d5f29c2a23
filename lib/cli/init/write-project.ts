import { lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { explainFileErrors } from '../../manifests/files';
import { InputError } from '../../manifests/input-error';
import { packageJson } from './package-json';
import { snapshotFile } from './snapshot-file';

const TEMPLATE = join(dirname(require.resolve('cdk8s-crossplane/package.json')), 'lib/cli/init/template');

const COPIED = [
  '.github/workflows/platform.yml',
  'README.md',
  'cdk8s.yaml',
  'eslint.config.js',
  'jest.config.js',
  'main.ts',
  'platform.test.ts',
  'platform.ts',
];

const SNAPSHOT = '__snapshots__/platform.test.ts.snap';

// With noUncheckedIndexedAccess, the linter would pass `spec.labels.team ?? 'none'`, which never falls back.
const TSCONFIG = {
  compilerOptions: {
    target: 'ES2023',
    module: 'Node16',
    types: ['node', 'jest'],
    strict: true,
    isolatedModules: true,
    skipLibCheck: true,
    noEmit: true,
  },
};

/** Writes a new repository, or nothing if any of its files is there. Returns how many files it has. */
export async function writeProject(folder: string, library: string | undefined): Promise<number> {
  const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
  const files = Object.entries({
    ...Object.fromEntries(COPIED.map((path) => [path, readFileSync(join(TEMPLATE, path), 'utf8')])),
    // npm packs no .gitignore, and a package.json or a tsconfig.json in the template would govern our own tools.
    '.gitignore': 'node_modules/\ncoverage/\n',
    'package.json': json(packageJson(folder, library)),
    'tsconfig.json': json(TSCONFIG),
  });

  const taken = explainFileErrors(`Cannot write to ${folder}`, () =>
    [...files.map(([path]) => path), SNAPSHOT].filter((path) =>
      lstatSync(join(folder, path), { throwIfNoEntry: false }),
    ),
  );
  if (taken.length > 0) {
    throw new InputError(
      `${folder} already has ${taken.join(', ')}, so nothing was written. Move those away, or choose another folder.`,
    );
  }
  files.push([SNAPSHOT, await snapshotFile()]);

  return explainFileErrors(`Cannot write to ${folder}`, () => {
    for (const [path] of files) mkdirSync(dirname(join(folder, path)), { recursive: true });
    for (const [path, text] of files) writeFileSync(join(folder, path), text, { flag: 'wx' });
    return files.length;
  });
}
