import { existsSync, statSync } from 'node:fs';
import { basename, relative, resolve, sep } from 'node:path';
import { InputError } from '../../manifests/input-error';

interface OwnPackage {
  readonly version: string;
  readonly engines: object;
  readonly peerDependencies: Record<string, string>;
  readonly devDependencies: Record<string, string>;
}

const TOOLS = [
  '@types/jest',
  '@types/node',
  'cdk8s-cli',
  'eslint',
  'jest',
  'ts-jest',
  'tsx',
  'typescript',
  'typescript-eslint',
];

/** The new repository's package.json. It takes the ranges that this library is developed with. */
export function packageJson(folder: string, library: string | undefined): object {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const own = require('cdk8s-crossplane/package.json') as OwnPackage;
  const ranges = (names: string[]) => Object.fromEntries(names.map((name) => [name, own.devDependencies[name]]));
  return {
    name: packageName(folder),
    private: true,
    engines: own.engines,
    scripts: {
      // tsx checks no types, so a misspelt option would be left out of dist/ with no error.
      synth: 'tsc && cdk8s synth --check-upgrade=false',
      lint: 'eslint',
      test: 'tsc && jest --ci',
      'test:update': 'jest --updateSnapshot',
      check: 'cdk8s-crossplane check dist',
      diff: 'cdk8s-crossplane diff origin/main dist',
    },
    dependencies: {
      'cdk8s-crossplane': library === undefined ? `^${own.version}` : specFrom(folder, library),
      ...ranges(Object.keys(own.peerDependencies)),
    },
    devDependencies: ranges(TOOLS),
  };
}

function packageName(folder: string): string {
  const words = basename(resolve(folder))
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join('-').slice(0, 214) ?? 'platform';
}

/** A path is given from the current folder, and npm reads it from the new one. */
function specFrom(folder: string, library: string): string {
  const path = library.replace(/^file:/, '');
  // npm would take any other bare word for a tag in the registry, and `a/b` for a repository on GitHub.
  if (/^([a-z][a-z+]+:|git@)/.test(path)) return library;
  if (!existsSync(path)) {
    throw new InputError(`--library: there is no file "${path}". Give the tarball that npm pack wrote, or a git URL.`);
  }
  if (statSync(path).isDirectory()) {
    throw new InputError(
      `--library: ${path} is a folder. npm would link it, and the app would load two copies of cdk8s and zod. ` +
        'Run npm pack there, and give the tarball.',
    );
  }
  return `file:${relative(folder, path).split(sep).join('/')}`;
}
