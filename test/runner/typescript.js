// Lets Node load this repository's TypeScript, and gives the package's own names to its source.
/* global __dirname, process */
const { readFileSync } = require('node:fs');
const Module = require('node:module');
const { join } = require('node:path');
const { transformSync } = require('esbuild');
const { paths } = require('../../tsconfig.json').compilerOptions;

process.setSourceMapsEnabled(true);

require.extensions['.ts'] = (module, path) => {
  const { code } = transformSync(readFileSync(path, 'utf8'), {
    loader: 'ts',
    format: 'cjs',
    target: 'node20',
    supported: { 'dynamic-import': false },
    sourcefile: path,
    sourcemap: 'inline',
    sourcesContent: false,
  });
  module._compile(code, path);
};

const resolve = Module._resolveFilename;
Module._resolveFilename = (name, ...rest) =>
  resolve(Object.hasOwn(paths, name) ? join(__dirname, '../..', paths[name][0]) : name, ...rest);
