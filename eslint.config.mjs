import { fileURLToPath, URL } from 'node:url';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';
import { oneWayImports } from './eslint-imports.js';

// Imports point one way. Each folder of lib/ lists what it may import from.
const plainData = ['kubernetes', 'manifests', 'schema'];
const simulation = [...plainData, 'go-template', 'simulator', 'testing'];
const authoring = [...plainData, 'go-template', 'expr', 'readiness', 'crossplane', 'composition', 'remote'];
const layers = {
  kubernetes: [],
  manifests: ['kubernetes'],
  schema: ['kubernetes'],
  'go-template': ['kubernetes', 'schema'],
  simulator: [...plainData, 'go-template'],
  testing: [...plainData, 'go-template', 'simulator'],
  checks: [...simulation, 'composition/stored'],
  expr: ['kubernetes', 'schema', 'go-template'],
  readiness: ['kubernetes', 'expr'],
  crossplane: [...plainData, 'readiness', 'checks/at-synth'],
  composition: [...plainData, 'go-template', 'expr', 'readiness', 'crossplane'],
  remote: authoring,
  'composed-chart': authoring,
  gitops: authoring,
  // platform/ reaches the rest only through the public lib/core.ts, so whatever it does, a user's construct can.
  platform: ['core'],
  cli: [...simulation, 'checks', 'crossplane'],
};

const oneWay = oneWayImports({
  root: fileURLToPath(new URL('lib', import.meta.url)),
  layers,
});

export default defineConfig(
  {
    ignores: [
      'build/',
      'dist/',
      '**/imports/',
      'coverage/',
      '.cache/',
      'test/upgrade/fixtures/',
      'test/cli/fixtures/imported-by-0.1.0/',
    ],
  },
  js.configs.recommended,
  { files: ['**/*.ts'], extends: [tseslint.configs.recommended] },
  {
    files: ['main.ts', '{lib,examples,scripts,bench}/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true, allowBoolean: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  {
    files: ['**/*.ts'],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] },
  },
  { files: ['test/**/*.ts'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  { files: ['**/*.js'], languageOptions: { sourceType: 'commonjs' } },
  {
    files: ['lib/**/*.ts'],
    plugins: { local: { rules: { 'one-way-imports': oneWay } } },
    rules: { 'local/one-way-imports': 'error' },
  },
  {
    files: ['lib/**/*.ts'],
    ignores: ['lib/{simulator,testing,checks,cli}/**'],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        { patterns: [{ regex: '^@bufbuild/', allowTypeImports: true, message: 'Load CEL and RE2 on first use.' }] },
      ],
    },
  },
);
