import { isMapping } from '../kubernetes/values';
import { type ConstructTree, isConstructTree, planeAt } from '../manifests/constructs';
import { type LoadedManifest, loadManifests, type ManifestInput } from '../manifests/load';
import { groupBy } from './fields';
import { Inventory } from './inventory';

const ACCOUNT_KINDS = /^(Namespace|ServiceAccount|Secret|(Cluster)?Role(Binding)?)$/;

/** The path that tells what a manifest is for. */
type PathOf = (source: LoadedManifest) => string | undefined;

function targetOf(source: LoadedManifest, file: string): string {
  const name = /\/targets\/([^/]+)\/[^/]+$/.exec(file)?.[1];
  return name !== undefined && ACCOUNT_KINDS.test(source.manifest.kind) ? name : '';
}

function isDelivery(source: LoadedManifest, file: string): boolean {
  return /\/flux\/[^/]+$/.test(file) && source.manifest.apiVersion.startsWith('kustomize.toolkit.fluxcd.io/');
}

/** One inventory for each control plane in the input: the unnamed one, and each under `planes/<name>/`. */
export function loadInventories(input: ManifestInput): Inventory[] {
  return inventoriesOf(loadManifests(input), ({ origin }) => origin.file, planeScopes(input));
}

/** @param scopes - The name of each `ControlPlane`, by its construct path. */
export function inventoriesOf(
  sources: readonly LoadedManifest[],
  pathOf: PathOf,
  scopes: ReadonlyMap<string, string> = new Map(),
): Inventory[] {
  const fileOf = (source: LoadedManifest) => `/${pathOf(source) ?? ''}`.replaceAll('\\', '/');
  const planeOf = (source: LoadedManifest): string =>
    [...scopes].findLast(([path]) => source.origin.constructPath?.startsWith(`${path}/`))?.[1] ??
    /.*\/planes\/([^/]+)\//.exec(fileOf(source))?.[1] ??
    '';
  // Tools' settings, such as a kustomization, have no metadata and are never applied.
  const applicable = sources.filter(({ manifest }) => manifest.metadata !== undefined);
  return [...groupBy(applicable, planeOf)].map(([plane, all]) => {
    const targets = groupBy(all, (source) => targetOf(source, fileOf(source)));
    const rest = targets.get('') ?? [];
    targets.delete('');
    const delivery = rest.filter((source) => isDelivery(source, fileOf(source)));
    const manifests = rest.filter((source) => !delivery.includes(source));
    return new Inventory(manifests, plane || undefined, targets, delivery);
  });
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
