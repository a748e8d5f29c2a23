import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { run } from '../../cluster/servers';

export interface Layer {
  readonly bytes: Buffer;
  readonly digest: string;
  readonly annotations?: Record<string, string>;
}

export interface LayerContent {
  /** Programs of this machine. Each comes with its libraries, at its own path, and is linked from /usr/local/bin. */
  readonly programs?: readonly string[];
  /** Files and folders of this machine, by the path that they get. */
  readonly copies?: Record<string, string>;
  /** Folders of this machine, at their own paths, with their links kept. */
  readonly trees?: readonly string[];
  /** Where symbolic links lead, by their paths. */
  readonly links?: Record<string, string>;
  /** Texts, by path. */
  readonly files?: Record<string, string>;
  /** Folders that anyone may write to. */
  readonly scratch?: readonly string[];
}

export const digestOf = (bytes: Buffer) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

export async function librariesOf(files: readonly string[]): Promise<string[]> {
  const listed = await run(['sh', '-c', 'ldd "$@" || true', 'ldd', ...files]);
  return [...new Set(listed.match(/\/\S+(?= \(0x)/g))].map((path) => join(path));
}

/** An uncompressed layer. No image can be pulled here, so each is made of what the machine has. */
export async function layer({
  programs = [],
  copies = {},
  trees = [],
  links = {},
  files = {},
  scratch = [],
}: LayerContent): Promise<Layer> {
  const root = mkdtempSync(join(tmpdir(), 'layer-'));
  const place = (path: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  const paths = await Promise.all(programs.map((name) => run(['which', name])));
  const own = [...paths, ...(paths.length > 0 ? await librariesOf(paths) : [])].map((path) => [path, path]);
  for (const [path, source] of Object.entries({ ...Object.fromEntries(own), ...copies })) {
    await run(['cp', '--recursive', '--dereference', '--no-target-directory', source as string, place(path)]);
  }
  for (const tree of trees) await run(['cp', '--archive', '--no-target-directory', tree, place(tree)]);
  for (const [index, path] of paths.entries()) {
    const link = `/usr/local/bin/${programs[index]}`;
    if (link !== path) symlinkSync(path, place(link));
  }
  for (const [path, target] of Object.entries(links)) symlinkSync(target, place(path));
  for (const [path, text] of Object.entries(files)) writeFileSync(place(path), text, { mode: 0o755 });
  await run(['chmod', '-R', 'a+rX', root]);
  for (const path of scratch) {
    mkdirSync(place(path));
    chmodSync(place(path), 0o1777);
  }
  await run(['tar', '--create', '--file', `${root}.tar`, '--directory', root, '--transform', 's,^\\./,,', '.']);
  const bytes = readFileSync(`${root}.tar`);
  for (const path of [root, `${root}.tar`]) rmSync(path, { recursive: true });
  return { bytes, digest: digestOf(bytes) };
}
