// `npm run bench -- [ROW]...`. docs/reference/performance.md says what each row measures.
import { availableParallelism, cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { build } from './built';
import { benchChecks } from './checks';
import { benchDiff } from './diff';
import { benchImport } from './import';
import { benchRender } from './render';
import { printResult, type Result } from './result';
import { benchScale } from './scale';
import { benchSynth, benchSynthScale } from './synth';
import { benchTemplate } from './template';
import { benchTsc } from './tsc';

const ROWS: Record<string, { run: () => Promise<Result[]>; needsCrossplane?: true }> = {
  template: { run: benchTemplate, needsCrossplane: true },
  render: { run: benchRender, needsCrossplane: true },
  scale: { run: benchScale },
  checks: { run: benchChecks },
  diff: { run: benchDiff },
  synth: { run: benchSynth },
  'synth-scale': { run: benchSynthScale },
  tsc: { run: benchTsc },
  import: { run: benchImport },
};

const load = () => `load ${(loadavg()[0] ?? 0).toFixed(1)}`;

async function main(): Promise<void> {
  const { positionals, values } = parseArgs({ allowPositionals: true, options: { 'no-build': { type: 'boolean' } } });
  const unknown = positionals.find((name) => !Object.hasOwn(ROWS, name));
  if (unknown !== undefined) {
    console.error(`There is no row "${unknown}". The rows are: ${Object.keys(ROWS).join(', ')}.`);
    process.exitCode = 2;
    return;
  }

  console.log(`Node ${process.version} on ${availableParallelism()} cores of ${cpus()[0]?.model ?? 'unknown make'}`);
  if (!values['no-build']) build();
  const skipped: string[] = [];
  for (const [name, { run, needsCrossplane }] of Object.entries(ROWS)) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    if (needsCrossplane && !process.env.CROSSPLANE_BIN_DIR) {
      skipped.push(name);
      continue;
    }
    console.log(`\n${name} (${load()})`);
    const results = await run();
    results.forEach(printResult);
    if (results.some(({ goal }) => goal && !goal.holds)) process.exitCode = 1;
  }
  if (skipped.length > 0) {
    console.error(`\nSKIPPED ${skipped.join(', ')}: NOT MEASURED, since CROSSPLANE_BIN_DIR is not set.`);
    console.error("Set it to the folder that holds Crossplane's programs. See docs/contributing/test-tiers.md.");
  }
}

void main();
