import { dirname, relative } from 'node:path';
import { valueAt } from '../kubernetes/field-path';
import { loadText } from './documents';
import type { FileTree } from './file-tree';
import { isRemote, type Kustomization } from './kustomization';
import type { LoadedManifest } from './origin';
import { runOnCopy } from './programs';

/** The files of these can name more files, or charts, and Kustomize would fetch those that are addresses. */
const PLUGINS = ['generators', 'transformers', 'validators', 'helmCharts', 'helmChartInflationGenerator'];
const GENERATORS = { configMapGenerator: 'ConfigMap', secretGenerator: 'Secret' };

const itemsOf = (value: unknown): unknown[] => [value ?? []].flat();

/** The texts of a Kustomization that Kustomize loads as files. It reads its keys whatever their case. */
function loadedBy(value: unknown, isPath = false): string[] {
  if (typeof value === 'string') return isPath ? [value, value.slice(value.indexOf('=') + 1)] : [];
  if (Array.isArray(value)) return value.flatMap((item) => loadedBy(item, isPath));
  const paths = /^(resources|bases|components|crds|configurations|patches(StrategicMerge)?|path|files|envs?)$/i;
  return Object.entries(value ?? {}).flatMap(([key, inner]) => loadedBy(inner, paths.test(key)));
}

function obstacleIn(tree: FileTree, { path, unbuilt, parts, missing }: Kustomization): string | undefined {
  const plugin = Object.keys(unbuilt).find((key) => PLUGINS.some((one) => one.toLowerCase() === key.toLowerCase()));
  const isLocal = (text: string) => [...parts.keys()].some((part) => !relative(text, part).startsWith('..'));
  const remote = loadedBy(unbuilt).find((text) => isRemote(text) && (text.includes(':') || !isLocal(text)));
  const name = tree.nameOf(path);
  if (plugin !== undefined) return `${name} has ${plugin}, which could fetch something`;
  if (missing.length > 0) return `${name} lists something that is not there`;
  return remote === undefined ? undefined : `${name} needs ${remote}, and nothing is fetched`;
}

/** Stands for each object that a Kustomization generates. */
function generatedBy({ unbuilt, source }: Kustomization): LoadedManifest[] {
  return Object.entries(GENERATORS).flatMap(([key, kind]) =>
    itemsOf(unbuilt[key]).map((entry, index) => {
      const origin = source.locate([key, index]);
      const metadata = { name: String(valueAt(entry, 'name')) };
      return { manifest: { apiVersion: 'v1', kind, metadata }, origin, locate: () => origin };
    }),
  );
}

/**
 * What Kustomize builds, or why it does not.
 *
 * @param reached - The Kustomization, and after it every one that it reaches.
 * @param written - The objects in their files, from which the built ones get their lines.
 */
export function buildWithKustomize(
  tree: FileTree,
  reached: readonly [Kustomization, ...Kustomization[]],
  written: readonly LoadedManifest[],
): LoadedManifest[] | { cause: string } {
  const [top] = reached;
  const cause = reached.map((one) => obstacleIn(tree, one)).find((one) => one !== undefined);
  if (cause !== undefined) return { cause };
  const folder = dirname(top.path);
  const paths = reached.flatMap(({ path, resources, parts }) => [path, ...resources, ...parts.values()]);
  const files = paths.filter((path) => tree.typeOf(path) === 'file');
  const outcome = runOnCopy(
    [
      ['kustomize', 'build', '.'],
      ['kubectl', 'kustomize', '.'],
    ],
    folder,
    new Map(files.map((path) => [relative(folder, path), tree.read(path)])),
  );
  if ('cause' in outcome) return outcome;

  const nameOf = ({ manifest }: LoadedManifest) => manifest.metadata?.name ?? '';
  // A built name may have a prefix and a suffix, so the longest that it contains is its own.
  const candidates = [...written, ...reached.flatMap(generatedBy)].sort((a, b) => nameOf(b).length - nameOf(a).length);
  return loadText(outcome.output, tree.nameOf(top.path)).map((built) => {
    const isOrigin = (one: LoadedManifest) =>
      one.manifest.kind === built.manifest.kind && nameOf(built).includes(nameOf(one));
    const source = candidates.find(isOrigin) ?? top.source;
    const kustomized = { by: source.kustomized?.by ?? [top.path], unfinished: false };
    return { manifest: built.manifest, origin: source.origin, locate: source.locate.bind(source), kustomized };
  });
}
