import { basename, dirname, join, normalize, relative } from 'node:path';
import { loadText } from './documents';
import { disk, type FileTree } from './file-tree';
import { decodeText, type InputFile, KUSTOMIZATION_NAMES } from './files';
import { chartAround, renderChart } from './helm-template';
import { InputError } from './input-error';
import { type Kustomization, kustomizationIn, readKustomization } from './kustomization';
import { buildWithKustomize } from './kustomize-build';
import { inNamespace } from './kustomize-namespace';
import { MAX_BUILT_OBJECTS } from './limits';
import type { LoadedManifest } from './origin';
import { isBrokenManifest, isScaffold, isTemplate, type PassedOverFile, rawText, unwantedIn } from './passing-over';

export interface ReadOptions {
  /** Patterns for the files in folders that are not read. */
  readonly exclude?: readonly string[];
  /** Whether the folders hold fixtures, so that the files of tests are read too. */
  readonly fixtures?: boolean;
  /** Whether a broken file that was not itself named is left out, for the caller to report. Otherwise it is an error. */
  readonly goesOn?: boolean;
}

// Other tools' files need not even be YAML that we can read: a launch.json has comments, and a `kind` of its own.
function mayHoldManifests(text: string): boolean {
  const has = (key: string) => new RegExp(`\\b${key}["']?\\s*:`).test(text);
  return has('apiVersion') || (has('kind') && has('metadata'));
}

/** Reads the manifests of one file. */
export function loadFile(
  { path, found }: InputFile,
  tree = disk,
  bytes: Uint8Array = tree.read(path),
): LoadedManifest[] {
  const text = decodeText(bytes, tree.nameOf(path));
  return found && !mayHoldManifests(text) ? [] : loadText(text, tree.nameOf(path), found);
}

/** As `loadFile`, but undefined for a template, or another tool's file, that was only found in a folder. */
export function loadIfManifest(
  file: InputFile,
  tree = disk,
  bytes: Uint8Array = tree.read(file.path),
): LoadedManifest[] | undefined {
  try {
    const sources = loadFile(file, tree, bytes);
    return file.found && isScaffold(sources) ? undefined : sources;
  } catch (error) {
    if (!file.found || !(error instanceof InputError) || isBrokenManifest(rawText(bytes))) throw error;
    return undefined;
  }
}

/**
 * Reads files and folders as a GitOps tool would apply them. A folder with a Kustomization gives what that lists, and
 * any other gives all its files. A file that is reached twice counts once.
 */
export class Reader {
  /** The files that lie under a Kustomization which does not list them, as seen from its folder, by its path. */
  readonly unlisted = new Map<string, string[]>();
  /** Why Kustomize did not build a Kustomization, by its path. */
  readonly whyUnbuilt = new Map<string, string>();
  /** The Helm charts by their folders, each with why Helm did not render it, and the templates that were left out. */
  readonly charts = new Map<string, { readonly cause?: string; readonly leftOut: string[] }>();
  /** The files that were passed over, by their paths. */
  readonly skipped = new Map<string, PassedOverFile['reason']>();
  /** With `goesOn`, why each broken file was left out, by its path. */
  readonly broken = new Map<string, InputError>();

  private readonly goesOn: boolean;
  private readonly discovered: Kustomization[] = [];
  /** The paths of the Kustomizations that Kustomize has built. */
  private readonly kustomized = new Set<string>();
  /** For each path that was given, the files under it that are to be passed over. */
  private readonly unwanted = new Map<string, ReadonlyMap<string, PassedOverFile['reason']>>();
  private readonly files: ReadonlyMap<string, readonly InputFile[]>;
  /** By the id of its folder. */
  private readonly byFolder = new Map<string, Kustomization | undefined>();
  /** The ids of the files that a Kustomization lists or names, among them other Kustomizations. */
  private readonly claimed = new Set<string>();
  /** The path of each file that was read, by the name that origins have for it. */
  private readonly named = new Map<string, string>();
  /** The files that were looked at to tell what they are for, until their manifests are read. */
  private readonly bytes = new Map<string, Uint8Array>();
  private readonly seen = new Set<string>();
  private readonly built = new Map<Kustomization, LoadedManifest[] | 'under way'>();

  /** @param paths - All that will be read, since a Kustomization under one may list what lies under another. */
  constructor(
    readonly tree: FileTree,
    readonly paths: readonly string[],
    { exclude = [], fixtures = false, goesOn = false }: ReadOptions = {},
  ) {
    this.goesOn = goesOn;
    this.files = new Map(paths.map((path) => [path, tree.list(path)]));
    for (const [given, files] of this.files) {
      const found = files.filter((file) => file.found).map(({ path }) => path);
      const unwanted = unwantedIn((path) => this.glanceAt(path), given, fixtures ? [] : found, exclude);
      this.unwanted.set(given, unwanted);
      for (const path of found) {
        if (KUSTOMIZATION_NAMES.includes(basename(path)) && !unwanted.has(path)) this.discover(dirname(path));
      }
    }
    // The list grows as it is walked.
    for (const { resources, parts } of this.discovered) {
      for (const path of [...resources, ...parts.values()]) {
        const file = tree.typeOf(path) === 'folder' ? this.discover(path)?.path : path;
        if (file !== undefined) this.claimed.add(tree.idOf(file));
      }
    }
    // Kustomizations that list each other are all bases, so `read` would build none of them and miss the circle.
    for (const one of this.discovered) if (one.resources.some((path) => this.kustomizationAt(path))) this.build(one);
  }

  /** Those that were found in the folders, and those that they list. One that Kustomize has built has nothing unbuilt. */
  get kustomizations(): Kustomization[] {
    return this.discovered.map((one) =>
      this.kustomized.has(one.path) && !this.whyUnbuilt.has(one.path)
        ? { ...one, unbuilt: {}, isWhole: true, parts: new Map() }
        : one,
    );
  }

  get passedOver(): PassedOverFile[] {
    return [...this.skipped].map(([path, reason]) => ({ file: this.tree.nameOf(path), reason }));
  }

  read(given: string): LoadedManifest[] {
    const files = this.files.get(given) ?? [];
    const sources = files.flatMap((file) => {
      const id = this.tree.idOf(file.path);
      if (this.seen.has(id) || (file.found && this.claimed.has(id))) return [];
      const reason = this.unwanted.get(given)?.get(file.path);
      if (reason) {
        this.skip(file.path, reason);
        return [];
      }
      // Another path that was given may have passed over it.
      this.skipped.delete(file.path);
      this.seen.add(id);
      const owner = file.found ? this.ownerOf(file.path, given) : undefined;
      if (owner && this.tree.idOf(owner.path) === id) return this.buildWhole(owner);
      // An empty list keeps a tool from applying a folder with the one above it. Something else applies what is there.
      if (!owner || (owner.resources.length === 0 && !('resources' in owner.unbuilt))) return this.load(file);
      if (!mayHoldManifests(this.glanceAt(file.path))) return [];
      const earlier = this.unlisted.get(owner.path) ?? [];
      this.unlisted.set(owner.path, [...earlier, relative(dirname(owner.path), file.path)]);
      return [];
    });
    for (const { path } of files) this.bytes.delete(path);
    return sources;
  }

  /** Whether a Kustomization lists or names a file. */
  isListed(path: string): boolean {
    return this.claimed.has(this.tree.idOf(path));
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
    const { tree } = this;
    this.named.set(tree.nameOf(file.path), file.path);
    const folder = file.found ? chartAround(tree, file.path) : undefined;
    if (folder !== undefined) return this.loadTemplate(file, folder);
    const sources = this.unlessBroken(file.path, [], () => loadIfManifest(file, tree, this.bytesOf(file.path)));
    if (!sources) this.skip(file.path, 'not-a-manifest');
    return sources ?? [];
  }

  private unlessBroken<T>(path: string, otherwise: T, read: () => T): T {
    try {
      return read();
    } catch (error) {
      if (!this.goesOn || !(error instanceof InputError) || this.paths.includes(path)) throw error;
      this.broken.set(path, error);
      return otherwise;
    }
  }

  /** A scaffold's Kustomization is a template like its other files. */
  private kustomizationFrom(path: string): Kustomization | undefined {
    try {
      return readKustomization(this.tree, path);
    } catch (error) {
      if (!(error instanceof InputError) || !isTemplate(this.glanceAt(path))) throw error;
      this.skip(path, 'not-a-manifest');
      this.seen.add(this.tree.idOf(path));
      return undefined;
    }
  }

  private bytesOf(path: string): Uint8Array {
    const bytes = this.bytes.get(path) ?? this.tree.read(path);
    this.bytes.set(path, bytes);
    return bytes;
  }

  /** A file's text, to tell what it is for. Empty if it cannot be read, which is an error only where it is loaded. */
  glanceAt(path: string): string {
    try {
      return rawText(this.bytesOf(path));
    } catch (error) {
      if (error instanceof InputError) return '';
      throw error;
    }
  }

  /** The first template of a chart gives all that Helm renders. Without Helm, each gives what it is as it stands. */
  private loadTemplate(file: InputFile, folder: string): LoadedManifest[] {
    let chart = this.charts.get(folder);
    if (!chart) {
      const rendered = renderChart(this.tree, folder);
      chart = { leftOut: [], ...('cause' in rendered && rendered) };
      this.charts.set(folder, chart);
      if (!('cause' in rendered)) return rendered;
    }
    if (chart.cause === undefined) return [];
    try {
      const sources = loadFile(file, this.tree, this.bytesOf(file.path));
      // A Composition may have a template of its own. Elsewhere, braces are Helm's.
      const hasComposition = sources.some(({ manifest }) => manifest.kind === 'Composition');
      if (hasComposition || !this.glanceAt(file.path).includes('{{')) return sources;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    chart.leftOut.push(file.path);
    return [];
  }

  /** Notes a file that is passed over, unless nobody would have taken it for a manifest. */
  private skip(path: string, reason: PassedOverFile['reason']): void {
    const isNotable = reason === 'excluded' || KUSTOMIZATION_NAMES.includes(basename(path));
    if (isNotable || mayHoldManifests(this.glanceAt(path))) this.skipped.set(path, reason);
  }

  /** The objects of a Kustomization that no other lists. Kustomize builds them if it has to, and can. */
  private buildWhole(top: Kustomization): LoadedManifest[] {
    const plain = this.build(top);
    const all = new Set([top]);
    const components: Kustomization[] = [];
    for (const { path, resources, unbuilt } of all) {
      const folders = [unbuilt.components ?? []].flat().filter((name) => typeof name === 'string');
      const own = folders.flatMap((name) => this.discover(join(dirname(path), name)) ?? []);
      components.push(...own);
      for (const one of [...own, ...resources.flatMap((resource) => this.kustomizationAt(resource) ?? [])])
        all.add(one);
    }
    if ([...all].every(({ isWhole }) => isWhole)) return plain;
    const added = components
      .flatMap((one) => this.build(one))
      .map((one) => ({ ...one, kustomized: { by: [top.path], unfinished: true } }));
    const result = buildWithKustomize(this.tree, [top, ...[...all].slice(1)], [...plain, ...added]);
    for (const { path } of all) {
      if ('cause' in result) this.whyUnbuilt.set(path, result.cause);
      else this.kustomized.add(path);
    }
    return 'cause' in result ? plain : result;
  }

  private kustomizationAt(folder: string): Kustomization | undefined {
    return this.byFolder.get(this.tree.idOf(folder));
  }

  private discover(folder: string): Kustomization | undefined {
    const id = this.tree.idOf(folder);
    if (!this.byFolder.has(id)) {
      const path = kustomizationIn(this.tree, folder);
      const found =
        path === undefined ? undefined : this.unlessBroken(path, undefined, () => this.kustomizationFrom(path));
      this.byFolder.set(id, found);
      if (found) this.discovered.push(found);
    }
    return this.byFolder.get(id);
  }

  /** The nearest Kustomization above a file, within the folder that was given. */
  private ownerOf(path: string, given: string): Kustomization | undefined {
    if (this.discovered.length === 0) return undefined;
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
      // Its Kustomization is broken, which is reported.
      if (!inner && this.goesOn && this.broken.has(kustomizationIn(this.tree, resource) ?? '')) continue;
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
