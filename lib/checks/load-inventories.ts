import { groupKind } from '../kubernetes/manifest';
import { isMapping } from '../kubernetes/values';
import { type ConstructTree, isConstructTree, planeAt } from '../manifests/constructs';
import { disk } from '../manifests/file-tree';
import { InputError } from '../manifests/input-error';
import { type LoadedManifest, type ManifestInput, type Reading, readInput } from '../manifests/load';
import { describePassedOver } from '../manifests/passing-over';
import { placeOnDisk } from '../simulator/functions/repository';
import { loadReferenceCrds } from '../testing/reference-crds';
import { findClashes, isClusterFolder, isUnder, type PlaceOf } from './clashes';
import { groupBy } from './fields';
import { Inventory, type Surroundings } from './inventory';

export interface ReferenceOptions {
  /**
   * The CRDs of kinds that the manifests use, such as a provider's. They give schemas, and are not judged themselves.
   *
   * @default - only the CRDs among the manifests
   */
  readonly crds?: ManifestInput;

  /**
   * Patterns for the files in folders that are not read, written as in a .gitignore.
   *
   * @default - only tests and templates are passed over
   */
  readonly exclude?: readonly string[];

  /**
   * The files that steps name, as paths on this machine. The key is a path in the function's container, the address of
   * a KCL source without its tag, or the name of a KCL dependency.
   *
   * @default - only what is mounted from a ConfigMap, or is under the paths that are read
   */
  readonly folders?: Readonly<Record<string, string>>;
}

const ACCOUNT_KINDS = /^(Namespace|ServiceAccount|Secret|(Cluster)?Role(Binding)?)$/;

function targetOf(source: LoadedManifest, file: string): string {
  const name = /\/targets\/([^/]+)\/[^/]+$/.exec(file)?.[1];
  return name !== undefined && ACCOUNT_KINDS.test(source.manifest.kind) ? name : '';
}

function isDelivery(source: LoadedManifest, file: string): boolean {
  return /\/flux\/[^/]+$/.test(file) && source.manifest.apiVersion.startsWith('kustomize.toolkit.fluxcd.io/');
}

/** One inventory for each control plane in the input. */
export function loadInventories(input: ManifestInput, options: ReferenceOptions = {}): Inventory[] {
  const reading = readInput(input, disk, { exclude: options.exclude, goesOn: true });
  const inventories = inventoriesOf([reading], options).flat();
  const [fault] = reading.reader.broken.values();
  if (fault && inventories.length === 0) throw fault;
  const notes = inventories.length === 0 ? describePassedOver(reading.reader.passedOver) : [];
  if (notes.length > 0) throw new InputError(`There are no manifests. ${notes.join(' ')} Name a file to have it read.`);
  return inventories;
}

/**
 * The control planes of each reading: the unnamed one, and each under `planes/<name>/`. Folders that define one object
 * twice, in any of the readings, divide the unnamed one in all of them.
 */
export function inventoriesOf(readings: readonly Reading[], options: ReferenceOptions): Inventory[][] {
  const crds = loadReferenceCrds(options.crds);
  // A wrong path is bad input, and no gap in what can be rendered.
  for (const path of Object.values(options.folders ?? {})) placeOnDisk(path);
  const sides = readings.map((reading) => {
    const { reader } = reading;
    const placeOf: PlaceOf = (source) => {
      const path = source.kustomized?.by[0] ?? reader.pathOf(source);
      return path === undefined ? '' : reader.placeOf(path);
    };
    const planes = [...namedPlanes(reading)].map(([plane, sources]) => {
      const make = (some: readonly LoadedManifest[], more: Surroundings) =>
        inventoryOf(reading, some, plane || undefined, { crds, reader, folders: options.folders, ...more });
      const whole = make(sources, {});
      return { sources, make, whole, ...findClashes(whole, placeOf) };
    });
    return { planes, placeOf };
  });
  const unnamed = sides.flatMap(({ planes }) => planes).filter(({ whole }) => whole.plane === undefined);
  const folders = [...new Set(unnamed.flatMap((one) => one.folders))].sort();
  const innermost = folders.filter((folder) => !folders.some((other) => other !== folder && isUnder(other, folder)));

  return sides.map(({ planes, placeOf }) =>
    planes.flatMap(({ sources, make, whole, clashes }) => {
      if (whole.plane !== undefined || folders.length === 0)
        return clashes.length > 0 ? make(sources, { clashes }) : whole;
      return innermost.map((folder) => {
        const foreign = folders.filter((other) => !isUnder(folder, other));
        const own = sources.filter((source) => !foreign.some((other) => isUnder(placeOf(source), other)));
        if (isClusterFolder(folder)) return make(own, { clashes, folder });
        return make([...own, ...xrdsLackedBy(own, whole)], { clashes, folder, undivided: whole });
      });
    }),
  );
}

/** The XRDs, from the other folders, of the compositions that have none among some manifests. */
function xrdsLackedBy(sources: readonly LoadedManifest[], whole: Inventory): LoadedManifest[] {
  const own = new Set(sources);
  const defined = new Set(whole.xrds.filter(({ source }) => own.has(source)).map(({ type }) => groupKind(type)));
  const lacking = whole.compositions.filter(({ source, type }) => own.has(source) && !defined.has(groupKind(type)));
  return [...new Set(lacking.flatMap(({ xrd }) => xrd?.source ?? []))];
}

const fileOf = ({ reader }: Reading, source: LoadedManifest) => `/${reader.pathOf(source) ?? ''}`.replaceAll('\\', '/');

function namedPlanes(reading: Reading): Map<string, LoadedManifest[]> {
  const scopes = [...planeScopes(reading.input)];
  const planeOf = (source: LoadedManifest): string =>
    scopes.findLast(([path]) => source.origin.constructPath?.startsWith(`${path}/`))?.[1] ??
    /.*\/planes\/([^/]+)\//.exec(fileOf(reading, source))?.[1] ??
    '';
  // Tools' settings, such as a kubeconfig, have no metadata and are never applied.
  const applicable = reading.sources.filter(({ manifest }) => manifest.metadata !== undefined);
  return groupBy(applicable, planeOf);
}

function inventoryOf(
  reading: Reading,
  all: readonly LoadedManifest[],
  plane: string | undefined,
  around: Surroundings,
) {
  const targets = groupBy(all, (source) => targetOf(source, fileOf(reading, source)));
  const rest = targets.get('') ?? [];
  targets.delete('');
  const delivery = rest.filter((source) => isDelivery(source, fileOf(reading, source)));
  const manifests = rest.filter((source) => !delivery.includes(source));
  return new Inventory(manifests, plane ?? around.folder, targets, delivery, around);
}

/** Every construct of the apps that an input belongs to. */
export function constructsAround(input: ManifestInput): ConstructTree[] {
  const trees = [input as unknown]
    .flat(Infinity)
    .filter((one): one is ConstructTree => isMapping(one) && isConstructTree(one));
  return [...new Set(trees.map(({ node }) => node.root))].flatMap(({ node }) => node.findAll());
}

function planeScopes(input: ManifestInput): Map<string, string> {
  return new Map(
    constructsAround(input).flatMap((construct) => {
      const name = planeAt(construct)?.name;
      return name === undefined ? [] : [[construct.node.path, name]];
    }),
  );
}
