import { describeOrigin, loadManifests } from '../../manifests/load';
import { InputError } from '../../manifests/input-error';
import { segments } from '../../kubernetes/field-path';
import { sortBy } from '../../kubernetes/values';
import { schemaFault } from '../../simulator/definition-faults';
import { type Generator, writeGeneratedFolder } from '../generated-folder';
import { type Definition, readDefinition } from '../import/definition';
import { exampleOf } from './example';
import { pageName, printOverview, printPage } from './page';

export interface DocsResult {
  readonly pages: number;
  /** The pages of an earlier run whose XRDs are gone. */
  readonly removed: readonly string[];
  readonly notes: readonly string[];
}

const DOCS: Generator = { command: 'docs', extension: '.md', depth: 0, comment: (line) => `<!-- ${line} -->` };

/** Writes a Markdown page for each XRD in files and folders, and apis.md, which lists them. */
export function writeDocs(paths: readonly string[], output: string): DocsResult {
  const loaded = loadManifests(paths);
  const compositions = loaded
    .map(({ manifest }) => manifest)
    .filter(({ kind, metadata }) => kind === 'Composition' && metadata?.name);
  const xrds = loaded
    .filter(({ manifest }) => manifest.kind === 'CompositeResourceDefinition')
    .flatMap((source) => readDefinition(source) ?? []);
  if (xrds.length === 0) {
    throw new InputError(`There is no CompositeResourceDefinition in ${paths.join(', ')}. Has cdk8s synth been run?`);
  }

  const notes = new Set<string>();
  const pages = new Map<string, { xrd: Definition; text: string }>();
  for (const xrd of xrds) {
    const origin = describeOrigin(xrd.source);
    const fault = schemaFault(xrd.source.manifest);
    if (fault) throw new InputError(`${describeOrigin(xrd.source, segments(fault.path))}: ${fault.message}.`);
    const text = printPage(xrd, compositions, (version) => {
      const example = exampleOf(xrd, version);
      if (example.faults.length > 0) {
        const problem = `the example of ${xrd.kind} ${version.name} may not be valid: ${example.faults.join('; ')}`;
        notes.add(`${origin}: ${problem}. Give those fields an example in the schema. In zod, use .meta({ example }).`);
      }
      return example;
    });
    const earlier = pages.get(pageName(xrd));
    if (earlier && earlier.text !== text) {
      const other = describeOrigin(earlier.xrd.source);
      throw new InputError(
        `${origin}: ${xrd.kind} is defined differently at ${other}. ` +
          'Run the command once for each, with a different --output.',
      );
    }
    pages.set(pageName(xrd), { xrd, text });
  }

  const sorted = sortBy(pages, ([name]) => name);
  const files = new Map(sorted.map(([name, { text }]) => [name, text]));
  files.set('apis.md', printOverview(sorted.map(([, { xrd }]) => xrd)));
  return { pages: pages.size, removed: writeGeneratedFolder(output, files, DOCS), notes: [...notes] };
}
