import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { transformSync } from 'esbuild';
import { filesIn, synthesisedFiles } from '../../examples/synthesised-files';

export const ROOT = join(__dirname, '../../..');

export type Files = Record<string, string>;

export interface Platform {
  readonly name: string;
  /** How often it is drawn. A large platform's mutant takes twenty times as long to judge as a small one's. */
  readonly weight: number;
  /** Its TypeScript, starting with the file that exports the app. Empty for a platform that is written in YAML. */
  readonly sources: readonly string[];
}

const example = (name: string, weight: number, ...more: string[]): Platform => ({
  name,
  weight,
  sources: [`examples/${name}/main.ts`, ...more],
});
const library = (folder: string, ...names: string[]) => names.map((name) => `lib/platform/${folder}/${name}.ts`);

/** The example kcl is left out, since its step needs a compiler. */
export const PLATFORMS: readonly Platform[] = [
  {
    name: 'reference',
    weight: 6,
    sources: [
      'main.ts',
      ...library('workload', 'compose', 'schema', 'wiring'),
      ...library('data-service', 'schema', 'prober', 'credentials', 'in-cluster/postgres', 'in-cluster/server'),
    ],
  },
  example('store', 10),
  example('ported', 10),
  { name: 'ported/yaml', weight: 10, sources: [] },
  example('canary', 3),
  example('argo-cd', 3),
  example('aws-access', 2),
  example('gcp-access', 2),
  example('azure-postgres', 3, ...library('data-service', 'cloud/azure-postgres')),
  example('data-planes', 1, ...library('data-service', 'cloud/aws-postgres')),
  example('openchoreo', 1),
  example('terraform-workspace', 3),
  example('pipeline-steps', 3),
  example('web-app', 1),
  example(
    'cluster-platform',
    2,
    ...['app', 'cluster', 'network'].map((name) => `examples/cluster-platform/${name}.ts`),
  ),
];

const RELOADED = /^(main\.ts|examples\/|lib\/index\.ts|lib\/platform\/)/;
const compiled = new Map<string, string>();

/** Loads a program anew, with the ready-made APIs, and with other text for some of their files. */
function load(path: string, changed: Files, loaded = new Map<string, { exports: any }>()) {
  if (loaded.has(path)) return loaded.get(path).exports;
  const module = { exports: {} };
  loaded.set(path, module);
  const text = changed[relative(ROOT, path)] ?? readFileSync(path, 'utf8');
  if (!compiled.has(text)) compiled.set(text, transformSync(text, { loader: 'ts', format: 'cjs' }).code);
  const usual = createRequire(path);
  const reload = (name: string) => {
    const file = usual.resolve(name);
    return RELOADED.test(relative(ROOT, file)) ? load(file, changed, loaded) : usual(name);
  };
  new Function('require', 'module', '__dirname', compiled.get(text))(reload, module, dirname(path));
  return module.exports;
}

/** What a platform puts in Git. */
export function filesOf({ name, sources }: Platform, changed: Files = {}): Files {
  if (sources.length === 0) return filesIn(join(ROOT, 'examples', name));
  const build: any = Object.values(load(join(ROOT, sources[0]), changed)).find((one) => typeof one === 'function');
  return synthesisedFiles((app) => (build(app), app));
}
