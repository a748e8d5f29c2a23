import { existsSync } from 'node:fs';
import { disk, textOf } from '../../manifests/file-tree';
import { InputError } from '../../manifests/input-error';
import { type ManifestInput, type Reading, readInput } from '../../manifests/load';
import { describePassedOver } from '../../manifests/passing-over';
import type { Inventory } from '../inventory';
import { inventoriesOf, type ReferenceOptions } from '../load-inventories';
import { ALLOW_LIST_FILE, type TextFile } from './allow-lists';
import { openGitTree } from './git';
import { unbuiltCharts, unbuiltKustomizations, type UncheckedInput, withoutDropped } from './kustomizations';
import { refusedManifests, withoutMalformed } from './malformed';
import { brokenFiles, changedPassedOver } from './passed-over';

/** The old or the new state of a platform. */
export interface Side {
  readonly planes: readonly Inventory[];
  readonly allowLists: readonly TextFile[];
}

/** An empty side is far more often a wrong path than a platform that is all new or all gone. */
function requireManifests(reading: Reading, input: ManifestInput, name: string): Reading {
  if (reading.sources.some(({ manifest }) => manifest.metadata !== undefined)) return reading;
  if (reading.reader.kustomizations.length > 0) return reading;
  const [fault] = reading.reader.broken.values();
  if (fault) throw fault;
  const notes = describePassedOver(reading.reader.passedOver).map((note) => ` ${note}`);
  throw new InputError(
    `${typeof input === 'string' ? input : `The ${name} side`} holds no manifests.${notes.join('')}`,
  );
}

function allowListsOf({ reader }: Reading): TextFile[] {
  const { tree, paths } = reader;
  return paths
    .flatMap((path) => tree.list(path))
    .filter(({ path }) => ALLOW_LIST_FILE.test(path))
    .map(({ path }) => ({ name: tree.nameOf(path), text: textOf(tree, path) }));
}

/** Reads both sides, with the same folders as control planes. The old is a git ref where it is text that names no file. */
export function loadSides(before: ManifestInput, after: ManifestInput, options: ReferenceOptions) {
  const reading = { exclude: options.exclude, goesOn: true };
  const current = requireManifests(readInput(after, disk, reading), after, 'new');
  const { tree, path } =
    typeof before === 'string' && !existsSync(before)
      ? openGitTree(before, typeof after === 'string' ? after : undefined)
      : { tree: disk, path: before };
  const written = requireManifests(readInput(path, tree, reading), before, 'old');
  const broken = [...brokenFiles(written, current), ...refusedManifests(written, current)];
  const earlier = withoutMalformed(written);
  const kept = withoutDropped(earlier, withoutMalformed(current));
  const [oldPlanes = [], newPlanes = []] = inventoriesOf([earlier, kept], options);
  const old: Side = { planes: oldPlanes, allowLists: allowListsOf(earlier) };
  const now: Side = { planes: newPlanes, allowLists: allowListsOf(current) };
  const unbuilt: UncheckedInput[] = [
    ...unbuiltKustomizations(earlier, kept),
    ...unbuiltCharts(earlier, kept),
    ...changedPassedOver(earlier, kept),
    ...broken,
  ];
  return { old, now, unbuilt, passedOver: current.reader.passedOver };
}
