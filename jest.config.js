// The unit tier's workers would otherwise colour what goes to a file or a pipe.
if (!require('node:tty').isatty(1)) require('node:process').env.FORCE_COLOR ??= '0';

// Results must not depend on whether Kustomize and Helm are installed. The tests of those turn this on again.
require('node:process').env.CDK8S_CROSSPLANE_BUILD = 'false';

const modulePathIgnorePatterns = ['<rootDir>/build/', '<rootDir>/.cache/'];

const tier = (name) => ({
  displayName: name,
  testMatch: [`<rootDir>/test/${name}/**/*.test.ts`],
  testEnvironment: 'node',
  transform: { '^.+\\.ts$': ['ts-jest', { diagnostics: false }] },
  moduleNameMapper: {
    '^cdk8s-crossplane$': '<rootDir>/lib/index.ts',
    '^cdk8s-crossplane/testing$': '<rootDir>/lib/testing/index.ts',
  },
  modulePathIgnorePatterns,
});

module.exports = {
  // Only a guard against hangs: speed is measured by `npm run bench`.
  testTimeout: 300_000,
  // jest would leave one core idle, which is half of a small machine.
  maxWorkers: Math.min(require('node:os').availableParallelism(), 4),
  projects: [
    {
      displayName: 'unit',
      // jest's own runner loads the library anew for each file, and runs it unoptimised. That is most of the time.
      runner: 'jest-light-runner',
      setupFiles: ['<rootDir>/test/runner/setup.js'],
      transform: {},
      testMatch: ['<rootDir>/test/**/*.test.ts'],
      testPathIgnorePatterns: [
        '<rootDir>/test/cluster/',
        '<rootDir>/test/lab/',
        '<rootDir>/test/package/',
        '<rootDir>/test/stack/',
        '/fixtures/',
      ],
      modulePathIgnorePatterns,
    },
    tier('cluster'),
    tier('lab'),
    tier('package'),
    tier('stack'),
  ],
};
