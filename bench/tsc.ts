import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkout, inScratchFolder, program, tsc } from './built';
import { medians, runNode } from './cost';
import { type Result, timeRatio } from './result';
import { manifestsIn } from './synth';

const COMPOSITIONS = 50;

/** Writes an app, and returns a way to type-check it. */
function project(folder: string, files: readonly string[]) {
  mkdirSync(folder, { recursive: true });
  files.forEach((text, index) => writeFileSync(join(folder, `part-${index}.ts`), text));
  const compilerOptions = {
    target: 'ES2023',
    lib: ['ES2023'],
    module: 'Node16',
    types: ['node'],
    strict: true,
    noEmit: true,
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, include: ['*.ts'] }));
  return (...flags: string[]) => runNode(tsc, '--project', folder, ...flags);
}

function typedApp(folder: string) {
  cpSync(join(checkout, 'imports/kinds'), join(folder, 'imports/kinds'), { recursive: true });
  const store = readFileSync(join(__dirname, 'programs/store.ts'), 'utf8').replaceAll('../../imports', './imports');
  // Each has fields of its own, as real APIs do, so that the compiler cannot reuse one's types for the next.
  const copy = (index: number) => store.replace(/\breaders\b/g, `readers${index}`);
  return project(folder, [...Array(COMPOSITIONS).keys()].map(copy));
}

function plainApp(folder: string, outdir: string) {
  runNode(program('large-platform'), outdir, String(COMPOSITIONS));
  const isXr = (manifest: object) => 'kind' in manifest && String(manifest.kind).startsWith('Store');
  const file = (manifests: object[]) => `import { ApiObject, type Chart } from 'cdk8s';
    export function add(chart: Chart) {
      ${manifests.map((one, id) => `new ApiObject(chart, '${id}', ${JSON.stringify(one, null, 2)});`).join('\n')}
    }`;
  const manifests = manifestsIn(outdir)
    .flat()
    .filter((one) => !isXr(one));
  const part = (index: number) => file(manifests.filter((_, position) => position % COMPOSITIONS === index));
  return project(folder, [...Array(COMPOSITIONS).keys()].map(part));
}

export function benchTsc(): Promise<Result[]> {
  return inScratchFolder(async (folder) => {
    const [typed, plain] = [typedApp(join(folder, 'typed')), plainApp(join(folder, 'plain'), join(folder, 'dist'))];
    const compare = async (work: string, ...flags: string[]) => {
      const [ours, other] = await medians(3, [() => typed(...flags), () => plain(...flags)]);
      return timeRatio(work, ours, other, 2);
    };
    return [
      await compare(`tsc on ${COMPOSITIONS} compositions, against their manifests as plain objects`),
      await compare('the same with skipLibCheck', '--skipLibCheck'),
    ];
  });
}
