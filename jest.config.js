const shared = {
  testEnvironment: 'node',
  transform: { '^.+\\.ts$': ['ts-jest', { diagnostics: false }] },
  moduleNameMapper: {
    '^cdk8s-crossplane$': '<rootDir>/lib/index.ts',
    '^cdk8s-crossplane/testing$': '<rootDir>/lib/testing/index.ts',
  },
  modulePathIgnorePatterns: ['<rootDir>/build/', '<rootDir>/.cache/'],
};

const tier = (name) => ({ ...shared, displayName: name, testMatch: [`<rootDir>/test/${name}/**/*.test.ts`] });

module.exports = {
  // Only a guard against hangs: speed is measured by `npm run bench`.
  testTimeout: 300_000,
  projects: [
    {
      ...shared,
      displayName: 'unit',
      // Reading a global through jest's sandbox is slow, and the simulator reads these on every value.
      sandboxInjectedGlobals: ['Array', 'BigInt', 'JSON', 'Math', 'Number', 'Object', 'String'],
      testMatch: ['<rootDir>/test/**/*.test.ts'],
      testPathIgnorePatterns: [
        '<rootDir>/test/cluster/',
        '<rootDir>/test/lab/',
        '<rootDir>/test/package/',
        '/fixtures/',
      ],
    },
    tier('cluster'),
    tier('lab'),
    tier('package'),
  ],
};
