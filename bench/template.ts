import { join } from 'node:path';
import { loadManifests } from '../lib/manifests/load';
import { grpcFunction } from '../lib/simulator/functions/grpc';
import type { FunctionContext, RunFunctionRequest, Struct } from '../lib/simulator/functions/protocol';
import { checkout } from './built';
import { medians } from './cost';
import { type FunctionProcess, withFunction } from './function-process';
import { plainWorkload } from './plain-workload';
import { timed } from './programs/stopwatch';
import { ratio, type Result } from './result';
import { readState } from './settled-state';

const CALLS = 15;
const KEY = 'crossplane.io/composition-resource-name';

function compiledInput(placement: string): Struct {
  const [source] = loadManifests(
    join(checkout, `dist/control-plane/4-compositions/composition.workload-${placement}.yaml`),
  );
  return (source?.manifest.spec as { pipeline: [{ input: Struct }] }).pipeline[0].input;
}

/** The last call of a pass over a settled Workload, in which its data service has been fetched. */
async function settledCall({ address, cpuMs }: FunctionProcess, composition: string, input: Struct) {
  const call = grpcFunction(address);
  const send = async (request: RunFunctionRequest) => call(request, {} as FunctionContext);
  const { xr, composed, dataService } = readState(composition);
  const keyOf = ({ metadata }: typeof xr) => (metadata.annotations as Record<typeof KEY, string>)[KEY];
  const resources = Object.fromEntries(composed.map((one) => [keyOf(one), { resource: { ...one } }]));
  const first = { input, observed: { composite: { resource: { ...xr } }, resources } };
  const asked = Object.keys((await send(first)).requirements?.resources ?? {});
  const found = { items: [{ resource: { ...dataService } }] };
  const request = { ...first, requiredResources: Object.fromEntries(asked.map((key) => [key, found])) };

  const desired = Object.values((await send(request)).desired?.resources ?? {});
  if (desired.length !== composed.length || desired.some(({ ready }) => ready !== 'READY_TRUE')) {
    throw new Error(
      `The recorded state of ${composition} is no longer settled. Record it again: docs/reference/performance.md.`,
    );
  }
  return async () => {
    const before = cpuMs();
    const { clockMs } = await timed(() => send(request), CALLS);
    return { clockMs, cpuMs: (cpuMs() - before) / CALLS };
  };
}

export function benchTemplate(): Promise<Result[]> {
  return withFunction(async (templating) => {
    const results = [];
    for (const placement of ['local', 'remote'] as const) {
      const input = compiledInput(placement);
      const plainInput = { ...input, inline: { template: plainWorkload(placement) } };
      const [ours, plain] = await medians(31, [
        await settledCall(templating, `workload-${placement}`, input),
        await settledCall(templating, `plain-${placement}`, plainInput),
      ]);
      const work = `the ${placement} Workload in the real function, against a plain template`;
      results.push(ratio(work, ours.cpuMs, plain.cpuMs, 'ms of CPU a call', 1.5));
    }
    return results;
  });
}
