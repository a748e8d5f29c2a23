import { describeOrigin } from '../../manifests/load';
import { InputError } from '../../manifests/input-error';
import { describePassedOver, type PassedOverFile } from '../../manifests/passing-over';
import { sortBy } from '../../kubernetes/values';
import { type Generator, writeGeneratedFolder } from '../generated-folder';
import { contradictionsIn } from './contradictions';
import { type Definition, isDefinition, readDefinition } from './definition';
import { type IndexEntry, printGroupIndex } from './group-index';
import { KindChoice } from './kind-choice';
import { printKindFile } from './kind-file';
import { pascalCase } from './source-text';
import { readingsOf } from './sources';
import { printXrdModule } from './xrd-module';

export interface ImportOptions {
  /** The folder to write to. */
  readonly output: string;

  /**
   * Whether descriptions become doc comments.
   *
   * @default true
   */
  readonly docComments?: boolean;

  /**
   * The kinds to import, each as `Kind`, `Kind.group` or `*.group`.
   *
   * @default - all
   */
  readonly kinds?: readonly string[];

  /**
   * Patterns for the files in folders that are not read, written as in a .gitignore.
   *
   * @default - only tests and templates are passed over
   */
  readonly exclude?: readonly string[];

  /**
   * Called after each file, URL or package is read.
   *
   * @default - nothing is reported
   */
  readonly onProgress?: (done: number, total: number) => void;
}

export interface ImportResult {
  readonly kinds: number;
  readonly groups: number;
  /** The files of an earlier import that these sources no longer give. */
  readonly removed: readonly string[];
  /** What could not be carried over. */
  readonly notes: readonly string[];
  readonly passedOver: readonly PassedOverFile[];
}

interface ImportedKind {
  readonly group: string;
  readonly origin: string;
  readonly files: readonly (readonly [path: string, text: string])[];
  readonly entry?: IndexEntry;
  readonly notes: readonly string[];
}

const IMPORT: Generator = { command: 'import', extension: '.ts', depth: 2, comment: (line) => `// ${line}` };

/** Writes typed kinds for the CRDs and XRDs of some sources. If anything fails, the folder stays as it was. */
export async function importKinds(sources: readonly string[], options: ImportOptions): Promise<ImportResult> {
  const passedOver: PassedOverFile[] = [];
  const plan = sources.map((source) => ({ source, readings: readingsOf(source, options.exclude ?? [], passedOver) }));
  const total = plan.reduce((sum, { readings }) => sum + readings.length, 0);
  const byName = new Map<string, ImportedKind>();
  const choice = new KindChoice(options.kinds ?? []);
  let done = 0;

  for (const { source, readings } of plan) {
    let found = false;
    for (const read of readings) {
      for (const loaded of await read()) {
        if (!isDefinition(loaded)) continue;
        found = true;
        const definition = choice.takes(loaded.manifest) ? readDefinition(loaded) : undefined;
        if (definition) add(byName, definition, importKind(definition, options.docComments ?? true));
      }
      options.onProgress?.(++done, total);
    }
    if (!found) {
      const lack = `${source} holds no CustomResourceDefinition or CompositeResourceDefinition.`;
      throw new InputError([lack, ...describePassedOver(passedOver)].join(' '));
    }
  }

  choice.checkAllFound();

  const kinds = sortBy(byName, ([name]) => name).map(([, kind]) => kind);
  const files = new Map(kinds.flatMap((kind) => kind.files));
  const groups = new Map<string, IndexEntry[]>();
  for (const { group, entry } of kinds) if (entry) groups.set(group, [...(groups.get(group) ?? []), entry]);
  for (const [group, entries] of groups) files.set(`${group}/index.ts`, printGroupIndex(entries));
  return {
    kinds: kinds.filter(({ entry }) => entry).length,
    groups: groups.size,
    removed: writeGeneratedFolder(options.output, files, IMPORT),
    notes: kinds.flatMap(({ notes }) => notes),
    passedOver,
  };
}

function importKind(definition: Definition, docComments: boolean): ImportedKind {
  const { group, kind, versions } = definition;
  const origin = describeOrigin(definition.source);
  const printed = versions.map((version) => ({
    module: `${version.name}/${pascalCase(kind)}`,
    ...printKindFile(definition, version, docComments),
  }));
  const files = printed.map(({ module, text }) => [`${group}/${module}.ts`, text] as const);
  const imported = { group, origin, files, entry: printed[0], notes: [] };
  const [preferred] = versions;
  if (!preferred) return { ...imported, notes: [`${origin}: ${kind} serves no version, so it was left out.`] };
  if (!definition.isXrd) {
    const found = new Set(versions.flatMap(({ schema }) => [...contradictionsIn(schema)]));
    return { ...imported, notes: [...found].map((contradiction) => `${origin}: in ${kind}, ${contradiction}.`) };
  }

  const { text, losses } = printXrdModule(definition, preferred);
  const path = `${group}/${pascalCase(kind)}.schema.ts`;
  return { ...imported, files: [...files, [path, text]], notes: losses.map((loss) => `${path}: ${loss}.`) };
}

function add(byName: Map<string, ImportedKind>, { group, kind }: Definition, imported: ImportedKind): void {
  // In lower case, since some file systems would give both the same file.
  const name = `${group}/${pascalCase(kind).toLowerCase()}`;
  const earlier = byName.get(name);
  if (!earlier) byName.set(name, imported);
  else if (JSON.stringify(earlier.files) !== JSON.stringify(imported.files)) {
    throw new InputError(
      `${imported.origin}: ${kind} of ${group} is defined differently at ${earlier.origin}. Import only one of the two.`,
    );
  }
}
