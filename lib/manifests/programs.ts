import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, parse, resolve } from 'node:path';
import { MAX_FILE_BYTES } from './limits';

const TIMEOUT_SECONDS = 120;

/** What a program printed, or why there is nothing. */
export type Outcome = { readonly output: string } | { readonly cause: string };

/** A chart may print random values. The same files give the same output here, so that a diff shows no change. */
const outputs = new Map<string, Outcome>();

/**
 * Runs the first of some commands that is on PATH, on a copy of some files. So it reads a commit as it reads a folder.
 *
 * @param files - Their contents, by their paths from `folder`, which is where the command runs.
 */
export function runOnCopy(
  commands: readonly (readonly [program: string, ...args: string[]])[],
  folder: string,
  files: ReadonlyMap<string, Uint8Array>,
): Outcome {
  if (process.env.CDK8S_CROSSPLANE_BUILD === 'false') return { cause: 'CDK8S_CROSSPLANE_BUILD is false' };
  const hash = createHash('sha256').update(JSON.stringify(commands));
  for (const path of [...files.keys()].sort()) hash.update(`\0${path}\0`).update(files.get(path) ?? '');
  const key = hash.digest('hex');
  const known = outputs.get(key);
  if (known) return known;

  const root = mkdtempSync(join(tmpdir(), 'cdk8s-crossplane-'));
  const copyOf = (path: string) => {
    const whole = resolve(folder, path);
    return join(root, whole.slice(parse(whole).root.length));
  };
  try {
    for (const [path, content] of files) {
      mkdirSync(dirname(copyOf(path)), { recursive: true });
      writeFileSync(copyOf(path), content);
    }
    for (const [program, ...args] of commands) {
      const { error, status, stdout, stderr } = spawnSync(program, args, {
        cwd: copyOf('.'),
        env: process.env,
        encoding: 'utf8',
        maxBuffer: MAX_FILE_BYTES,
        timeout: TIMEOUT_SECONDS * 1000,
      });
      if (error && (error as NodeJS.ErrnoException).code === 'ENOENT') continue;
      if (error) return { cause: `${program} did not finish (${error.message})` };
      if (status !== 0) return { cause: `${program} failed: ${complaintIn(stderr.replaceAll(root, ''))}` };
      outputs.set(key, { output: stdout });
      return { output: stdout };
    }
    return { cause: `${commands.map(([program]) => program).join(' or ')} is not on PATH` };
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

function complaintIn(stderr: string): string {
  const line = /^error: (.*)/im.exec(stderr)?.[1] ?? stderr.trim();
  return line.slice(0, 400).replace(/\.$/, '');
}
