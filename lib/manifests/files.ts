import { readFileSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { MAX_FILE_BYTES, inMebibytes } from './limits';
import { InputError } from './input-error';

/** A file to read. One that was only found in a folder need not hold manifests. */
export interface InputFile {
  readonly path: string;
  readonly found: boolean;
}

/**
 * The file at a path, or the YAML and JSON files under a folder, sorted.
 *
 * @param seen - The real paths met so far. Each is listed once, which also ends a loop of symbolic links.
 */
export function listFiles(path: string, seen = new Set<string>(), found = false): InputFile[] {
  return explainFileErrors(`Cannot read ${path}`, () => {
    const named = !found || /\.(ya?ml|json)$/i.test(path);
    const stats = named ? statSync(path) : statIfReachable(path);
    if (!stats || (!stats.isDirectory() && !named)) return [];
    // A pipe has no real path. It is read when named, and would only hang when found.
    if (!stats.isDirectory() && !stats.isFile()) return found ? [] : [{ path, found }];

    const real = realpathSync.native(path);
    if (seen.has(real)) return [];
    seen.add(real);
    if (stats.isFile()) return [{ path, found }];
    return readdirSync(path)
      .filter((name) => !name.startsWith('.') && name !== 'node_modules')
      .sort()
      .flatMap((name) => listFiles(join(path, name), seen, true));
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

/** Reads a file of UTF-8 text, within the size limit. */
export function readText(path: string): string {
  return explainFileErrors(`Cannot read ${path}`, () => {
    checkSize(statSync(path).size, path);
    return decodeText(readFileSync(path), path);
  });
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
