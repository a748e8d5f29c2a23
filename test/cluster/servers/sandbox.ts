import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Program, type ProgramSpec } from './program';

// Each line lists the living programs as SIGNAL:PID. The pipe closes however its writer ends, SIGKILL included.
const janitorScript = `
while read -r line; do living=$line; done
for entry in $living; do kill -s "\${entry%:*}" "\${entry#*:}"; done
if [ -n "$living" ]; then sleep 1; fi
rm -rf "$1"`;

/** A temporary folder and the programs that run in it. Neither outlives the process that made them. */
export class Sandbox {
  readonly folder = mkdtempSync(join(tmpdir(), 'cdk8s-crossplane-'));
  private readonly programs: Program[] = [];
  private readonly janitor: ChildProcess;
  private closing?: Promise<void>;

  /** Runs a set-up, and closes the sandbox if it fails half-way. */
  static async open<T>(setUp: (sandbox: Sandbox) => Promise<T>): Promise<T> {
    const sandbox = new Sandbox();
    try {
      return await setUp(sandbox);
    } catch (error) {
      await sandbox.close();
      throw error;
    }
  }

  constructor() {
    // PostgreSQL may run as another user, who must reach a folder in here.
    chmodSync(this.folder, 0o711);
    // Detached, so that it survives a signal sent to the whole process group.
    this.janitor = spawn('sh', ['-c', janitorScript, 'janitor', this.folder], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.janitor.unref();
    (this.janitor.stdin as Socket).unref();
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  write(name: string, content: string): string {
    writeFileSync(this.path(name), content, { mode: 0o600 });
    return this.path(name);
  }

  /** Starts a program, and waits until it is ready. */
  async start(spec: ProgramSpec): Promise<Program> {
    const program = new Program(spec, this.path(`${spec.name}.log`), () => this.tellJanitor());
    this.programs.push(program);
    await program.start();
    return program;
  }

  close(): Promise<void> {
    return (this.closing ??= this.stopAll());
  }

  private async stopAll(): Promise<void> {
    await Promise.all(this.programs.map((program) => program.stop()));
    this.janitor.ref();
    this.janitor.stdin?.end();
    await once(this.janitor, 'exit');
  }

  private tellJanitor(): void {
    const living = this.programs.filter(({ pid }) => pid).map(({ signal, pid }) => `${signal}:${pid}`);
    this.janitor.stdin?.write(`${living.join(' ')}\n`);
  }
}
