import { join } from 'node:path';
import { checkout, command, program } from './built';
import { medians, runNode, type Time } from './cost';
import { type Result, timeRatio } from './result';

const XRS = 200;
const LIMIT = 3;

// Every composition differs between these, so nothing is passed over as unchanged.
const [released, today] = [join(checkout, 'test/upgrade/fixtures/0.1.0/dist'), join(checkout, 'dist')];

function manyXrs(): Result {
  const { stdout } = runNode(program('diff-scale'), released, today, String(XRS));
  const [planned, simulated] = JSON.parse(stdout) as [Time, Time];
  return timeRatio(`diff of ${XRS} remote Workloads, against simulating them once`, planned, simulated, LIMIT);
}

async function againstRelease(): Promise<Result> {
  const work = "diff of the reference platform, against 0.1.0's diff";
  const release = process.env.RELEASE_DIR;
  if (!release)
    return { work, figures: 'NOT MEASURED. Set RELEASE_DIR to a folder in which 0.1.0 is built or installed' };
  const run = (main: string) => () => runNode(main, 'diff', released, today);
  const [ours, theirs] = await medians(3, [run(command), run(join(release, 'build/lib/cli/main.js'))]);
  return timeRatio(work, ours, theirs, LIMIT);
}

export async function benchDiff(): Promise<Result[]> {
  return [manyXrs(), await againstRelease()];
}
