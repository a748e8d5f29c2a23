import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { eventually, Hopeless } from './eventually';

export interface ProgramSpec extends Pick<SpawnOptions, 'cwd' | 'uid' | 'gid'> {
  readonly name: string;
  /** @default - the name, found on PATH */
  readonly command?: string;
  readonly args: readonly string[];
  /** All that it gets besides PATH, so that a developer's KUBECONFIG or PGHOST never reaches it. @default {} */
  readonly env?: Record<string, string>;
  readonly ready: () => Promise<unknown>;
  /** The signal that ends it at once. @default 'KILL' */
  readonly signal?: 'KILL' | 'QUIT';
}

export interface Usage {
  readonly memoryMb: number;
  readonly peakMemoryMb: number;
  /** User and system time since it last started. */
  readonly cpuSeconds: number;
}

/** A server that can be stopped and started again with the same arguments. A Sandbox makes it. */
export class Program {
  private child?: ChildProcess;

  constructor(
    private readonly spec: ProgramSpec,
    private readonly logFile: string,
    private readonly onChange: () => void,
  ) {}

  /** Undefined while it is not running. */
  get pid(): number | undefined {
    return this.child?.pid;
  }

  get signal(): 'KILL' | 'QUIT' {
    return this.spec.signal ?? 'KILL';
  }

  async start(): Promise<void> {
    const { name, command = name, args, env, cwd, uid, gid, ready } = this.spec;
    if (this.child) throw new Error(`${name} is already running.`);
    const log = openSync(this.logFile, 'a');
    const child = spawn(command, args, {
      env: { PATH: process.env.PATH, ...env },
      stdio: ['ignore', log, log],
      cwd,
      uid,
      gid,
    });
    closeSync(log);
    // A test that throws before it stops its servers must not hang jest.
    child.unref();
    let ending = '';
    const ended = (how: unknown) => {
      ending = String(how);
      this.child = undefined;
      this.onChange();
    };
    child.once('error', ended).once('exit', (code, signal) => ended(signal ?? `exit code ${code}`));
    this.child = child;
    this.onChange();
    await eventually(`${name} to be ready`, () => {
      if (ending) throw new Hopeless(`${name} ended while starting (${ending}).`);
      return ready();
    }).catch((error) => {
      throw new Error(`${error.message}\nThe end of its log:\n${this.log().slice(-3000)}`);
    });
  }

  async stop(): Promise<void> {
    const { child } = this;
    if (!child) return;
    child.ref();
    child.kill(`SIG${this.signal}`);
    await once(child, 'exit');
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  log(): string {
    return readFileSync(this.logFile, 'utf8');
  }

  /** Read from /proc, so Linux only. */
  usage(): Usage {
    if (!this.pid) throw new Error(`${this.spec.name} is not running. The end of its log:\n${this.log().slice(-3000)}`);
    const status = readFileSync(`/proc/${this.pid}/status`, 'utf8');
    const megabytes = (field: string) => Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(status)?.[1]) / 1024;
    const stat = readFileSync(`/proc/${this.pid}/stat`, 'utf8');
    const [userTicks, systemTicks] = stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ')
      .slice(11, 13);
    return {
      memoryMb: megabytes('VmRSS'),
      peakMemoryMb: megabytes('VmHWM'),
      cpuSeconds: (Number(userTicks) + Number(systemTicks)) / 100,
    };
  }
}
