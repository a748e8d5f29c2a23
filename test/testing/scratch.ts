import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { printYaml } from '../../lib/manifests/print';

export const fixture = (path: string) => relative('.', join(__dirname, 'fixtures', path));

const folder = mkdtempSync(join(tmpdir(), 'simulator-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Writes a file that lasts as long as the test file, and returns its path. */
export function scratch(name: string, content: string | object[]) {
  const path = join(folder, name);
  writeFileSync(path, typeof content === 'string' ? content : printYaml(content));
  return path;
}
