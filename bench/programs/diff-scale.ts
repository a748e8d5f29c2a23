// Usage: diff-scale DIST NEXT COUNT. Times the plan for some Workloads whose image and composition change, and simulating them.
import { diff } from 'cdk8s-crossplane';
import { settleWorkloads, workload } from './remote-workloads';
import { timed } from './stopwatch';

const [dist = '', next = '', size] = process.argv.slice(2);

async function plan(count: number): Promise<void> {
  const xrs = Array.from({ length: count }, (_, index) => workload(`app-${index}`));
  const bumped = xrs.map((xr) => ({ ...xr, spec: { ...xr.spec, image: 'nginx:1.28' } }));
  const { ok, changes } = await diff([dist, xrs], [next, bumped]);
  if (!ok || changes.length < count) throw new Error(`An unexpected plan: ${JSON.stringify(changes.slice(0, 3))}`);
}

async function main(): Promise<void> {
  const count = Number(size);
  // Warm, so that neither pays for the compiler's work on what they share.
  await settleWorkloads(next, 20);
  await plan(20);
  const simulated = await timed(() => settleWorkloads(next, count));
  console.log(JSON.stringify([await timed(() => plan(count)), simulated]));
}

void main();
