import own from '../../package.json';
import { readText, ROOT } from './project';

const pick = (...names: string[]) => Object.fromEntries(names.map((name) => [name, own.devDependencies[name]]));
const lowest = Object.entries(own.peerDependencies).map(([name, range]) => [name, range.replace('^', '')]);

/** A file of `cdk8s init typescript-app`. Running that would download Kubernetes' schema. */
const stock = (name: string) => readText(ROOT, 'node_modules/cdk8s-cli/templates/typescript-app', name);
const stockPackage = JSON.parse(stock('package.json').replace(/\^?\{\{ \S+ \}\}/g, '*'));
const { 'cdk8s-cli': _cli, ...stockTools } = stockPackage.devDependencies;

const tsconfig = (compilerOptions: object) =>
  JSON.stringify({ compilerOptions: { strict: true, target: 'ES2022', types: ['node', 'jest'], ...compilerOptions } });

/** The projects that the package is installed into. docs/reference/supported-versions.md states what they prove. */
export const setUps = [
  {
    name: "cdk8s' own template, from the tarball",
    from: 'tarball',
    plus: Object.keys(stockPackage.dependencies).find((name) => name.startsWith('cdk8s-plus-'))!,
    packageJson: { ...stockPackage, devDependencies: stockTools },
    files: {
      'cdk8s.yaml': stock('cdk8s.yaml'),
      'jest.config.js': stock('jest.config.js'),
      // zod's own declarations need this flag.
      'tsconfig.json': stock('tsconfig.json').replace('"strict": true,', '$& "esModuleInterop": true,'),
    },
    jest: 'jest',
    typeChecks: ['--skipLibCheck false', '--skipLibCheck'],
  },
  {
    name: 'an ES module with the newest of everything, from a git URL',
    from: 'gitUrl',
    plus: 'cdk8s-plus-34',
    packageJson: {
      type: 'module',
      dependencies: { 'cdk8s-plus-34': '*' },
      devDependencies: pick('@types/jest', '@types/node', 'jest', 'ts-jest', 'tsx', 'typescript'),
    },
    files: {
      'cdk8s.yaml': 'app: tsx main.ts',
      'jest.config.js': `export default {
        preset: 'ts-jest/presets/default-esm',
        moduleNameMapper: { '^./platform.js$': './platform' },
        testTimeout: 60000,
      };`,
      'tsconfig.json': tsconfig({ module: 'NodeNext', isolatedModules: true, verbatimModuleSyntax: true }),
    },
    jest: 'NODE_OPTIONS=--experimental-vm-modules jest',
    typeChecks: ['--skipLibCheck false', '--skipLibCheck false --module preserve --moduleResolution bundler'],
  },
  {
    name: 'the oldest of each peer and of TypeScript, from the tarball',
    from: 'tarball',
    plus: 'cdk8s-plus-28',
    packageJson: {
      dependencies: Object.fromEntries(lowest),
      devDependencies: { ...stockTools, ...pick('@types/node'), typescript: '5.5.2' },
    },
    files: {
      'cdk8s.yaml': 'app: ts-node main.ts',
      'jest.config.js': "module.exports = { preset: 'ts-jest', testTimeout: 60000 };",
      'tsconfig.json': tsconfig({ module: 'Node16', isolatedModules: true }),
    },
    jest: 'jest',
    typeChecks: ['--skipLibCheck false'],
  },
] as const;
