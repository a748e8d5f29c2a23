module.exports = {
  testEnvironment: 'node',
  transform: { '\\.ts$': 'ts-jest' },
  // The first test also loads the simulator, which a busy CI runner is slow to do.
  testTimeout: 60_000,
};
