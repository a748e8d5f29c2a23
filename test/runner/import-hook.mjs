import { fileURLToPath, URL } from 'node:url';

/** The runner imports each test file as an ES module. This hands the file to setup.js instead. */
export function load(url, context, next) {
  if (!/\.test\.ts(\?|$)/.test(url)) return next(url, context);
  const source = `import { loadTestFile } from ${JSON.stringify(new URL('setup.js', import.meta.url))};
    loadTestFile(${JSON.stringify(fileURLToPath(url))});`;
  return { format: 'module', source, shortCircuit: true };
}
