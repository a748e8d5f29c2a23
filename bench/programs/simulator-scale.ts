// Usage: simulator-scale DIST xrs|resources COUNT. Times the whole story, from loading the platform to Ready.
import { Simulator } from 'cdk8s-crossplane/testing';
import { storePlatform } from '../../examples/store/main';
import { settleWorkloads } from './remote-workloads';
import { timed } from './stopwatch';

const [dist = '', what, size] = process.argv.slice(2);

async function settleStore(count: number): Promise<void> {
  const { app, store } = storePlatform();
  const sim = new Simulator(app);
  const readers = Array.from({ length: count }, (_, index) => `reader-${index}`);
  const xr = sim.applyXr(store, { metadata: { name: 'logs', namespace: 'default' }, spec: { readers } });
  await sim.settle({ healthy: () => ({ atProvider: { arn: 'arn:aws:s3:::logs' } }) });
  if (!xr.ready || xr.keys.length < count) throw new Error(sim.trace());
}

async function main(): Promise<void> {
  const settle = (count: number) => (what === 'xrs' ? settleWorkloads(dist, count) : settleStore(count));
  const count = Number(size);
  // Warm, or the compiler's work on the small run would flatter the ratio.
  await timed(() => settle(count), 5);
  const small = await timed(() => settle(count), 5);
  console.log(JSON.stringify([await timed(() => settle(count * 10)), small]));
}

void main();
