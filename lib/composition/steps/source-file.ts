import { readFileSync, statSync } from 'node:fs';

/** What a ConfigMap holds, and about what etcd takes of any object. */
export const MOST_BYTES = 1024 * 1024;

/** A file's text as it is, without a byte order mark. */
export function readSource(path: string, where: string): string {
  const refuse = (problem: string) => new Error(`${where}: ${path} ${problem}`);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw refuse("is not a file. Give its full path, as with join(__dirname, 'name').");
  if (stats.size > MOST_BYTES) throw refuse('is over 1 MiB, which a Kubernetes object cannot hold. Make it smaller.');
  const bytes = readFileSync(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw refuse('is not UTF-8 text. Save it as UTF-8.');
  }
}

/** The program that a step runs. */
export function readProgram(path: string, where: string): string {
  const text = readSource(path, where);
  if (text.trim() === '') throw new Error(`${where}: ${path} is empty. Write the step's code there.`);
  return text;
}
