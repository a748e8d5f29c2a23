import { execFile, type ExecFileOptions } from 'node:child_process';

export interface CommandOptions extends Pick<ExecFileOptions, 'cwd' | 'uid' | 'gid' | 'timeout'> {
  /** All that it gets besides PATH. @default {} */
  readonly env?: Record<string, string>;
  /** @default '' */
  readonly input?: string;
}

/** Runs a command to its end, and gives its trimmed output. A failure carries what it printed. */
export function run([file, ...args]: readonly string[], options: CommandOptions = {}): Promise<string> {
  const { env, input, ...rest } = options;
  return new Promise((resolve, reject) => {
    const child = execFile(
      file as string,
      args,
      { timeout: 120_000, ...rest, env: { PATH: process.env.PATH, ...env } },
      (error, stdout, stderr) => {
        if (!error) return resolve(stdout.trim());
        reject(new Error(`${file} failed (${error.signal ?? error.code}): ${stderr}${stdout}`.trim()));
      },
    );
    // A command may exit without reading its input; its exit code says whether that matters.
    child.stdin?.on('error', () => {}).end(input);
  });
}
