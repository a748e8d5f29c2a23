// A repository holds more than any one cluster gets. These tell which of its files are applied together.
import { parse } from 'node:path';
import { isAmongExamples, isRepository } from '../manifests/file-tree';
import type { LoadedManifest } from '../manifests/origin';
import { syncOf, syncsOf } from './delivery';
import type { Inventory } from './inventory';
import { isExample } from './references';

const STEP = /(^|[-_.])(v|lab|step|module|part|chapter|day|exercise|demo|task|scenario|lesson)[-_]?\d/i;
const SET_ASIDE =
  /(^|[-_.])(old|backup|bkp|bak|deprecated|archived?|drafts?|wip|tmp|experiments?|solutions?|disabled|skeleton|scaffold)($|[-_.])|[-_]template$/i;

function placeOf({ surroundings: { reader } }: Inventory, source: LoadedManifest): string[] {
  const path = source.kustomized?.by[0] ?? reader?.pathOf(source);
  return reader && path !== undefined ? reader.placeOf(path).split('/') : [];
}

/** The sync that applies a manifest, or else its outermost Kustomization. */
function applierOf(inventory: Inventory, source: LoadedManifest): unknown {
  return syncOf(syncsOf(inventory.widest), source)?.source ?? source.kustomized?.by[0];
}

/** Whether one file, one Kustomization or one sync applies both. So it is for manifests that are in no file. */
export function areAppliedTogether(inventory: Inventory, a: LoadedManifest, b: LoadedManifest): boolean {
  if (a.origin.file === b.origin.file) return true;
  if (a.kustomized && a.kustomized.by[0] === b.kustomized?.by[0]) return true;
  const applier = applierOf(inventory, a);
  return applier !== undefined && applier === applierOf(inventory, b);
}

/** The folders of each path, from where the two part. */
function branchesOf(inventory: Inventory, a: LoadedManifest, b: LoadedManifest): string[][] {
  const [first = [], second = []] = [a, b].map((one) => placeOf(inventory, one));
  const depth = first.findIndex((name, index) => name !== second[index]);
  return depth < 0 ? [[], []] : [first.slice(depth, -1), second.slice(depth, -1)];
}

/** Whether they lie in different steps of a tutorial or versions of a platform, or one in a folder that is set aside. */
export function areSteps(inventory: Inventory, a: LoadedManifest, b: LoadedManifest): boolean {
  const branches = branchesOf(inventory, a, b);
  const isNamedSo =
    branches.every(([top = '']) => STEP.test(top)) || branches.flat().some((name) => SET_ASIDE.test(name));
  return isNamedSo && !areAppliedTogether(inventory, a, b);
}

/** Whether an XR lies beside a composition for it, as an example for Crossplane's CLI does, and its XRD is another example's. */
export function isRenderedAlone(inventory: Inventory, xr: LoadedManifest, xrd: LoadedManifest): boolean {
  const isBeside = (other: LoadedManifest) => branchesOf(inventory, xr, other).flat().length === 0;
  const hasComposition = inventory.compositionsOf(xr.manifest).some(({ source }) => isBeside(source));
  return hasComposition && !isBeside(xrd) && isOnlyShown(inventory, xrd);
}

/** Whether one file is named as a variant of the other beside it, as `composition-kcl.yaml` is of `composition.yaml`. */
export function isNamedAfter({ origin }: LoadedManifest, other: LoadedManifest): boolean {
  const [own, theirs] = [parse(origin.file ?? ''), parse(other.origin.file ?? '')];
  return own.dir === theirs.dir && own.name !== theirs.name && own.name.startsWith(theirs.name);
}

/** Whether a file that no Kustomization lists, or its folder, is named as a patch. */
export function isNamedAsPatch({ origin, kustomized }: LoadedManifest): boolean {
  return !kustomized && /\bpatch(es)?\b[^/]*(\/[^/]+)?$/.test(origin.file ?? '');
}

/** Whether the repository gives a sign that no cluster gets both. */
export function areAlternatives(inventory: Inventory, a: LoadedManifest, b: LoadedManifest): boolean {
  if (areAppliedTogether(inventory, a, b)) return false;
  const isOnlyOneApplied = (applierOf(inventory, a) === undefined) !== (applierOf(inventory, b) === undefined);
  return (
    isOnlyOneApplied ||
    [a, b].some((one) => isExample(inventory, one) || isNamedAsPatch(one)) ||
    areSteps(inventory, a, b)
  );
}

/** As `areAlternatives`, or they lie in two folders of a repository, and nothing applies both. */
export function mayBeApart(inventory: Inventory, a: LoadedManifest, b: LoadedManifest): boolean {
  const [own, theirs] = [a, b].map(({ origin }) => parse(origin.file ?? '').dir);
  const areElsewhere = isWholeRepository(inventory) && own !== theirs && !areAppliedTogether(inventory, a, b);
  return areElsewhere || areAlternatives(inventory, a, b);
}

/** Whether a manifest lies in a repository in which no sync applies it, nor a Kustomization other than an example's. */
export function isLoose(inventory: Inventory, source: LoadedManifest): boolean {
  if (!isWholeRepository(inventory) || syncOf(syncsOf(inventory.widest), source)) return false;
  return !source.kustomized || isAmongExamples(placeOf(inventory, source).join('/'));
}

/** What Crossplane's CLI is given in place of a cluster. */
const MOCKS = /(^|\/)(mocks?|fixtures|observed|(extra|required|observed)[-_]resources)[/.]/;

/** Whether a loose manifest is not meant for a cluster: it lies among examples or mocks, or its file announces several examples. */
export function isOnlyShown(inventory: Inventory, source: LoadedManifest): boolean {
  if (!isLoose(inventory, source)) return false;
  const { reader } = inventory.surroundings;
  const path = reader?.pathOf(source);
  const headings = (path && reader?.glanceAt(path).match(/^#.*\bexamples?\b(?![./-])/gim)) ?? [];
  const place = placeOf(inventory, source).join('/');
  return headings.length > 1 || isAmongExamples(place) || MOCKS.test(place);
}

/** Whether a whole repository was read. Files that a user names, or their folder, are for one cluster. */
export function isWholeRepository({ surroundings: { reader } }: Inventory): boolean {
  const [root, other] = reader?.paths ?? [];
  return reader !== undefined && root !== undefined && other === undefined && isRepository(reader.tree, root);
}
