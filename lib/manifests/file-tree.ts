import { existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText, explainFileErrors, type InputFile, listFiles, readBytes } from './files';

/** Files to read manifests from: those on the disk, or those of a commit. */
export interface FileTree {
  /** The file at a path, or the files under a folder that are wanted, sorted. By default those may hold manifests. */
  list(path: string, wanted?: (path: string) => boolean): InputFile[];
  read(path: string): Uint8Array;
  typeOf(path: string): 'file' | 'folder' | undefined;
  /** The same text for every path that leads to one file or folder. */
  idOf(path: string): string;
  /** How a message names a file. */
  nameOf(path: string): string;
}

export const disk: FileTree = {
  list: (path, wanted) => listFiles(path, wanted),
  read: readBytes,
  typeOf(path) {
    const stats = existsSync(path) ? explainFileErrors(`Cannot read ${path}`, () => statSync(path)) : undefined;
    return stats?.isDirectory() ? 'folder' : stats?.isFile() ? 'file' : undefined;
  },
  // A pipe has no real path.
  idOf: (path) => (disk.typeOf(path) ? realpathSync.native(path) : path),
  nameOf: (path) => path,
};

export function textOf(tree: FileTree, path: string): string {
  return decodeText(tree.read(path), tree.nameOf(path));
}

const ROOT_SIGNS = ['.git', '.github', 'README.md', 'README.MD', 'Readme.md', 'readme.md'];

/** Whether a folder is the root of a repository, or of an archive of one. That holds more than any one cluster gets. */
export function isRepository(tree: FileTree, folder: string): boolean {
  return ROOT_SIGNS.some((name) => tree.typeOf(join(folder, name)) !== undefined);
}

/** Whether a path in a repository is under a folder that shows how something may be used, or how it once was. */
export function isAmongExamples(place: string): boolean {
  return /(^|\/)_?(examples?|samples?|test|docs|archived?)\//.test(place);
}
