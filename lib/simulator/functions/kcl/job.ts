import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Config } from './input';
import type { Program } from './program';

/** One run of a program. */
export interface Job {
  readonly program: Program;
  /** What `option()` gives, as JSON. */
  readonly options: Readonly<Record<string, string>>;
  readonly config: Config;
}

export interface Outcome {
  readonly yaml: string;
  /** Empty where it ran well. */
  readonly error: string;
}

export type Compiler = (job: Job) => Promise<Outcome>;

export const MAX_SECONDS = 60;

export const scratchFolder = (): string => realpathSync(mkdtempSync(join(tmpdir(), 'kcl-')));

export function writeProgram({ files }: Program, folder: string): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** Drops the colours, and names files as the program does, so that a message is the same in every run. */
export const withoutFolder = (message: string, folder: string): string =>
  stripVTControlCharacters(message)
    .replaceAll(join(folder, 'main/'), '')
    .replaceAll(join(folder, 'packages/'), '')
    .trim();
