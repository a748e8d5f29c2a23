import { existsSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import type { LoadedManifest } from '../manifests/origin';
import { at, listAt, textAt } from './fields';
import type { Inventory } from './inventory';

/** A Flux Kustomization or an Argo CD Application, and a folder of its repository that it applies. */
export interface Sync {
  readonly tool: 'Flux' | 'Argo CD';
  readonly source: LoadedManifest;
  readonly folder: string;
  readonly recursive: boolean;
  /** Whether it reads the files as YAML, with no plugin or Helm before that. */
  readonly isPlain: boolean;
  /** Argo CD's patterns for the files of that folder that it applies, and for those that it does not. */
  readonly include?: RegExp;
  readonly exclude?: RegExp;
  /** Its own file, where all was read from one folder. The root of the repository is then a folder above that file. */
  readonly file?: string;
}

type InFile = { readonly origin: { readonly file?: string } };

const fileOf = ({ origin }: InFile) => origin.file && resolve(origin.file).replaceAll('\\', '/');

/** Such as `*.yaml` or `{a.yaml,b/*}`. Its `*` also stands for slashes. */
function argoPattern(glob: string | undefined): RegExp | undefined {
  const choices = glob?.replace(/^\{(.*)\}$/, '$1').split(',');
  const sourceOf = (one: string) => one.replace(/\*+|\W/g, (part) => (part[0] === '*' ? '.*' : `\\${part}`));
  return glob && choices ? new RegExp(`^(${choices.map(sourceOf).join('|')})$`) : undefined;
}

const known = new WeakMap<Inventory, readonly Sync[]>();

/** The syncs of a control plane, with the innermost folders first. */
export function syncsOf(inventory: Inventory): readonly Sync[] {
  const syncs = known.get(inventory) ?? findSyncs(inventory);
  known.set(inventory, syncs);
  return syncs;
}

function findSyncs(inventory: Inventory): Sync[] {
  const folder = (path: string) => posix.normalize(`/${path}/`);
  const file = (source: LoadedManifest) =>
    inventory.surroundings.reader?.paths.length === 1 ? fileOf(source) : undefined;
  const flux = [...inventory.delivery, ...inventory.ofKind('Kustomization.kustomize.toolkit.fluxcd.io')].map(
    (source): Sync => ({
      tool: 'Flux',
      source,
      folder: folder(textAt(source.manifest, 'spec.path') ?? ''),
      recursive: true,
      isPlain: true,
      file: file(source),
    }),
  );
  const argo = inventory.ofKind('Application.argoproj.io').flatMap((source) =>
    [at(source.manifest, 'spec.source'), ...listAt(source.manifest, 'spec.sources')].map((one): Sync => ({
      tool: 'Argo CD',
      source,
      folder: folder(textAt(one, 'path') ?? ''),
      recursive: at(one, 'directory.recurse') === true,
      isPlain: (at(one, 'plugin') ?? at(one, 'helm')) === undefined,
      include: argoPattern(textAt(one, 'directory.include')),
      exclude: argoPattern(textAt(one, 'directory.exclude')),
      file: file(source),
    })),
  );
  // The root of a repository cannot be told from a file's path.
  return [...flux, ...argo].filter((sync) => sync.folder !== '/').sort((a, b) => b.folder.length - a.folder.length);
}

/** The sync that applies a manifest's file. */
export function syncOf(syncs: readonly Sync[], source: InFile): Sync | undefined {
  const file = syncs.length > 0 ? fileOf(source) : undefined;
  if (!file) return undefined;
  const home = `${posix.dirname(file)}/`;
  const roots = [...home.matchAll(/\//g)].map(({ index }) => home.slice(0, index));
  return syncs.find(({ folder, recursive, include, exclude, file: own = file }) =>
    roots.some((root) => {
      const isInside =
        own.startsWith(`${root}/`) && (recursive ? home.startsWith(root + folder) : home === root + folder);
      const name = file.slice((root + folder).length);
      return isInside && include?.test(name) !== false && exclude?.test(name) !== true;
    }),
  );
}

/** Whether a manifest, or the sync that applies it, asks for server-side apply. */
export function isAppliedServerSide({ manifest }: LoadedManifest, sync: Sync | undefined): boolean {
  const options = [
    at(manifest, ['metadata', 'annotations', 'argocd.argoproj.io/sync-options']),
    at(sync?.source.manifest, 'spec.syncPolicy'),
  ];
  return sync?.tool === 'Flux' || JSON.stringify(options).includes('ServerSideApply=true');
}

/** The folder of the Helm chart among whose templates a manifest lies. */
export function helmChartOf(source: LoadedManifest): string | undefined {
  const chart = /^(.*)\/templates\//.exec(fileOf(source) ?? '')?.[1];
  return chart !== undefined && existsSync(`${chart}/Chart.yaml`) ? chart : undefined;
}

/** Whether a manifest is a chart's template as it is written. What Helm has printed has no lines. */
export function awaitsHelm(source: LoadedManifest): boolean {
  return source.origin.line !== undefined && helmChartOf(source) !== undefined;
}
