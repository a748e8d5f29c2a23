// Regenerates imports/ from the pinned upstream CRDs and a real API server: `npm run imports`.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseYaml } from '../lib/manifests/yaml';
import { importBuiltInKinds } from './built-in/import';
import { crdFile, type ReleaseName } from './crd-sources';
import { importCrossplaneSchemas } from './import-crossplane-schemas';
import { importCloudKinds } from './import-kinds';

interface Schema {
  type?: string;
  description?: string;
  properties?: Record<string, Schema>;
  items?: Schema;
  additionalProperties?: Schema | boolean;
}

interface Crd {
  spec: { versions: { name: string; schema: { openAPIV3Schema: Schema } }[] };
}

interface StaticKind {
  readonly release: ReleaseName;
  readonly file: string;
  readonly version: string;
}

const crossplane = (crd: string, version: string): StaticKind => ({
  release: 'crossplane',
  file: `${crd}.yaml`,
  version,
});

/** The kinds of the library's static objects, by the names of their files in imports/. */
const staticKinds: Record<string, StaticKind> = {
  xrd: crossplane('apiextensions.crossplane.io_compositeresourcedefinitions', 'v2'),
  composition: crossplane('apiextensions.crossplane.io_compositions', 'v1'),
  'environment-config': crossplane('apiextensions.crossplane.io_environmentconfigs', 'v1beta1'),
  provider: crossplane('pkg.crossplane.io_providers', 'v1'),
  function: crossplane('pkg.crossplane.io_functions', 'v1'),
  object: { release: 'provider-kubernetes', file: 'kubernetes.m.crossplane.io_objects.yaml', version: 'v1alpha1' },
  'helm-release': { release: 'helm-controller', file: 'helm.toolkit.fluxcd.io_helmreleases.yaml', version: 'v2' },
  kustomization: {
    release: 'kustomize-controller',
    file: 'kustomize.toolkit.fluxcd.io_kustomizations.yaml',
    version: 'v1',
  },
};

const checkout = resolve(__dirname, '..');
const inputs = join(checkout, '.cache/imports');
const outputs = join(checkout, 'imports');

/** Walks the schema rather than the JSON, since a field may itself be named `description`. */
function reduce(schema: Schema): Schema {
  const { description, properties, items, additionalProperties, ...rest } = schema;
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [name, reduce(field)] as const);
  return {
    ...rest,
    properties: properties && Object.fromEntries(fields),
    items: items && reduce(items),
    additionalProperties:
      typeof additionalProperties === 'object' ? reduce(additionalProperties) : additionalProperties,
  };
}

async function writeInput(name: string, { release, file, version }: StaticKind): Promise<void> {
  const [crd] = parseYaml(readFileSync(await crdFile(release, file), 'utf8'), file) as unknown as [Crd];
  const served = crd.spec.versions.find((candidate) => candidate.name === version);
  if (!served) throw new Error(`${file} has no version ${version}. Update ${name} in scripts/imports.ts.`);
  served.schema.openAPIV3Schema = reduce(served.schema.openAPIV3Schema);
  crd.spec.versions = [served];
  writeFileSync(join(inputs, `${name}.json`), JSON.stringify(crd));
}

function cdk8sImport(...args: string[]): void {
  execFileSync('npx', ['cdk8s', 'import', ...args, '--no-save', '--no-check-upgrade'], { cwd: checkout });
}

async function main(): Promise<void> {
  mkdirSync(inputs, { recursive: true });
  mkdirSync(outputs, { recursive: true });
  await Promise.all(Object.entries(staticKinds).map(([name, kind]) => writeInput(name, kind)));
  for (const file of readdirSync(outputs)) if (file.endsWith('.ts')) rmSync(join(outputs, file));
  cdk8sImport();
  // A class named Object would hide the global one, which the generated code calls. cdk8s.yaml cannot give a prefix.
  cdk8sImport(`object:=${join(inputs, 'object.json')}`, '--class-prefix', 'Kubernetes');
  await importBuiltInKinds();
  await importCrossplaneSchemas();
  await importCloudKinds();
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
