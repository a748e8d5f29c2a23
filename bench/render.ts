import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { loadAll } from 'js-yaml';
import { requireCrossplanePrograms } from '../test/lab/rig/requirements';
import { checkout, command, inScratchFolder, program } from './built';
import { medians, runNode, type Time } from './cost';
import { childrenCpuMs, type FunctionProcess, withFunction } from './function-process';
import { type Result, timeRatio } from './result';

const dist = join(checkout, 'dist');
const xrd = join(dist, 'control-plane/3-definitions/compositeresourcedefinition.workloads.platform.example.org.yaml');
const composition = join(dist, 'control-plane/4-compositions/composition.workload-remote.yaml');

const composedIn = (stdout: string) => (loadAll(stdout) as { spec?: unknown }[]).slice(1).map(({ spec }) => spec);

/** Crossplane's CLI runs no CEL rule. Ours must not get its figure by skipping them too. */
function requireRulesRun(xr: string, folder: string): void {
  const [valid] = loadAll(readFileSync(xr, 'utf8')) as [{ spec: object }];
  const invalid = join(folder, 'invalid.yaml');
  writeFileSync(invalid, JSON.stringify({ ...valid, spec: { ...valid.spec, env: { 'not a name': '' } } }));
  const args = [command, 'render', invalid, xrd, composition];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  if (status !== 2 || !stderr.includes('keys must match'))
    throw new Error(`A CEL rule did not refuse the XR:\n${stderr}`);
}

async function compare(folder: string, templating: FunctionProcess): Promise<Result[]> {
  const pathOf = requireCrossplanePrograms(['crossplane', 'crossplane-core']);
  const pass = JSON.parse(runNode(program('warm-pass'), dist, folder).stdout) as Time;
  const [xr, observed, functions] = [join(folder, 'xr.yaml'), join(folder, 'observed.yaml'), join(folder, 'fn.yaml')];
  const annotations = {
    'render.crossplane.io/runtime': 'Development',
    'render.crossplane.io/runtime-development-target': templating.address,
  };
  const metadata = { name: 'function-go-templating', annotations };
  writeFileSync(functions, JSON.stringify({ apiVersion: 'pkg.crossplane.io/v1', kind: 'Function', metadata }));

  const theirRender = () => {
    const cpuMs = () => childrenCpuMs() + templating.cpuMs();
    const [cpu, start] = [cpuMs(), performance.now()];
    const flags = ['--crossplane-binary', pathOf('crossplane-core'), '--xrd', xrd, '-o', observed];
    const args = ['composition', 'render', xr, composition, functions, ...flags];
    const stdout = execFileSync(pathOf('crossplane'), args, { encoding: 'utf8' });
    return { stdout, clockMs: performance.now() - start, cpuMs: cpuMs() - cpu };
  };
  const ourRender = () => runNode(command, 'render', xr, xrd, composition, '-o', observed);
  const [ours, theirs] = await medians(9, [ourRender, theirRender]);
  const composed = composedIn(ours.stdout);
  if (composed.length === 0 || !isDeepStrictEqual(composed, composedIn(theirs.stdout))) {
    throw new Error('The two commands rendered different resources.');
  }
  requireRulesRun(xr, folder);
  return [
    timeRatio('a warm simulator pass, against `crossplane composition render`', pass, theirs, 1 / 100),
    timeRatio('our `render`, cold, against that command', ours, theirs, 2.5),
  ];
}

export function benchRender(): Promise<Result[]> {
  return inScratchFolder((folder) => withFunction((templating) => compare(folder, templating)));
}
