import { relative } from 'node:path';
import { textOf } from '../manifests/file-tree';
import type { LoadedManifest } from '../manifests/origin';
import type { Reader } from '../manifests/reader';
import { listed } from './rule';

/** A Helm chart among the inputs, of which some templates could not be read. */
export interface UnreadChart {
  /** Its folder, as seen from the one that was given. */
  readonly name: string;
  /** Stands for it in a finding. */
  readonly source: LoadedManifest;
  readonly message: string;
  /** The text of its YAML and JSON files, by their paths in it. */
  readonly files: Record<string, string>;
}

export const RENDER_CHART = 'Give the output of `helm template` in its place.';

export function unreadCharts(reader: Reader | undefined): UnreadChart[] {
  if (!reader) return [];
  const { tree, helmTemplates } = reader;
  return [...helmTemplates].map(([folder, templates]) => {
    const name = reader.placeOf(folder) || '.';
    const origin = { file: tree.nameOf(templates[0] ?? folder), line: 1 };
    const names = listed(templates.map((path) => relative(folder, path)));
    return {
      name,
      source: { manifest: { apiVersion: 'v2', kind: 'Chart', metadata: { name } }, origin, locate: () => origin },
      message: `These templates of a Helm chart are not YAML, and were left out: ${names}.`,
      files: Object.fromEntries(tree.list(folder).map(({ path }) => [relative(folder, path), textOf(tree, path)])),
    };
  });
}
