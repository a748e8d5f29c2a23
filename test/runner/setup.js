// Runs once in each worker of the unit tier, whose test files share one copy of the library and its dependencies.
/* global __dirname, __filename, afterEach, beforeEach, clearTimeout, jest, process, setTimeout */
const { register } = require('node:module');
const { join, sep } = require('node:path');
const { pathToFileURL } = require('node:url');
const { testTimeout } = require('../../jest.config');
require('./typescript');

register('./import-hook.mjs', pathToFileURL(__filename));

// This tier needs Node alone, and gives the same results on a machine that has a KCL compiler.
process.env.KCL_PYTHON = join(__dirname, 'no-python');

const TESTS = join(__dirname, '..') + sep;

/** Loads a test file with helpers of its own, since some of them add hooks or serializers as they load. */
exports.loadTestFile = (path) => {
  jest.restoreAllMocks();
  for (const loaded of Object.keys(require.cache)) {
    if (loaded.startsWith(TESTS) && loaded.endsWith('.ts')) delete require.cache[loaded];
  }

  // The runner has no timeout of its own.
  let timer;
  beforeEach(() => {
    timer = setTimeout(() => {
      throw new Error(`A test in ${path} did not end within ${testTimeout} ms.`);
    }, testTimeout);
  });
  afterEach(() => clearTimeout(timer));

  require(path);
};
