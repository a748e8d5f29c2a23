// Usage: warm-pass DIST FOLDER. Times a pass over a settled Workload, and leaves its state in FOLDER for `render`.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { settleWorkloads } from './remote-workloads';
import { timed } from './stopwatch';

const [dist = '', folder = ''] = process.argv.slice(2);
const PASSES = 1000;

void settleWorkloads(dist, 1).then(async (sim) => {
  const write = (file: string, manifests: object[]) =>
    writeFileSync(join(folder, file), manifests.map((one) => `---\n${JSON.stringify(one, null, 2)}\n`).join(''));
  write(
    'xr.yaml',
    sim.xrs.map((xr) => xr.manifest),
  );
  write(
    'observed.yaml',
    sim.xrs.flatMap((xr) => xr.keys.map((key) => xr.resource(key).manifest)),
  );
  await timed(() => sim.step(), PASSES);
  console.log(JSON.stringify(await timed(() => sim.step(), PASSES)));
});
