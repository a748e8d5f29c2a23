import type { Manifest } from '../kubernetes/manifest';
import { isMapping } from '../kubernetes/values';
import { type ConstructTree, isConstructTree, loadConstructs, validateApp } from './constructs';
import { unpack } from './documents';
import { disk, type FileTree } from './file-tree';
import { type LoadedManifest, withoutLines } from './origin';
import { Reader, type ReadOptions } from './reader';

export { loadText } from './documents';
export { type LoadedManifest, type Origin, describeOrigin } from './origin';
export { loadFile } from './reader';

/** A cdk8s App or Chart, the path of a file or folder, a manifest, or a list of those. */
export type ManifestInput = ConstructTree | string | Manifest | readonly ManifestInput[];

/** An input's manifests, and the reader of its files, which knows what it left out. */
export interface Reading {
  readonly input: ManifestInput;
  readonly sources: LoadedManifest[];
  readonly reader: Reader;
}

/** Reads manifests, in the order given. A file or a construct that is reached twice counts once. */
export function loadManifests(input: ManifestInput): LoadedManifest[] {
  return readInput(input).sources;
}

export function readInput(input: ManifestInput, tree: FileTree = disk, options: ReadOptions = {}): Reading {
  const parts = [input as unknown].flat(Infinity);
  const paths = parts.filter((part) => typeof part === 'string');
  const reader = new Reader(tree, paths, options);
  const apps = new Set<ConstructTree>();
  const objects = new Set<ConstructTree>();

  function load(source: unknown): LoadedManifest[] {
    if (typeof source === 'string') return reader.read(source);
    if (isMapping(source) && isConstructTree(source)) {
      if (!apps.has(source.node.root)) validateApp(source.node.root);
      apps.add(source.node.root);
      return loadConstructs(source, objects);
    }
    return unpack(source, false, () => ({})).map(({ manifest }) => withoutLines(manifest));
  }
  return { input, sources: parts.flatMap(load), reader };
}
