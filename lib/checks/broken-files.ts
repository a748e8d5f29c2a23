import { isRepository } from '../manifests/file-tree';
import { InputError } from '../manifests/input-error';
import type { LoadedManifest } from '../manifests/origin';
import { loadFile, type Reader } from '../manifests/reader';
import { YamlError } from '../manifests/yaml';
import { syncOf, syncsOf } from './delivery';
import type { Inventory } from './inventory';
import { hasBlank } from './placeholders';

/** A file among the inputs that was meant to hold manifests, and cannot be read. */
export interface BrokenFile {
  /** As seen from the folder that was given. */
  readonly name: string;
  /** Stands for it in a finding. */
  readonly source: LoadedManifest;
  readonly message: string;
  /** Whether a Kustomization lists it. */
  readonly isListed: boolean;
  /** Why it may be readable by the time it is applied. */
  readonly doubt?: string;
}

export const MEND_FILE = 'Correct the file, or leave it out with --exclude.';

function doubtAbout(reader: Reader, path: string, line: number): string | undefined {
  const { tree, paths } = reader;
  if (!tree.typeOf(path) && paths.some((one) => isRepository(tree, one)))
    return 'It may be a link to a file that is generated.';
  const text = reader.glanceAt(path);
  if (/\$\{\{|\{%/.test(text)) return "It may be a scaffolder's template.";
  return hasBlank(text.split('\n')[line - 1] ?? '')
    ? 'That line has a placeholder, which may be the cause.'
    : undefined;
}

function brokenFile(reader: Reader, path: string, error: InputError): BrokenFile {
  const [name, file] = [reader.placeOf(path), reader.tree.nameOf(path)];
  const [line, cause] = error instanceof YamlError ? [error.line, `${error.reason}.`] : [1, error.message];
  const origin = { file, line };
  const manifest = { apiVersion: '', kind: 'File', metadata: { name } };
  const source = { manifest, origin, locate: () => origin };
  const isListed = reader.isListed(path);
  return { name, source, message: `It was not read: ${cause}`, isListed, doubt: doubtAbout(reader, path, line) };
}

export function brokenFilesOf(reader: Reader | undefined): BrokenFile[] {
  return reader ? [...reader.broken].map(([path, error]) => brokenFile(reader, path, error)) : [];
}

/** The files that were passed over as templates, though a sync applies them with no tool to fill them in. */
export function syncedTemplates(inventory: Inventory): BrokenFile[] {
  const { reader } = inventory.surroundings;
  const syncs = syncsOf(inventory.widest);
  if (!reader || syncs.length === 0) return [];
  const isSynced = (path: string) => syncOf(syncs, { origin: { file: reader.tree.nameOf(path) } })?.isPlain;
  return [...reader.skipped].flatMap(([path, reason]) => {
    try {
      if (reason === 'not-a-manifest' && isSynced(path)) loadFile({ path, found: true }, reader.tree);
      return [];
    } catch (error) {
      if (error instanceof InputError) return brokenFile(reader, path, error);
      throw error;
    }
  });
}
