import { dirname, join, posix, resolve } from 'node:path';
import { type FileTree, textOf } from '../manifests/file-tree';
import { InputError } from '../manifests/input-error';
import type { LoadedManifest } from '../manifests/origin';
import type { Reader } from '../manifests/reader';
import { builtInNamed } from '../simulator/functions/built-ins';
import type { EmbeddedFunction } from '../simulator/functions/embedded';
import type { Struct } from '../simulator/functions/protocol';
import {
  type Files,
  filesUnder,
  pathFrom,
  pathsUnder,
  type Place,
  remembered,
} from '../simulator/functions/repository';
import {
  CannotRun,
  homeOf,
  embeddedFor,
  type Mount,
  mountsOf,
  StepFiles,
  whereabouts,
} from '../simulator/functions/step-files';

/** What is read of an inventory, which calls this as it is built. */
interface Plane {
  readonly packages: readonly { kind: string; name: string; runtimeConfig?: LoadedManifest }[];
  readonly surroundings: { readonly reader?: Reader; readonly folders?: Readonly<Record<string, string>> };
  ofKind(kind: string): readonly LoadedManifest[];
}

interface Step {
  readonly runs: string;
  readonly functionName: string;
  readonly input: Struct;
  readonly gathered?: () => Struct | CannotRun;
  readonly embedded?: EmbeddedFunction;
}

/** Files that are not on the disk, which must be asked for those that are no manifests. */
export interface StoredTree extends FileTree {
  /** The paths from a folder, without what is hidden. */
  everyFileUnder(folder: string): string[];
}

const isStored = (tree: FileTree): tree is StoredTree => 'everyFileUnder' in tree;
const repositories = new WeakMap<Reader, { top: string; files: Files }>();

/** A command's repository is the folders that it is given, so that each side of a diff has its own. */
function repositoryOf({ tree, paths }: Reader): { top: string; files: Files } {
  const folders = paths.map((path) => resolve(tree.typeOf(path) === 'folder' ? path : dirname(path)));
  let top = folders[0] ?? '.';
  while (top !== dirname(top) && folders.some((folder) => pathFrom(top, folder).startsWith('..'))) top = dirname(top);
  const list = (folder: string) =>
    (isStored(tree) ? tree.everyFileUnder(folder) : filesUnder(folder).paths()).map((path) =>
      posix.join(pathFrom(top, folder), path),
    );
  const all = () => [...new Set([...new Set(folders)].flatMap(list))].sort();
  return { top, files: remembered({ paths: all, read: (path) => textOf(tree, join(top, path)) }) };
}

function homeIn(reader: Reader | undefined, source: LoadedManifest): Place | undefined {
  const path = reader?.pathOf(source);
  if (!reader || path === undefined) return homeOf(source);
  const repository = repositories.get(reader) ?? repositoryOf(reader);
  repositories.set(reader, repository);
  return { files: repository.files, path: pathFrom(repository.top, path) };
}

/** The ConfigMaps in the pod of a Function. */
export function mountsFor(inventory: Plane, functionName: string): Mount[] {
  const installed = inventory.packages.find(({ kind, name }) => kind === 'Function' && name === functionName);
  return mountsOf(installed?.runtimeConfig?.manifest, (name) =>
    inventory.ofKind('ConfigMap').flatMap(({ manifest }) => (manifest.metadata?.name === name ? [manifest] : [])),
  );
}

function orObstacle<T>(action: () => T): T | CannotRun {
  try {
    return action();
  } catch (error) {
    if (error instanceof CannotRun) return error;
    if (error instanceof InputError) return new CannotRun(error.message, 'Correct that file or path.');
    throw error;
  }
}

/** A simulator that is given this composition then looks in the same places. */
function locate({ surroundings: { reader, folders = {} } }: Plane, source: LoadedManifest): void {
  whereabouts.set(source, { home: homeIn(reader, source), folders });
}

/** The function of some name, if the project around a composition builds it. */
export function embeddedIn(
  inventory: Plane,
  source: LoadedManifest,
  functionName: string,
): EmbeddedFunction | undefined {
  if (source.origin.file !== undefined) locate(inventory, source);
  // A project's file that cannot be read has a finding of its own.
  const found = orObstacle(() => embeddedFor(source, functionName));
  return found instanceof CannotRun ? undefined : found;
}

/** The text of each file at some places, by its path. */
function contentsOf(places: readonly Place[], isCode = /./): Struct {
  const files = places.flatMap((place) =>
    [place.path, ...pathsUnder(place).map((path) => posix.join(place.path, path))]
      .filter((path, index) => isCode.test(path) && (index > 0 || place.files.paths().includes(path)))
      .map((path) => [path, String(orObstacle(() => place.files.read(path)))]),
  );
  return Object.fromEntries(files) as Struct;
}

/** What a step that cannot be run has found of its code, all the same. */
const partialCode = new WeakMap<CannotRun, () => Struct>();

/** For a step that may name files: what gives its input with those written into it. It reads them once, when asked. */
export function gatheringOf(
  inventory: Plane,
  source: LoadedManifest,
  { runs, input, functionName }: Step,
): Step['gathered'] {
  const gatherer = builtInNamed(runs)?.gatherer?.(input);
  if (!gatherer) return undefined;
  locate(inventory, source);
  let known: Struct | CannotRun | undefined;
  const gather = () => {
    const files = new StepFiles(source, mountsFor(inventory, functionName));
    const whole = orObstacle(() => gatherer(input, files));
    // A KCL module may be a whole repository.
    const isCode = runs === 'function-kcl' ? /\.k$|\bkcl\.mod$/ : undefined;
    if (whole instanceof CannotRun) partialCode.set(whole, () => contentsOf(files.found, isCode));
    return whole;
  };
  return () => (known ??= gather());
}

/** What the model of a step lacks on this machine. */
export function lackOf({ runs, gathered }: Step): CannotRun | undefined {
  const whole = gathered?.();
  const found = whole instanceof CannotRun ? whole : orObstacle(() => builtInNamed(runs)?.requireProgram?.());
  return found instanceof CannotRun ? found : undefined;
}

/** What a composition's steps run, with their files. It tells of a change that the manifest does not show. */
export function codeOf({ steps }: { readonly steps: readonly Step[] }): unknown[] {
  return steps.map(({ gathered, embedded }) => {
    const whole = gathered?.();
    return whole instanceof CannotRun
      ? partialCode.get(whole)?.()
      : (whole ?? (embedded && contentsOf([embedded.folder])));
  });
}

/** All that a composition's steps are written with, for a search of its text. */
export function inputsAndCodeOf(composition: { readonly steps: readonly Step[] }): unknown[] {
  return [composition.steps.map(({ input }) => input), codeOf(composition)];
}
