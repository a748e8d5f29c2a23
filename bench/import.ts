import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { loadManifests } from '../lib/manifests/load';
import { printYaml } from '../lib/manifests/print';
import { crdFiles } from '../scripts/crd-sources';

/** What one run of a program cost. */
export interface Cost {
  readonly cpuSeconds: number;
  readonly megabytes: number;
}

export interface ImportBenchmark {
  readonly crds: number;
  readonly yamlMegabytes: number;
  /** The import command, from source through tsx. */
  readonly import: Cost;
  /** tsc on an app that uses three kinds, when only those three were imported. */
  readonly tscThreeKinds: Cost;
  /** The same app, when the whole provider was imported and it reaches the kinds through their groups. */
  readonly tscByGroup: Cost;
  /** The same, when it reaches each kind by its own file. */
  readonly tscByFile: Cost;
  /** The same, when the project's `include` takes in every generated file. */
  readonly tscEverything: Cost;
}

const KINDS_IN_A_GROUP = 25;
const checkout = resolve(__dirname, '..');

/** Imports a provider made of renamed copies of the pinned AWS, Azure and GCP managed resources. */
export async function benchImport(crds = 1000): Promise<ImportBenchmark> {
  const folder = mkdtempSync(join(tmpdir(), 'bench-import-'));
  try {
    const bytes = await writeProvider(join(folder, 'crds'), crds);
    const used = [0, 1, 2].map((group) => ({ group: groupName(group), index: group * KINDS_IN_A_GROUP }));
    const command = ['--import', 'tsx', join(checkout, 'lib/cli/main.ts'), 'import'];
    const whole = measure(folder, [...command, join(folder, 'crds'), '--output', join(folder, 'all')]);
    const three = used.map(({ index }) => join(folder, `crds/${index}.yaml`));
    measure(folder, [...command, ...three, '--output', join(folder, 'three')]);

    const check = (output: string, byFile: boolean, include: string[] = []) => {
      const lines = used.map(({ group, index }) => {
        const module = `./${output}/${group}${byFile ? `/v1beta1/Kind${index}` : ''}`;
        return `export { Kind${index} } from '${module}';`;
      });
      writeFileSync(join(folder, 'app.ts'), lines.join('\n'));
      // The library's own types cost the same in each case, and would hide the difference.
      writeFileSync(join(folder, 'kind.ts'), 'export type Kind<B, S> = Record<string, unknown> & { types?: [B, S] };');
      const paths = { 'cdk8s-crossplane': ['./kind.ts'] };
      const compilerOptions = {
        strict: true,
        noEmit: true,
        skipLibCheck: true,
        module: 'node16',
        lib: ['es2023'],
        types: [],
        paths,
      };
      writeFileSync(
        join(folder, 'tsconfig.json'),
        JSON.stringify({ compilerOptions, include: ['app.ts', ...include] }),
      );
      return measure(folder, [require.resolve('typescript/bin/tsc'), '--project', folder]);
    };
    return {
      crds,
      yamlMegabytes: bytes / 2 ** 20,
      import: whole,
      tscThreeKinds: check('three', false),
      tscByGroup: check('all', false),
      tscByFile: check('all', true),
      tscEverything: check('all', false, ['all']),
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function groupName(group: number): string {
  return `service${group}.cloud.example.org`;
}

async function writeProvider(folder: string, crds: number): Promise<number> {
  const releases = ['provider-upjet-aws', 'provider-upjet-azure', 'provider-upjet-gcp'] as const;
  const templates = loadManifests(await Promise.all(releases.map((release) => crdFiles(release))))
    .map(({ manifest }) => ({ manifest, spec: manifest.spec as { names: { categories: string[] } } }))
    .filter(({ spec }) => spec.names.categories.includes('managed'))
    .map(({ manifest, spec }) => {
      const names = { ...spec.names, kind: '_KIND_' };
      return printYaml([{ ...manifest, spec: { ...spec, group: '_GROUP_', names } }]);
    });
  mkdirSync(folder);
  let bytes = 0;
  for (let index = 0; index < crds; index++) {
    const text = (templates[index % templates.length] ?? '')
      .replace('_KIND_', `Kind${index}`)
      .replace('_GROUP_', groupName(Math.floor(index / KINDS_IN_A_GROUP)));
    writeFileSync(join(folder, `${index}.yaml`), text);
    bytes += text.length;
  }
  return bytes;
}

// CPU time, since on a busy machine the clock mostly measures the other programs.
function measure(folder: string, args: string[]): Cost {
  const reporter = join(folder, 'report-usage.cjs');
  writeFileSync(reporter, `process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())));`);
  const output = execFileSync(process.execPath, ['--require', reporter, ...args], {
    cwd: checkout,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  const usage = JSON.parse(output.trim().split('\n').at(-1) ?? '') as NodeJS.ResourceUsage;
  return { cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6, megabytes: usage.maxRSS / 1024 };
}
