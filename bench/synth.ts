import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { inScratchFolder, program } from './built';
import { medians, runNode } from './cost';
import { ratio, type Result, timeRatio } from './result';

const SIZE = 100;
const MEGABYTES = 500;

const synth = (outdir: string, size: number) => runNode(program('large-platform'), outdir, String(size));

/** The manifests in each file of a synthesised app. */
export function manifestsIn(outdir: string): object[][] {
  return readdirSync(outdir, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.ya?ml$/.test(file))
    .map((file) => loadAll(readFileSync(join(outdir, file), 'utf8')) as object[]);
}

export function benchSynth(): Promise<Result[]> {
  return inScratchFolder(async (folder) => {
    const outdir = join(folder, 'ours');
    synth(outdir, SIZE);
    const files = manifestsIn(outdir);
    const bareCdk8s = (name: string, charts: object[][]) => {
      writeFileSync(join(folder, `${name}.json`), JSON.stringify(charts));
      return () => runNode(program('bare-cdk8s'), join(folder, name), join(folder, `${name}.json`));
    };
    // cdk8s is at its quickest with one chart, since it goes over the whole app for each.
    const [ours, bare, oneChart] = await medians(3, [
      () => synth(outdir, SIZE),
      bareCdk8s('bare', files),
      bareCdk8s('one-chart', [files.flat()]),
    ]);
    const count = files.flat().length;
    if (manifestsIn(join(folder, 'bare')).flat().length !== count) throw new Error('Bare cdk8s wrote other objects.');
    return [
      timeRatio(`synth of ${count} objects, against bare cdk8s writing the same files`, ours, bare, 2),
      timeRatio('against bare cdk8s writing them all to one file', ours, oneChart),
      {
        ...ratio('its memory', ours.megabytes, bare.megabytes, 'MB'),
        goal: { text: `${MEGABYTES} MB`, holds: ours.megabytes < MEGABYTES },
      },
    ];
  });
}

export function benchSynthScale(): Promise<Result[]> {
  return inScratchFolder((folder) => {
    const [small, large] = [synth(join(folder, 'small'), SIZE), synth(join(folder, 'large'), SIZE * 10)];
    return [
      timeRatio('synth of ten times as much', large, small, 12),
      ratio('its memory', large.megabytes, small.megabytes, 'MB', 12),
    ];
  });
}
