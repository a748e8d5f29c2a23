import { dirname, join } from 'node:path';
import { type Fields, isMapping } from '../kubernetes/values';
import { type FileTree, textOf } from './file-tree';
import { KUSTOMIZATION_NAMES } from './files';
import { InputError } from './input-error';
import { lineOfField } from './lines';
import type { LoadedManifest } from './origin';
import { parseDocuments, YamlError } from './yaml';

/** The settings that are followed, or that change no object. */
const FOLLOWED = ['apiVersion', 'kind', 'metadata', 'resources', 'bases', 'namespace', 'sortOptions'];

/** What a Kustomize file says. Its paths are paths of the tree that it was read from. */
export interface Kustomization {
  readonly path: string;
  readonly source: LoadedManifest;
  readonly namespace: string | undefined;
  /** The files and folders that it lists, and that exist. */
  readonly resources: readonly string[];
  /** The entries of its list that name nothing, and are not addresses either. */
  readonly missing: readonly string[];
  /** The settings that only Kustomize can build, such as `patches`. Under `resources` are the entries not followed. */
  readonly unbuilt: Fields;
  /** Whether none of those settings can change the objects that it lists. */
  readonly isWhole: boolean;
  /** The files that those settings name, by their paths from its folder. They are not whole manifests. */
  readonly parts: ReadonlyMap<string, string>;
}

/** The path of a folder's Kustomization. */
export function kustomizationIn(tree: FileTree, folder: string): string | undefined {
  return KUSTOMIZATION_NAMES.map((name) => join(folder, name)).find((path) => tree.typeOf(path) === 'file');
}

export const isRemote = (entry: string): boolean => /^(\w+(\+\w+)?:\/\/|git(@|::)|[\w-]+(\.[\w-]+)+[/:])/.test(entry);
const isBlank = (value: unknown) => value === null || (typeof value === 'object' && Object.keys(value).length === 0);

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** Any text of a setting may name a file. A generator's may follow a key, as in `app.conf=files/prod.conf`. */
function namedPaths(settings: Fields): string[] {
  const charts = 'helmCharts' in settings ? ['charts'] : [];
  const texts = textsIn(settings).flatMap((text) => [text, text.slice(text.indexOf('=') + 1)]);
  // A JSON pointer starts with a slash.
  return [...new Set([...texts, ...charts])].filter((text) => /^(?!\/|[./]*$)[^\n\0]{1,255}$/.test(text));
}

/** The settings that take folders. Any other text that happens to name one, such as an image's name, means no folder. */
const FOLDER_SETTINGS = ['components', 'generators', 'transformers', 'validators', 'helmGlobals', 'helmCharts'];

function partsOf(tree: FileTree, folder: string, unbuilt: Fields): Map<string, string> {
  const parts = new Map<string, string>();
  const visited = new Set([tree.idOf(folder)]);

  function add(settings: Fields, from: string, mayBeFolder: (name: string) => boolean): void {
    for (const name of namedPaths(settings)) {
      const [inner, path] = [join(from, name), join(folder, from, name)];
      const type = tree.typeOf(path);
      if (type === 'file') parts.set(inner, path);
      if (type !== 'folder' || !mayBeFolder(name) || visited.has(tree.idOf(path))) continue;
      visited.add(tree.idOf(path));
      for (const file of tree.list(path)) parts.set(join(inner, file.path.slice(path.length)), file.path);
      const nested = kustomizationIn(tree, path);
      if (nested !== undefined) add(readSettings(tree, nested).settings, inner, () => true);
    }
  }
  const folders = namedPaths(
    Object.fromEntries(Object.entries(unbuilt).filter(([key]) => FOLDER_SETTINGS.includes(key))),
  );
  add(unbuilt, '.', (name) => folders.includes(name));
  return parts;
}

function readSettings(tree: FileTree, path: string) {
  const file = tree.nameOf(path);
  const [document] = parseDocuments(textOf(tree, path), file);
  const settings = document?.value ?? {};
  if (!isMapping(settings)) throw new InputError(`${file}: a Kustomization must be a mapping.`);
  const source: LoadedManifest = {
    manifest: {
      apiVersion: 'kustomize.config.k8s.io/v1beta1',
      kind: 'Kustomization',
      metadata: { name: dirname(file) },
    },
    origin: { file, line: 1 },
    locate: (field) => ({ file, line: document ? lineOfField(document.source, field) : 1 }),
  };
  return { settings: settings as Fields, source };
}

/** Undefined for a file that has the name of a Kustomization and holds something else, such as Flux's kind. */
export function readKustomization(tree: FileTree, path: string): Kustomization | undefined {
  const { settings, source } = readSettings(tree, path);
  const { apiVersion, namespace } = settings;
  if (typeof apiVersion === 'string' && 'spec' in settings) return undefined;
  const refuse = (key: string, wanted: string) => {
    const { file = '', line = 1 } = source.locate([key]);
    return new YamlError(`${key} must be ${wanted}`, line, file);
  };
  if (typeof (namespace ?? '') !== 'string') throw refuse('namespace', 'text. Put it in quotes');
  const entries = ['resources', 'bases'].flatMap((key) => {
    const list = settings[key] ?? [];
    if (Array.isArray(list) && list.every((entry) => typeof entry === 'string')) return list;
    throw refuse(key, 'a list of paths');
  });

  const folder = dirname(path);
  const isThere = (entry: string) => {
    const type = tree.typeOf(join(folder, entry));
    return type === 'folder' ? kustomizationIn(tree, join(folder, entry)) !== undefined : type === 'file';
  };
  const unfollowed = entries.filter((entry) => !isThere(entry));
  const others = Object.entries(settings).filter(([key, value]) => !FOLLOWED.includes(key) && !isBlank(value));
  const unbuilt = { ...Object.fromEntries(others), ...(unfollowed.length > 0 && { resources: unfollowed }) };
  return {
    path,
    source,
    namespace: (namespace as string | null) || undefined,
    resources: entries.filter((entry) => !unfollowed.includes(entry)).map((entry) => join(folder, entry)),
    missing: unfollowed.filter((entry) => !isRemote(entry)),
    unbuilt,
    isWhole: others.length === 0,
    parts: partsOf(tree, folder, unbuilt),
  };
}
