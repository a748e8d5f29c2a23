// A step may name files in its function's container. Nothing is downloaded, so they are looked for among what is here.
import { existsSync } from 'node:fs';
import { dirname, posix } from 'node:path';
import { valueAt } from '../../kubernetes/field-path';
import { listAt, textAt } from '../../kubernetes/fields';
import type { Manifest } from '../../kubernetes/manifest';
import { isMapping, own } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import type { LoadedManifest } from '../../manifests/origin';
import type * as Embedded from './embedded';
import { type Files, filesUnder, pathFrom, pathsUnder, type Place, placeOnDisk, repositoryAround } from './repository';

/** A step that has a model, and lacks something that the model needs. That is no failure of the composition. */
export class CannotRun extends InputError {
  constructor(
    readonly reason: string,
    readonly fix: string,
  ) {
    super(`${reason} ${fix}`);
  }
}

/** A ConfigMap in a function's pod. */
export interface Mount {
  readonly configMap: Manifest;
  /** Its files, at their paths in the container. */
  readonly files: readonly (readonly [path: string, text: string])[];
}

const fromTop = (path: string) => posix.join('/', path).slice(1).replace(/\/$/, '') || '.';

/** The ConfigMaps, of those that there are, which a DeploymentRuntimeConfig mounts. */
export function mountsOf(runtimeConfig: unknown, configMapsNamed: (name: string) => readonly Manifest[]): Mount[] {
  const pod = valueAt(runtimeConfig, 'spec.deploymentTemplate.spec.template.spec');
  const container = listAt(pod, 'containers').find((one) => textAt(one, 'name') === 'package-runtime');
  return listAt(container, 'volumeMounts').flatMap((mount) => {
    const volume = listAt(pod, 'volumes').find((one) => textAt(one, 'name') === textAt(mount, 'name'));
    const name = textAt(volume, 'configMap.name');
    const all = name === undefined ? [] : configMapsNamed(name);
    // Which namespace Crossplane runs in is not known.
    const configMap = all.length === 1 ? all[0] : all.find((one) => one.metadata?.namespace === 'crossplane-system');
    const data = valueAt(configMap, 'data');
    if (!configMap || !isMapping(data)) return [];
    const items = listAt(volume, 'configMap.items').map((item) => [textAt(item, 'path'), textAt(item, 'key')]);
    const files: [string, string][] = [];
    for (const [path = '', key = ''] of items.length > 0 ? items : Object.keys(data).map((one) => [one, one])) {
      const inner = posix.relative(`/${textAt(mount, 'subPath') ?? ''}`, `/${path}`);
      const text = own(data, key);
      if (inner.startsWith('..') || typeof text !== 'string') continue;
      files.push([fromTop(`${textAt(mount, 'mountPath') ?? ''}/${inner}`), text]);
    }
    return [{ configMap, files }];
  });
}

/** Where to look for the files of a composition's steps, beyond the function's mounts. */
export interface Whereabouts {
  /** The composition's file in its repository, or the top of that for a construct. */
  readonly home?: Place;
  /** The paths that the user gives, by what they stand for. */
  readonly folders?: Readonly<Record<string, string>>;
}

/** Set by a reader that knows more than a manifest's origin says, such as one that reads from a git commit. */
export const whereabouts = new WeakMap<LoadedManifest, Whereabouts>();

/** A manifest's place in the repository around it. */
export function homeOf({ origin: { file, constructPath } }: LoadedManifest): Place | undefined {
  if (constructPath !== undefined) return { files: filesUnder(repositoryAround('.')), path: '.' };
  if (file === undefined || !existsSync(file) || /^\/(dev|proc)\//.test(file)) return undefined;
  const top = repositoryAround(dirname(file));
  return { files: filesUnder(top), path: pathFrom(top, file) };
}

function whereaboutsOf(source: LoadedManifest): Whereabouts {
  const known = whereabouts.get(source) ?? { home: homeOf(source) };
  whereabouts.set(source, known);
  return known;
}

/** The function of some name, if the project around a composition builds it. */
export function embeddedFor(source: LoadedManifest, functionName: string): Embedded.EmbeddedFunction | undefined {
  const home = source.origin.file === undefined ? undefined : whereaboutsOf(source).home;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- few steps need it
  return home && (require('./embedded') as typeof Embedded).findEmbedded(home, functionName);
}

function sharedLength(a: readonly string[], b: readonly string[]): number {
  const first = a.findIndex((part, index) => part !== b[index]);
  return first < 0 ? a.length : first;
}

function best(paths: readonly string[], score: (parts: string[]) => number): string[] {
  const scores = paths.map((path) => score(path.split('/')));
  const highest = scores.reduce((a, b) => Math.max(a, b), 0);
  return paths.filter((_, index) => scores[index] === highest);
}

/** What one step can reach. */
export class StepFiles {
  readonly home: Place | undefined;
  /** The files and folders, in the repository or in a mount, that were taken for something. */
  readonly found: Place[] = [];
  private readonly folders: Whereabouts['folders'];
  private readonly mounted: Files;

  constructor(source: LoadedManifest, mounts: readonly Mount[], folders?: Whereabouts['folders']) {
    const known = whereaboutsOf(source);
    this.home = known.home;
    this.folders = known.folders ?? folders;
    const texts = new Map(mounts.flatMap(({ files }) => files));
    this.mounted = { paths: () => [...texts.keys()].sort(), read: (path) => texts.get(path) ?? '' };
  }

  /** What the user gives for a path, an address or a package's name. */
  given(name: string): Place | undefined {
    const path = own(this.folders, name);
    return path === undefined ? undefined : placeOnDisk(path);
  }

  /** Ends a fix with the way to give a path. */
  orFlag(fix: string, name: string): string {
    return `${fix}, or pass --folder ${name}=PATH (in a test, the option folders).`;
  }

  /**
   * What stands for a path in the container: what the user gives, else a mount, else the repository's file or folder
   * whose path ends most like it.
   */
  at(path: string, fits: (place: Place) => boolean): Place | undefined {
    const given = this.given(path);
    if (given) return given;
    const mount = { files: this.mounted, path: fromTop(path) };
    if (this.mounted.paths().includes(mount.path) || pathsUnder(mount).length > 0) {
      this.found.push(mount);
      return mount;
    }
    if (!this.home || this.home.path === '.') return undefined;

    const { files } = this.home;
    const ending = mount.path.split('/').reverse();
    const named = files.paths().flatMap((file) => {
      const parts = file.split('/');
      return parts.flatMap((part, index) => (part === ending[0] ? [parts.slice(0, index + 1).join('/')] : []));
    });
    const fitting = [...new Set(named)].filter((one) => fits({ files, path: one }));
    return this.nearest(
      path,
      best(fitting, (parts) => sharedLength(parts.reverse(), ending)),
    );
  }

  /** Of some paths in the repository, the one that is nearest to the composition. */
  nearest(name: string, paths: readonly string[]): Place | undefined {
    const { home } = this;
    const [path, rival] = best(paths, (parts) => sharedLength(parts, home?.path.split('/') ?? []));
    if (!home || path === undefined) return undefined;
    this.found.push({ files: home.files, path });
    if (rival === undefined) return { files: home.files, path };
    throw new CannotRun(`${name} may be ${path} or ${rival}.`, this.orFlag('Rename one of them', name));
  }
}
