import { compositionKind, xrdKind } from '../kubernetes/crossplane-kinds';
import { groupKind } from '../kubernetes/manifest';
import type { LoadedManifest } from '../manifests/origin';
import { groupBy } from './fields';
import type { Clash, Inventory } from './inventory';

/** The folders in one of these are each for another cluster. */
const CLUSTER_FOLDERS = /(^|\/)(clusters?|envs?|environments?|overlays|regions|stages)\/[^/]+$/;

/** Each such folder is checked with all that the folders share, so past this many they are only reported. */
const MAX_UNPLANNED_FOLDERS = 16;

/** The path by which a manifest is applied, from the folder that was given: its own, or its Kustomization's. */
export type PlaceOf = (source: LoadedManifest) => string;

export const isUnder = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

export const isClusterFolder = (folder: string): boolean => CLUSTER_FOLDERS.test(folder);

/** The copies of each object that is defined more than once. */
export function copiesIn(inventory: Inventory): Map<string, LoadedManifest[]> {
  const named = inventory.manifests.filter(({ manifest }) => manifest.metadata?.name);
  const all = groupBy(named, ({ manifest }) => inventory.identityOf(manifest));
  return new Map([...all].filter(([, copies]) => copies.length > 1));
}

/** The two folders at which two paths part, unless one of the files lies beside the other or its folder. */
function forkOf(first: string, second: string): [string, string] | undefined {
  const [a, b] = [first.split('/'), second.split('/')];
  const depth = a.findIndex((name, index) => name !== b[index]) + 1;
  if (depth === 0 || depth >= Math.min(a.length, b.length)) return undefined;
  return [a.slice(0, depth).join('/'), b.slice(0, depth).join('/')];
}

/** Whether each of two folders makes sense without the other, given that both define this part of a platform. */
function standAlone(inventory: Inventory, { manifest }: LoadedManifest, fork: readonly string[], placeOf: PlaceOf) {
  if ([xrdKind, compositionKind].includes(groupKind(manifest))) return true;
  const xrd = inventory.xrdOf(manifest);
  return xrd !== undefined && !fork.some((folder) => isUnder(placeOf(xrd.source), folder));
}

/** The objects that are defined twice by mistake, and the folders that are each taken for a control plane. */
export function findClashes(inventory: Inventory, placeOf: PlaceOf): { clashes: Clash[]; folders: string[] } {
  const clashes: Clash[] = [];
  const [planned, unplanned] = [new Set<string>(), new Set<string>()];
  for (const copies of copiesIn(inventory).values()) {
    for (const [index, source] of copies.entries()) {
      const other = copies[index - 1];
      if (!other) continue;
      const fork = forkOf(placeOf(other), placeOf(source));
      const areOverlays = source.kustomized && other.kustomized && source.origin.file === other.origin.file;
      if (fork && (areOverlays || fork.every(isClusterFolder))) {
        for (const folder of fork) planned.add(folder);
        continue;
      }
      clashes.push({ source, other });
      if (fork && standAlone(inventory, source, fork, placeOf)) for (const folder of fork) unplanned.add(folder);
    }
  }
  return { clashes, folders: [...planned, ...(unplanned.size > MAX_UNPLANNED_FOLDERS ? [] : unplanned)] };
}
