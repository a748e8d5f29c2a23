import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { printYaml } from '../../lib/manifests/print';

const made: string[] = [];
afterAll(() => made.forEach((folder) => rmSync(folder, { recursive: true })));

/** A temporary folder with these files. Each is text, or a list of manifests. */
export function folderOf(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'check-'));
  made.push(folder);
  for (const [path, content] of Object.entries<any>(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === 'string' ? content : printYaml(content));
  }
  return folder;
}
