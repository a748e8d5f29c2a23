import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { basename, dirname, join, posix, relative } from 'node:path';
import type { FileTree } from '../../manifests/file-tree';
import { checkSize, isHidden, isManifestFile } from '../../manifests/files';
import { InputError } from '../../manifests/input-error';
import type { StoredTree } from '../step-files';

const MAX_OUTPUT_BYTES = 1024 * 1024 * 1024;

function git(folder: string, args: readonly string[], input?: string): Buffer | undefined {
  const options = { cwd: folder, input, maxBuffer: MAX_OUTPUT_BYTES };
  const { error, status, stdout } = spawnSync('git', ['--literal-pathspecs', ...args], options);
  if (error) throw new InputError(`Cannot run git to read the old side: ${error.message}. Give a folder instead.`);
  return status === 0 ? stdout : undefined;
}

/** Splits the answer of `git cat-file --batch` into the contents asked for. What is not a file is undefined. */
function* contents(batch: Buffer): Generator<Buffer | undefined, undefined> {
  for (let start = 0; start < batch.length;) {
    const body = batch.indexOf('\n', start) + 1;
    const header = batch.toString('utf8', start, body - 1);
    const size = Number(/ (\d+)$/.exec(header)?.[1] ?? -1);
    yield / blob \d+$/.test(header) ? batch.subarray(body, body + size) : undefined;
    start = body + size + 1;
  }
}

/**
 * The files of a commit, read from git's own store, so the work tree and the index stay as they are. Their paths are as
 * the new side would give them, since a path tells which cluster a file is for and the two must agree.
 *
 * @param spec - `REF`, or `REF:PATH` with the path from the repository's root.
 * @param current - The new side's path, if it is one. It tells the repository, and the path when `spec` has none.
 */
export function openGitTree(spec: string, current: string | undefined): { tree: FileTree; path: string } {
  const [, ref = '', given] = /^((?:[^:{]|\{[^}]*\})*)(?::(.*))?$/s.exec(spec) ?? [];
  const isFile = current !== undefined && !statSync(current).isDirectory();
  const folder = isFile ? dirname(current) : (current ?? '.');
  const text = (...args: string[]) => git(folder, args)?.toString().replace(/\n$/, '');

  const tree = ref.includes('\0') ? undefined : text('rev-parse', '--verify', '--end-of-options', `${ref}^{tree}`);
  if (tree === undefined || !/^[0-9a-f]+$/.test(tree)) {
    const fix = 'Check its spelling. A shallow clone must fetch the branch first.';
    throw new InputError(`${spec} is not a file or a folder, nor a git ref that the repository knows. ${fix}`);
  }
  if (given === undefined && current === undefined) {
    throw new InputError(`Say which folder of ${ref} to read, as in ${ref}:dist.`);
  }
  const here = () => (text('rev-parse', '--show-prefix') ?? '') + (isFile ? basename(current) : '');
  const root = posix.normalize(given ?? here()).replace(/^\.?\/?$|\/$/, '');

  const base = current ?? (root || '.');
  const files = new GitTree({ folder, ref, tree, root, base });
  if (files.list(base).length === 0) {
    throw new InputError(`${ref} has no manifests under ${root || '.'}. If they were elsewhere, write ${ref}:FOLDER.`);
  }
  return { tree: files, path: base };
}

interface Commit {
  /** Where to run git. */
  readonly folder: string;
  readonly ref: string;
  readonly tree: string;
  /** The path in the repository that `base` stands for. */
  readonly root: string;
  readonly base: string;
}

const [LINK, SUBMODULE] = ['120000', '160000'];

class GitTree implements StoredTree {
  /** The mode of each entry, by its path in the repository. */
  private readonly modes: ReadonlyMap<string, string>;
  private readonly blobs = new Map<string, Buffer | undefined>();

  constructor(private readonly commit: Commit) {
    const listing = git(commit.folder, ['ls-tree', '-r', '-t', '-z', '--full-tree', commit.tree])?.toString() ?? '';
    const entries = [...listing.matchAll(/(\d+) \w+ \w+\t([^\0]*)\0/g)];
    this.modes = new Map([['.', '040000'], ...entries.map(([, mode = '', path = '']) => [path, mode] as const)]);
  }

  idOf(path: string): string {
    return posix.join(this.commit.root, relative(this.commit.base, path).replaceAll('\\', '/'));
  }

  nameOf(path: string): string {
    return `${this.commit.ref}:${this.idOf(path)}`;
  }

  typeOf(path: string): 'file' | 'folder' | undefined {
    const { folder, ref, tree } = this.commit;
    const id = this.idOf(path);
    const mode = this.modes.get(id);
    const refuse = (what: string) => new InputError(`${ref}:${id} is ${what}. Check ${ref} out, and give the folder.`);
    if (mode === SUBMODULE) throw refuse('a submodule');
    const target =
      mode === LINK ? git(folder, ['cat-file', '--batch-check', '--follow-symlinks'], `${tree}:${id}\n`) : '';
    if (/ tree /.test(String(target))) throw refuse('a link to a folder');
    return mode === undefined ? undefined : mode === '040000' ? 'folder' : 'file';
  }

  list(path: string, wanted = isManifestFile) {
    if (this.typeOf(path) === 'file') return [{ path, found: false }];
    const id = this.idOf(path);
    const prefix = id === '.' ? '' : `${id}/`;
    const files = [...this.modes.keys()]
      .filter((one) => one.startsWith(prefix) && !one.slice(prefix.length).split('/').some(isHidden))
      .map((one) => join(path, one.slice(prefix.length)))
      .filter((one) => this.typeOf(one) === 'file' && wanted(one));
    this.fetch(files);
    return files.map((one) => ({ path: one, found: true }));
  }

  everyFileUnder(folder: string): string[] {
    const id = this.idOf(folder);
    const prefix = id === '.' ? '' : `${id}/`;
    const paths = [...this.modes]
      .flatMap(([one, mode]) => (mode.startsWith('100') && one.startsWith(prefix) ? [one.slice(prefix.length)] : []))
      .filter((one) => !one.split('/').some(isHidden));
    // A KCL package has hundreds of files.
    this.fetch(paths.filter((one) => /\.k$|\bkcl\.mod$/.test(one)).map((one) => join(folder, one)));
    return paths;
  }

  read(path: string): Buffer {
    this.fetch([path]);
    const bytes = this.blobs.get(this.idOf(path));
    if (!bytes) throw new InputError(`Cannot read ${this.nameOf(path)}: git does not hold its content.`);
    checkSize(bytes.length, this.nameOf(path));
    return bytes;
  }

  /** Asks for many files with one run of git. */
  private fetch(paths: readonly string[]): void {
    const { folder, tree } = this.commit;
    const ids = paths.map((path) => this.idOf(path)).filter((id) => !this.blobs.has(id) && !id.includes('\n'));
    if (ids.length === 0) return;
    const names = ids.map((id) => `${tree}:${id}\n`).join('');
    const blobs = contents(git(folder, ['cat-file', '--batch', '--follow-symlinks'], names) ?? Buffer.alloc(0));
    for (const id of ids) this.blobs.set(id, blobs.next().value);
  }
}
