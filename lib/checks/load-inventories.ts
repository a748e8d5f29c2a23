import { type ConstructTree, isConstructTree } from '../manifests/constructs';
import { type LoadedManifest, loadManifests, type ManifestInput } from '../manifests/load';
import { isMapping } from '../manifests/manifest';
import { groupBy } from './fields';
import { Inventory } from './inventory';

const ACCOUNT_KINDS = /^(Namespace|ServiceAccount|Secret|(Cluster)?Role(Binding)?)$/;

const fileOf = ({ origin }: LoadedManifest): string => `/${origin.file ?? ''}`.replaceAll('\\', '/');

function targetOf(source: LoadedManifest): string {
  const name = /\/targets\/([^/]+)\/[^/]+$/.exec(fileOf(source))?.[1];
  return name !== undefined && ACCOUNT_KINDS.test(source.manifest.kind) ? name : '';
}

function isDelivery(source: LoadedManifest): boolean {
  return /\/flux\/[^/]+$/.test(fileOf(source)) && source.manifest.apiVersion.startsWith('kustomize.toolkit.fluxcd.io/');
}

/** One inventory for each control plane in the input: the unnamed one, and each under `planes/<name>/`. */
export function loadInventories(input: ManifestInput): Inventory[] {
  return inventoriesOf(loadManifests(input), planeScopes(input));
}

/** @param scopes - The name of each `ControlPlane`, by its construct path. */
export function inventoriesOf(
  sources: readonly LoadedManifest[],
  scopes: ReadonlyMap<string, string> = new Map(),
): Inventory[] {
  const planeOf = (source: LoadedManifest): string =>
    [...scopes].findLast(([path]) => source.origin.constructPath?.startsWith(`${path}/`))?.[1] ??
    /.*\/planes\/([^/]+)\//.exec(fileOf(source))?.[1] ??
    '';
  // Tools' settings, such as a kustomization, have no metadata and are never applied.
  const applicable = sources.filter(({ manifest }) => manifest.metadata !== undefined);
  return [...groupBy(applicable, planeOf)].map(([plane, all]) => {
    const targets = groupBy(all, targetOf);
    const rest = targets.get('') ?? [];
    targets.delete('');
    const manifests = rest.filter((source) => !isDelivery(source));
    return new Inventory(manifests, plane || undefined, targets, rest.filter(isDelivery));
  });
}

function planeScopes(input: unknown): Map<string, string> {
  const trees = [input].flat(Infinity).filter((one): one is ConstructTree => isMapping(one) && isConstructTree(one));
  if (trees.length === 0) return new Map();
  // Only here, where the caller has loaded cdk8s already.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { ControlPlane } = require('../crossplane/control-plane') as typeof import('../crossplane/control-plane');
  const planes = trees.flatMap(({ node }) => node.root.node.findAll()).filter((one) => one instanceof ControlPlane);
  return new Map(planes.map(({ node }) => [node.path, node.path]));
}
