import { closeSync, openSync, readdirSync, readFileSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { MAX_FILE_BYTES, inMebibytes } from './limits';
import { InputError } from './input-error';

/** A file to read. One that was only found in a folder need not hold manifests. */
export interface InputFile {
  readonly path: string;
  readonly found: boolean;
}

export const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** Whether a file that is found in a folder is read. */
export const isManifestFile = (path: string): boolean =>
  /\.(ya?ml|json)$/i.test(path) || KUSTOMIZATION_NAMES.includes(basename(path));

/** Whether a walk of a folder passes over a file or a folder. */
export const isHidden = (name: string): boolean => name.startsWith('.') || name === 'node_modules';

/**
 * The file at a path, or the YAML and JSON files under a folder, sorted.
 *
 * @param wanted - Picks other files than those.
 * @param seen - The real paths met so far. Each is listed once, which also ends a loop of symbolic links.
 */
export function listFiles(path: string, wanted = isManifestFile, seen = new Set<string>(), found = false): InputFile[] {
  return explainFileErrors(`Cannot read ${path}`, () => {
    const named = !found || wanted(path);
    const stats = found ? statIfReachable(path) : statSync(path);
    // A link that leads nowhere is listed, so that whoever reads it gets the error.
    if (!stats) return named ? [{ path, found }] : [];
    if (!stats.isDirectory() && !named) return [];
    // A pipe has no real path. It is passed over when it is only found.
    if (!stats.isDirectory() && !stats.isFile()) return found ? [] : [{ path, found }];

    const real = realpathSync.native(path);
    if (seen.has(real)) return [];
    seen.add(real);
    if (stats.isFile()) return [{ path, found }];
    return readdirSync(path)
      .filter((name) => !isHidden(name))
      .sort()
      .flatMap((name) => listFiles(join(path, name), wanted, seen, true));
  });
}

function statIfReachable(path: string) {
  try {
    return statSync(path);
  } catch (error) {
    if (['ENOENT', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

/** Standard input, and what a shell passes for `<(command)`. */
const OPEN_STREAM = /^\/(dev\/(stdin|fd\/\d+)|proc\/self\/fd\/\d+)$/;

/** Reads a file, within the size limit. */
export function readBytes(path: string): Uint8Array {
  return explainFileErrors(`Cannot read ${path}`, () => {
    const stats = statSync(path);
    checkSize(stats.size, path);
    if (stats.isFile() || stats.isDirectory()) return readFileSync(path);
    if (OPEN_STREAM.test(path)) return readStream(path);
    // Opening a named pipe waits for a writer, and a device may never end.
    throw new InputError(`${path} is a pipe or a device, not a file. Give a file, or send the text to /dev/stdin.`);
  });
}

function readStream(path: string): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(MAX_FILE_BYTES + 1);
    for (let size = 0; ;) {
      const count = readSync(descriptor, buffer, size, buffer.length - size, null);
      if (count === 0) return buffer.subarray(0, size);
      checkSize((size += count), path);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Reads a file of UTF-8 text, within the size limit. */
export function readText(path: string): string {
  return decodeText(readBytes(path), path);
}

export function checkSize(bytes: number, name: string): void {
  if (bytes > MAX_FILE_BYTES) {
    throw new InputError(`${name} is larger than ${inMebibytes(MAX_FILE_BYTES)}. Split it into several files.`);
  }
}

export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${name} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** Runs file operations, and turns a refusal by the system into an InputError that starts with `what`. */
export function explainFileErrors<T>(what: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw reason === undefined ? error : new InputError(`${what}: ${reason}.`);
  }
}
