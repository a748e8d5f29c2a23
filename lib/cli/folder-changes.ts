import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, rmdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/**
 * Writes and removes files of a folder, by relative path, or else leaves it as it was. The new files are written aside
 * first, so that a full disk is met before anything has changed, and no file is ever half written.
 */
export function changeFolder(folder: string, written: ReadonlyMap<string, string>, removed: readonly string[]): void {
  const undo: (() => void)[] = [];
  const makeFolder = (path: string): void => {
    if (existsSync(path)) return;
    makeFolder(dirname(path));
    mkdirSync(path);
    undo.push(() => rmdirSync(path));
  };
  const move = (from: string, to: string) => {
    renameSync(from, to);
    undo.push(() => renameSync(to, from));
  };

  let aside: string;
  try {
    makeFolder(resolve(folder));
    aside = mkdtempSync(join(folder, '.cdk8s-crossplane-'));
    undo.push(() => rmSync(aside, { recursive: true }));
    [...written.values()].forEach((text, index) => writeFileSync(join(aside, `new-${index}`), text));
    // Removal comes first: where case does not count in names, a stale file can be a new one too.
    [...removed, ...written.keys()].forEach((path, index) => {
      if (existsSync(join(folder, path))) move(join(folder, path), join(aside, `old-${index}`));
    });
    [...written.keys()].forEach((path, index) => {
      makeFolder(resolve(folder, dirname(path)));
      move(join(aside, `new-${index}`), join(folder, path));
    });
  } catch (error) {
    for (const step of undo.reverse()) step();
    throw error;
  }

  rmSync(aside, { recursive: true });
  const isEmpty = (path: string) => existsSync(path) && readdirSync(path).length === 0;
  for (const path of removed) {
    for (let parent = dirname(path); parent !== '.' && isEmpty(join(folder, parent)); parent = dirname(parent)) {
      rmdirSync(join(folder, parent));
    }
  }
}
