import { basename, dirname, join, normalize, relative } from 'node:path';
import { loadText } from './documents';
import { disk, type FileTree, textOf } from './file-tree';
import { type InputFile, KUSTOMIZATION_NAMES } from './files';
import { InputError } from './input-error';
import { type Kustomization, kustomizationIn, readKustomization } from './kustomization';
import { inNamespace } from './kustomize-namespace';
import { MAX_BUILT_OBJECTS } from './limits';
import type { LoadedManifest } from './origin';

// Other tools' files need not even be YAML that we can read: a launch.json has comments, and a `kind` of its own.
function mayHoldManifests(text: string): boolean {
  const has = (key: string) => new RegExp(`\\b${key}["']?\\s*:`).test(text);
  return has('apiVersion') || (has('kind') && has('metadata'));
}

/** Reads the manifests of one file. */
export function loadFile({ path, found }: InputFile, tree: FileTree = disk): LoadedManifest[] {
  const text = textOf(tree, path);
  return found && !mayHoldManifests(text) ? [] : loadText(text, tree.nameOf(path), found);
}

/**
 * Reads files and folders as a GitOps tool would apply them. A folder with a Kustomization gives what that lists, and
 * any other gives all its files. A file that is reached twice counts once.
 */
export class Reader {
  /** Those that were found in the folders, and those that they list. */
  readonly kustomizations: Kustomization[] = [];
  /** The files that lie under a Kustomization which does not list them, by their paths from its folder. */
  readonly unlisted = new Map<Kustomization, string[]>();
  /** The templates that are not YAML until Helm has run, by the folder of their chart. They are left out. */
  readonly helmTemplates = new Map<string, string[]>();

  private readonly files: ReadonlyMap<string, readonly InputFile[]>;
  /** By the id of its folder. */
  private readonly byFolder = new Map<string, Kustomization | undefined>();
  /** The ids of the files that a Kustomization lists or names, among them other Kustomizations. */
  private readonly claimed = new Set<string>();
  /** The path of each file that was read, by the name that origins have for it. */
  private readonly named = new Map<string, string>();
  private readonly seen = new Set<string>();
  private readonly built = new Map<Kustomization, LoadedManifest[] | 'under way'>();

  /** @param paths - All that will be read, since a Kustomization under one may list what lies under another. */
  constructor(
    readonly tree: FileTree,
    readonly paths: readonly string[],
  ) {
    this.files = new Map(paths.map((path) => [path, tree.list(path)]));
    for (const { path, found } of [...this.files.values()].flat()) {
      if (found && KUSTOMIZATION_NAMES.includes(basename(path))) this.discover(dirname(path));
    }
    // The list grows as it is walked.
    for (const { resources, parts } of this.kustomizations) {
      for (const path of [...resources, ...parts.values()]) {
        const file = tree.typeOf(path) === 'folder' ? this.discover(path)?.path : path;
        if (file !== undefined) this.claimed.add(tree.idOf(file));
      }
    }
    // Kustomizations that list each other are all bases, so `read` would build none of them and miss the circle.
    for (const one of this.kustomizations)
      if (one.resources.some((path) => this.kustomizationAt(path))) this.build(one);
  }

  read(given: string): LoadedManifest[] {
    return (this.files.get(given) ?? []).flatMap((file) => {
      const id = this.tree.idOf(file.path);
      if (this.seen.has(id) || (file.found && this.claimed.has(id))) return [];
      this.seen.add(id);
      const owner = file.found ? this.ownerOf(file.path, given) : undefined;
      if (owner && this.tree.idOf(owner.path) === id) return this.build(owner);
      // An empty list keeps a tool from applying a folder with the one above it. Something else applies what is there.
      if (!owner || (owner.resources.length === 0 && !('resources' in owner.unbuilt))) return this.load(file);
      if (!mayHoldManifests(Buffer.from(this.tree.read(file.path)).toString())) return [];
      this.unlisted.set(owner, [...(this.unlisted.get(owner) ?? []), relative(dirname(owner.path), file.path)]);
      return [];
    });
  }

  /** The path of a manifest's file in the tree. */
  pathOf({ origin }: LoadedManifest): string | undefined {
    return origin.file === undefined ? undefined : this.named.get(origin.file);
  }

  /** A path as seen from the one folder that was given, so that it is the same on both sides of a diff. */
  placeOf(path: string): string {
    const [only, second] = this.paths;
    return (only !== undefined && second === undefined ? relative(only, path) : normalize(path)).replaceAll('\\', '/');
  }

  private load(file: InputFile): LoadedManifest[] {
    this.named.set(this.tree.nameOf(file.path), file.path);
    try {
      return loadFile(file, this.tree);
    } catch (error) {
      const chart = file.found && error instanceof InputError ? this.chartAround(file.path) : undefined;
      if (chart === undefined) throw error;
      this.helmTemplates.set(chart, [...(this.helmTemplates.get(chart) ?? []), file.path]);
      return [];
    }
  }

  private chartAround(path: string): string | undefined {
    for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
      const chart = dirname(folder);
      if (basename(folder) === 'templates' && this.tree.typeOf(join(chart, 'Chart.yaml'))) return chart;
    }
    return undefined;
  }

  private kustomizationAt(folder: string): Kustomization | undefined {
    return this.byFolder.get(this.tree.idOf(folder));
  }

  private discover(folder: string): Kustomization | undefined {
    const id = this.tree.idOf(folder);
    if (!this.byFolder.has(id)) {
      const path = kustomizationIn(this.tree, folder);
      const found = path === undefined ? undefined : readKustomization(this.tree, path);
      this.byFolder.set(id, found);
      if (found) this.kustomizations.push(found);
    }
    return this.byFolder.get(id);
  }

  /** The nearest Kustomization above a file, within the folder that was given. */
  private ownerOf(path: string, given: string): Kustomization | undefined {
    if (this.kustomizations.length === 0) return undefined;
    const top = this.tree.idOf(given);
    for (let folder = dirname(path); ; folder = dirname(folder)) {
      const owner = this.kustomizationAt(folder);
      if (owner || this.tree.idOf(folder) === top || folder === dirname(folder)) return owner;
    }
  }

  /** The objects that a Kustomization gives, without the settings that only Kustomize can build. */
  private build(kustomization: Kustomization): LoadedManifest[] {
    const { path, resources, namespace, isWhole } = kustomization;
    const known = this.built.get(kustomization);
    if (known === 'under way') {
      throw new InputError(`${this.tree.nameOf(path)} lists a folder that leads back to it. Remove that entry.`);
    }
    if (known) return known;
    this.built.set(kustomization, 'under way');

    const sources: LoadedManifest[] = [];
    for (const resource of resources) {
      const inner = this.kustomizationAt(resource);
      const listed = inner ? this.build(inner) : this.load({ path: resource, found: false });
      if (sources.length + listed.length > MAX_BUILT_OBJECTS) {
        throw new InputError(`${this.tree.nameOf(path)} gives more than ${MAX_BUILT_OBJECTS} objects. List fewer.`);
      }
      for (const source of listed) {
        const unfinished = !isWhole || source.kustomized?.unfinished === true;
        sources.push({ ...source, kustomized: { by: [path, ...(source.kustomized?.by ?? [])], unfinished } });
      }
    }
    const result = namespace === undefined ? sources : inNamespace(sources, namespace);
    this.built.set(kustomization, result);
    return result;
  }
}
