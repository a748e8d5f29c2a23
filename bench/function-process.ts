import { readdirSync, readFileSync } from 'node:fs';
import { startFunction } from '../test/lab/real-function';

export interface FunctionProcess {
  readonly address: string;
  /** The CPU time that it has used so far. */
  readonly cpuMs: () => number;
}

const proc = (path: string) => readFileSync(`/proc/${path}`, 'utf8');

/** Does some work while the real function-go-templating runs. Linux only, as Crossplane's programs are. */
export async function withFunction<T>(work: (process: FunctionProcess) => Promise<T>): Promise<T> {
  const running = await startFunction('go-templating');
  try {
    const children = proc(`self/task/${process.pid}/children`).trim().split(' ');
    const pid = children.find((child) => proc(`${child}/cmdline`).includes(running.address)) ?? '';
    const nanoseconds = (thread: string) => Number.parseInt(proc(`${pid}/task/${thread}/schedstat`));
    const cpuMs = () => readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanoseconds(thread), 0) / 1e6;
    return await work({ address: running.address, cpuMs });
  } finally {
    await running.stop();
  }
}

/** The CPU time of this process's finished children, and of theirs. */
export function childrenCpuMs(): number {
  const fields = proc('self/stat').replace(/.*\) /s, '').split(' ');
  return (Number(fields[13]) + Number(fields[14])) * 10;
}
