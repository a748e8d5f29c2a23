import { spawnSync } from 'node:child_process';
import { program } from './built';

export interface Time {
  readonly cpuMs: number;
  readonly clockMs: number;
}

/** What one run of a program cost. */
export interface Cost extends Time {
  readonly megabytes: number;
}

/** Runs Node from start to exit, and gives what it printed and what it cost. */
export function runNode(...args: string[]): Cost & { readonly stdout: string } {
  return runNodeFor([0], args);
}

/** The same, for a program that may end with any of these exit codes. */
export function runNodeFor(codes: readonly number[], args: readonly string[]): Cost & { readonly stdout: string } {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--require', program('report-usage'), ...args], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    // Node reads that file at each start, which takes longer than the start itself.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    maxBuffer: 2 ** 28,
  });
  const clockMs = performance.now() - start;
  const [, stdout, stderr, report] = output.map((text) => text ?? '') as [string, string, string, string];
  if (!codes.includes(status ?? -1))
    throw new Error(`node ${args.join(' ')} failed:\n${stdout.slice(-2000)}${stderr.slice(-2000)}`);
  const usage = JSON.parse(report) as NodeJS.ResourceUsage;
  return { stdout, clockMs, cpuMs: (usage.userCPUTime + usage.systemCPUTime) / 1000, megabytes: usage.maxRSS / 1024 };
}

/** Runs the contenders in turn, so that a busy spell hits them alike, and gives each one's median run by CPU time. */
export async function medians<const T extends readonly (() => Time | Promise<Time>)[]>(rounds: number, contenders: T) {
  const runs = contenders.map((): Time[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, run] of contenders.entries()) runs[index]?.push(await run());
  }
  const middle = runs.map((times) => times.sort((a, b) => a.cpuMs - b.cpuMs)[Math.floor(rounds / 2)]);
  return middle as { [Index in keyof T]: Awaited<ReturnType<T[Index]>> };
}
