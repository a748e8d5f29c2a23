import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { explainFileErrors, isHidden, readText } from '../../manifests/files';
import { InputError } from '../../manifests/input-error';

const MAX_FILES = 200_000;

/** The files under one folder: on the disk, in a commit, or in a pod's volumes. */
export interface Files {
  /** From that folder, with slashes, and without what is hidden. */
  paths(): readonly string[];
  read(path: string): string;
}

/** A file or a folder. The path `.` is the top. */
export interface Place {
  readonly files: Files;
  readonly path: string;
}

/** Lists once, and reads each file once. */
export function remembered(files: Files): Files {
  const texts = new Map<string, string>();
  let paths: readonly string[] | undefined;
  return {
    paths: () => (paths ??= files.paths()),
    read(path) {
      const text = texts.get(path) ?? files.read(path);
      texts.set(path, text);
      return text;
    },
  };
}

function walk(top: string): string[] {
  const [folders, paths]: [string[], string[]] = [[''], []];
  for (const folder of folders) {
    const full = join(top, folder);
    for (const entry of explainFileErrors(`Cannot read ${full}`, () => readdirSync(full, { withFileTypes: true }))) {
      if (isHidden(entry.name)) continue;
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else if (entry.isFile()) paths.push(folder + entry.name);
    }
    if (paths.length > MAX_FILES) throw new InputError(`${top} has over ${MAX_FILES} files. Give a smaller folder.`);
  }
  return paths.sort();
}

export const filesUnder = (top: string): Files =>
  remembered({ paths: () => walk(top), read: (path) => readText(join(top, path)) });

export const pathFrom = (top: string, path: string): string => relative(top, path).replaceAll(sep, '/') || '.';

/** A path that the user gives. */
export function placeOnDisk(path: string): Place {
  if (explainFileErrors(`Cannot read ${path}`, () => statSync(path)).isDirectory()) {
    return { files: filesUnder(path), path: '.' };
  }
  return { files: filesUnder(dirname(path)), path: basename(path) };
}

/** The top of the git repository that a folder is in, or else the folder. */
export function repositoryAround(folder: string): string {
  for (let top = resolve(folder); top !== dirname(top); top = dirname(top)) {
    if (existsSync(join(top, '.git'))) return top;
  }
  return folder;
}

/** The paths of the files under a folder, from that folder. */
export function pathsUnder({ files, path }: Place): string[] {
  const prefix = path === '.' ? '' : `${path}/`;
  return files.paths().flatMap((one) => (one.startsWith(prefix) ? [one.slice(prefix.length)] : []));
}
