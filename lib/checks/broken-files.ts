import type { LoadedManifest } from '../manifests/origin';
import type { Reader } from '../manifests/reader';
import { YamlError } from '../manifests/yaml';

/** A file among the inputs that was meant to hold manifests, and cannot be read. */
export interface BrokenFile {
  /** As seen from the folder that was given. */
  readonly name: string;
  /** Stands for it in a finding. */
  readonly source: LoadedManifest;
  readonly message: string;
  /** Whether a Kustomization lists it. */
  readonly isListed: boolean;
}

export const MEND_FILE = 'Correct the file, or leave it out with --exclude.';

export function brokenFilesOf(reader: Reader | undefined): BrokenFile[] {
  if (!reader) return [];
  return [...reader.broken].map(([path, error]) => {
    const [name, file] = [reader.placeOf(path), reader.tree.nameOf(path)];
    const [line, cause] = error instanceof YamlError ? [error.line, `${error.reason}.`] : [1, error.message];
    const origin = { file, line };
    const manifest = { apiVersion: '', kind: 'File', metadata: { name } };
    const source = { manifest, origin, locate: () => origin };
    return { name, source, message: `It was not read: ${cause}`, isListed: reader.isListed(path) };
  });
}
