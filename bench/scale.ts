import { join } from 'node:path';
import { checkout, program } from './built';
import { runNode, type Time } from './cost';
import { type Result, timeRatio } from './result';

function tenfold(what: 'xrs' | 'resources', count: number, work: string): Result {
  const { stdout } = runNode(program('simulator-scale'), join(checkout, 'dist'), what, String(count));
  const [large, small] = JSON.parse(stdout) as [Time, Time];
  return timeRatio(`simulating ${count * 10} ${work}, against ${count}`, large, small, 12);
}

export function benchScale(): Promise<Result[]> {
  return Promise.resolve([tenfold('xrs', 20, 'remote Workloads'), tenfold('resources', 100, 'resources of one XR')]);
}
