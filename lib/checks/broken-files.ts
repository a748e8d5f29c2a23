import { isRepository } from '../manifests/file-tree';
import type { LoadedManifest } from '../manifests/origin';
import type { Reader } from '../manifests/reader';
import { YamlError } from '../manifests/yaml';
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
  return hasBlank(reader.glanceAt(path).split('\n')[line - 1] ?? '')
    ? 'That line has a placeholder, which may be the cause.'
    : undefined;
}

export function brokenFilesOf(reader: Reader | undefined): BrokenFile[] {
  if (!reader) return [];
  return [...reader.broken].map(([path, error]) => {
    const [name, file] = [reader.placeOf(path), reader.tree.nameOf(path)];
    const [line, cause] = error instanceof YamlError ? [error.line, `${error.reason}.`] : [1, error.message];
    const origin = { file, line };
    const manifest = { apiVersion: '', kind: 'File', metadata: { name } };
    const source = { manifest, origin, locate: () => origin };
    const isListed = reader.isListed(path);
    const doubt = doubtAbout(reader, path, line);
    return { name, source, message: `It was not read: ${cause}`, isListed, doubt };
  });
}
