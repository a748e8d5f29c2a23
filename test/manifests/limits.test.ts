import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { loadManifests, loadText } from '../../lib/manifests/load';
import { parseYaml } from '../../lib/manifests/yaml';
import { scratchFolder } from './scratch-folder';

const lines = (count, line: (index: number) => string) => [...Array(count).keys()].map(line).join('\n');
const laughs = (levels) => `a0: &a0 [x, x]\n${lines(levels, (i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`)}\n`;

test.each([
  ['merge keys that double', `a0: &a0 { x: 1 }\n${lines(60, (i) => `a${i + 1}: &a${i + 1} { <<: [*a${i}, *a${i}] }`)}`],
  [
    'a large map merged many times',
    `a: &a\n${lines(3000, (i) => `  k${i}: 1`)}\n${lines(3000, (i) => `b${i}: { <<: *a }`)}`,
  ],
  ['a text that is repeated', `a: &a ${'x'.repeat(100_000)}\nb: [${'*a, '.repeat(100)}]`],
  ['documents that each add a little', `${laughs(13)}---\n`.repeat(200)],
  ['aliases behind a long comment', `# ${'x'.repeat(5_000_000)}\n${laughs(19)}`],
])('%s are refused', (_, text) => {
  expect(() => parseYaml(text)).toThrow('aliases add more than 4 MiB to this file');
});

test('a named pipe and a device are refused without being opened', () => {
  const pipe = join(scratchFolder(), 'pipe.yaml');
  execFileSync('mkfifo', [pipe]);
  for (const path of [pipe, '/dev/zero']) expect(() => loadManifests(path)).toThrow('is a pipe or a device');
});

test("standard input and a shell's <(...) are read", () => {
  const script = `console.log(require('./lib/manifests/load').loadManifests(process.argv.slice(1)).length)`;
  const command = 'echo "$M" | node -r ./test/runner/typescript.js -e "$SCRIPT" /dev/stdin <(echo "$M")';
  const env = { ...process.env, SCRIPT: script, M: '{ apiVersion: v1, kind: ConfigMap }', FORCE_COLOR: '0' };
  expect(execFileSync('bash', ['-c', command], { cwd: join(__dirname, '../..'), env, encoding: 'utf8' })).toBe('2\n');
});

test("a keyword with nothing after it is absent, and a default's nulls stay", () => {
  const text = `{ apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: { name: a, labels: },
    spec: { required: , properties: { default: { items: }, bare: , b: { default: { c: null } } } } }`;
  const [{ manifest }] = loadText(text, 'a.yaml');
  expect(manifest.metadata).toEqual({ name: 'a' });
  expect(manifest.spec).toEqual({ properties: { default: {}, bare: {}, b: { default: { c: null } } } });
});
