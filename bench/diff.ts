import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkout, command, inScratchFolder, program } from './built';
import { medians, runNode, runNodeFor, type Time } from './cost';
import { type Result, timeRatio } from './result';

const XRS = 200;
const LIMIT = 3;
const PERIOD = 'periodSeconds: 5';

// Every composition differs between these, so nothing is passed over as unchanged.
const [released, today] = [join(checkout, 'test/upgrade/fixtures/0.1.0/dist'), join(checkout, 'dist')];

function manyXrs(change: string, before: string, next: string): Result {
  const { stdout } = runNode(program('diff-scale'), before, next, String(XRS));
  const [planned, simulated] = JSON.parse(stdout) as [Time, Time];
  const work = `diff of ${XRS} remote Workloads with a new image and ${change}, against simulating them once`;
  return timeRatio(work, planned, simulated, LIMIT);
}

/** A copy of a platform in which one template's probes have another period. */
function withEdit(dist: string, copy: string): string {
  cpSync(dist, copy, { recursive: true });
  const file = join(copy, 'control-plane/4-compositions/composition.workload-remote.yaml');
  const text = readFileSync(file, 'utf8');
  if (!text.includes(PERIOD)) throw new Error(`${file} has no "${PERIOD}" to edit.`);
  writeFileSync(file, text.replaceAll(PERIOD, 'periodSeconds: 6'));
  return copy;
}

async function againstRelease(change: string, next: string): Promise<Result> {
  const work = `diff of the reference platform with ${change}, against 0.1.0's diff`;
  const release = process.env.RELEASE_DIR;
  if (!release)
    return { work, figures: 'NOT MEASURED. Set RELEASE_DIR to a folder in which 0.1.0 is built or installed' };
  const run = (main: string) => () => runNodeFor([0, 1], [main, 'diff', released, next]);
  const [ours, theirs] = await medians(3, [run(command), run(join(release, 'build/lib/cli/main.js'))]);
  return timeRatio(work, ours, theirs, LIMIT);
}

export function benchDiff(): Promise<Result[]> {
  return inScratchFolder(async (folder) => [
    manyXrs('one template edited', today, withEdit(today, join(folder, 'today'))),
    manyXrs('every template rewritten', released, today),
    await againstRelease('no change', released),
    await againstRelease('one template edited', withEdit(released, join(folder, 'released'))),
    await againstRelease('every template rewritten', today),
  ]);
}
