const { defineConfig } = require('eslint/config');
const tseslint = require('typescript-eslint');

// An expression is an object, so JavaScript takes it for true and for present: `spec.title ?? 'none'` never falls back,
// and `if (spec.public)` always passes. Neither the compiler nor synth sees every such mistake. This rule does.
module.exports = defineConfig(
  { ignores: ['dist/', 'imports/'] },
  {
    files: ['**/*.ts'],
    ignores: ['**/*.test.ts'],
    extends: [tseslint.configs.base],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/no-unnecessary-condition': 'error' },
  },
);
