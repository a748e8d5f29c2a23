import { relative } from 'node:path';
import { filesOfChart } from '../manifests/helm-template';
import type { LoadedManifest } from '../manifests/origin';
import type { Reader } from '../manifests/reader';
import { listed } from './rule';

/** A Helm chart among the inputs. */
export interface InputChart {
  /** Its folder, as seen from the one that was given. */
  readonly name: string;
  /** Stands for it in a finding. */
  readonly source: LoadedManifest;
  /** What was left out of it, and why. Absent if nothing was. */
  readonly gap?: string;
  /** The content of its files, by their paths in it. */
  readonly readFiles: () => Record<string, string>;
}

export const RENDER_CHART = 'Give the output of `helm template` in its place.';

export function chartsOf(reader: Reader | undefined): InputChart[] {
  if (!reader) return [];
  const { tree, charts } = reader;
  return [...charts].map(([folder, { cause = '', leftOut }]) => {
    const name = reader.placeOf(folder) || '.';
    const origin = { file: tree.nameOf(leftOut[0] ?? folder), line: 1 };
    const names = listed(leftOut.map((path) => relative(folder, path)));
    return {
      name,
      source: { manifest: { apiVersion: 'v2', kind: 'Chart', metadata: { name } }, origin, locate: () => origin },
      ...(names && {
        gap: `This Helm chart was not rendered, since ${cause}. These templates were left out: ${names}.`,
      }),
      readFiles: () =>
        Object.fromEntries(
          [...filesOfChart(tree, folder)].map(([path, content]) => [path, Buffer.from(content).toString('latin1')]),
        ),
    };
  });
}
