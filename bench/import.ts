import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadManifests } from '../lib/manifests/load';
import { printYaml } from '../lib/manifests/print';
import { crdFiles } from '../scripts/crd-sources';
import { command, inScratchFolder, tsc } from './built';
import { type Cost, runNode } from './cost';
import type { Result } from './result';

const KINDS_IN_A_GROUP = 25;
const CRDS = 1000;

/** Imports a provider made of renamed copies of the pinned AWS, Azure and GCP managed resources. */
export function benchImport(): Promise<Result[]> {
  return inScratchFolder(async (folder) => {
    const bytes = await writeProvider(join(folder, 'crds'), CRDS);
    const used = [0, 1, 2].map((group) => ({ group: groupName(group), index: group * KINDS_IN_A_GROUP }));
    const whole = runNode(command, 'import', join(folder, 'crds'), '--output', join(folder, 'all'));
    const three = used.map(({ index }) => join(folder, `crds/${index}.yaml`));
    runNode(command, 'import', ...three, '--output', join(folder, 'three'));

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
      return runNode(tsc, '--project', folder);
    };
    return [
      resultOf(`importing ${CRDS} CRDs (${(bytes / 2 ** 20).toFixed(0)} MB)`, whole),
      resultOf('tsc on three kinds, with only those imported', check('three', false)),
      resultOf('with all imported, and the three reached by their files', check('all', true)),
      resultOf('with all imported, and the three reached by their groups', check('all', false)),
      resultOf('with all imported and not excluded', check('all', false, ['all'])),
    ];
  });
}

function resultOf(work: string, { cpuMs, megabytes }: Cost): Result {
  return { work, figures: `${(cpuMs / 1000).toFixed(1)} s of CPU, ${megabytes.toFixed(0)} MB` };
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
