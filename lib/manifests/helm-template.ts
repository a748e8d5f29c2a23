import { basename, dirname, join, relative } from 'node:path';
import { loadText } from './documents';
import type { FileTree } from './file-tree';
import { InputError } from './input-error';
import { type LoadedManifest, withoutLines } from './origin';
import { runOnCopy } from './programs';

/** The folder of the chart among whose templates a file lies. For a subchart, it is that of the outermost chart. */
export function chartAround(tree: FileTree, path: string): string | undefined {
  const isChart = (folder: string) => tree.typeOf(join(folder, 'Chart.yaml')) === 'file';
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    let chart = dirname(folder);
    if (basename(folder) !== 'templates' || !isChart(chart)) continue;
    while (basename(dirname(chart)) === 'charts' && isChart(dirname(dirname(chart)))) chart = dirname(dirname(chart));
    return chart;
  }
  return undefined;
}

/** All the files of a chart, by their paths in it. */
export function filesOfChart(tree: FileTree, chart: string): Map<string, Uint8Array> {
  const paths = [...tree.list(chart, () => true).map(({ path }) => path), join(chart, '.helmignore')];
  const files = paths.filter((path) => tree.typeOf(path) === 'file');
  return new Map(files.map((path) => [relative(chart, path), tree.read(path)]));
}

/** What Helm renders for a chart with its default values, or why it does not. */
export function renderChart(tree: FileTree, chart: string): LoadedManifest[] | { cause: string } {
  // A schema of values can refer to an address, which Helm would fetch.
  const flags = ['--namespace=default', '--skip-tests', '--skip-schema-validation'];
  const outcome = runOnCopy([['helm', 'template', '.', ...flags]], chart, filesOfChart(tree, chart));
  if ('cause' in outcome) return outcome;
  try {
    return outcome.output.split(/^(?=---\r?\n# Source: )/m).flatMap((text) => {
      const file = tree.nameOf(join(chart, /^# Source: [^/]+\/(.*)$/m.exec(text)?.[1] ?? 'Chart.yaml'));
      return loadText(text, file).map(({ manifest }) => withoutLines(manifest, { file }));
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { cause: `what helm prints cannot be read: ${error.message.replace(/\.$/, '')}` };
  }
}
