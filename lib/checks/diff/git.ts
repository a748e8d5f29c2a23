import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { checkSize, decodeText } from '../../manifests/files';
import { InputError } from '../../manifests/input-error';

const MAX_OUTPUT_BYTES = 1024 * 1024 * 1024;

export interface GitFile {
  /** Such as `main:dist/app.yaml`. */
  readonly name: string;
  /** Its path as the new side would give it. A path tells which cluster a file is for, and the two must agree. */
  readonly counterpart: string;
  readonly text: string;
  /** Whether it was only found in a folder, and so need not hold manifests. */
  readonly found: boolean;
}

function git(folder: string, args: readonly string[], input?: string): Buffer | undefined {
  const options = { cwd: folder, input, maxBuffer: MAX_OUTPUT_BYTES };
  const { error, status, stdout } = spawnSync('git', ['--literal-pathspecs', ...args], options);
  if (error) throw new InputError(`Cannot run git to read the old side: ${error.message}. Give a folder instead.`);
  return status === 0 ? stdout : undefined;
}

/** The files that a walk of a folder would read. */
function isWanted(relative: string): boolean {
  const hidden = relative.split('/').some((name) => name.startsWith('.') || name === 'node_modules');
  return !hidden && /\.(ya?ml|json)$/i.test(relative);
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
 * Reads YAML and JSON files from git's own store, so the work tree and the index stay as they are.
 *
 * @param spec - `REF`, or `REF:PATH` with the path from the repository's root.
 * @param current - The new side's path, if it is one. It tells the repository, and the path when `spec` has none.
 */
export function readFromGit(spec: string, current: string | undefined): GitFile[] {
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

  const listing = text('ls-tree', '-r', '-z', '--full-tree', tree, ...(root ? ['--', root] : [])) ?? '';
  const files = [...listing.matchAll(/(\d+) (\w+) (\w+)\t([^\0]*)\0/g)].flatMap(
    ([, mode, type, id = '', path = '']) => {
      const relative = path.slice(root.length).replace(/^\//, '');
      if (type === 'commit')
        throw new InputError(`${ref}:${path} is a submodule. Check ${ref} out, and give the folder.`);
      const isLink = mode === '120000';
      const isFolder = () => git(folder, ['cat-file', '--batch-check', '--follow-symlinks'], `${tree}:${path}\n`);
      if (isLink && / tree /.test(String(isFolder()))) {
        throw new InputError(`${ref}:${path} is a link to a folder. Check ${ref} out, and give the folder.`);
      }
      return relative === '' || isWanted(relative) ? [{ path, name: isLink ? `${tree}:${path}` : id }] : [];
    },
  );
  if (files.length === 0) {
    throw new InputError(`${ref} has no manifests under ${root || '.'}. If they were elsewhere, write ${ref}:FOLDER.`);
  }

  const batch = git(
    folder,
    ['cat-file', '--batch', '--follow-symlinks'],
    files.map(({ name }) => `${name}\n`).join(''),
  );
  const blobs = contents(batch ?? Buffer.alloc(0));
  return files.map(({ path }) => {
    const [name, bytes] = [`${ref}:${path}`, blobs.next().value];
    if (!bytes) throw new InputError(`Cannot read ${name}: git does not hold its content.`);
    checkSize(bytes.length, name);
    const counterpart = current === undefined ? path : join(current, path.slice(root.length));
    return { name, counterpart, text: decodeText(bytes, name), found: path !== root };
  });
}
