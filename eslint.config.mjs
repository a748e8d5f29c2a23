import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

// Imports point one way. Each folder of lib/ lists the folders that it may import from.
const authoring = ['schema', 'expr', 'readiness', 'crossplane', 'composition', 'remote'];
const layers = {
  schema: [],
  expr: [],
  manifests: [],
  readiness: ['expr'],
  crossplane: ['schema', 'expr', 'readiness'],
  composition: ['schema', 'expr', 'readiness', 'crossplane'],
  remote: authoring,
  gitops: [...authoring, 'manifests'],
  testing: ['schema', 'manifests'],
  checks: ['schema', 'manifests', 'testing', 'crossplane'],
  // platform/ reaches the rest only through the public lib/core.ts, so whatever it does, a user's construct can.
  platform: [],
};
const folders = [...Object.keys(layers), 'cli'];

const layering = Object.entries(layers).map(([folder, allowed]) => {
  const forbidden = folders.filter((other) => other !== folder && !allowed.includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join('|')})(/|$)`,
      message: `lib/${folder} may import only from: ${allowed.join(', ') || 'itself'}.`,
    },
  ];
  if (!['testing', 'checks'].includes(folder)) {
    patterns.push({ regex: '^@bufbuild/', allowTypeImports: true, message: 'Load CEL and RE2 on first use.' });
  }
  return {
    files: [`lib/${folder}/**/*.ts`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
});

export default defineConfig(
  { ignores: ['build/', 'dist/', '**/imports/', 'coverage/', '.cache/', 'test/upgrade/fixtures/'] },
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
  layering,
);
