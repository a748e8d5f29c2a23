import { existsSync } from 'node:fs';
import { segments } from '../../kubernetes/field-path';
import type { KubeObject } from '../../kubernetes/manifest';
import { disk, textOf } from '../../manifests/file-tree';
import { InputError } from '../../manifests/input-error';
import { describeOrigin, type LoadedManifest, type ManifestInput, type Reading, readInput } from '../../manifests/load';
import { describePassedOver } from '../../manifests/passing-over';
import { shapeOf } from '../../simulator/known-shapes';
import { conform } from '../../simulator/shapes';
import type { Inventory } from '../inventory';
import { inventoriesOf, type ReferenceOptions } from '../load-inventories';
import { ALLOW_LIST_FILE, type TextFile } from './allow-lists';
import { openGitTree } from './git';
import { unbuiltCharts, unbuiltKustomizations, type UncheckedInput, withoutDropped } from './kustomizations';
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

/** Why a manifest cannot be compared: a field that the comparison reads is of the wrong type, or the name is missing. */
function shapeFault({ manifest }: LoadedManifest): string | undefined {
  const faults: string[] = [];
  conform(manifest, shapeOf(manifest as KubeObject), '', faults);
  const { name, generateName } = manifest.metadata ?? { name: '' };
  if ((name ?? generateName) === undefined && 'spec' in manifest) return 'metadata.name: Required value';
  return faults.find((fault) => !fault.endsWith(': Required value'));
}

/** A malformed manifest of the old side never reached a cluster, so it is left out. One of the new side is an error. */
function withoutMalformed(reading: Reading, side: 'old' | 'new'): Reading {
  const sources = reading.sources.filter((source) => {
    const fault = shapeFault(source);
    if (fault === undefined || side === 'old') return fault === undefined;
    const place = describeOrigin(source, segments(fault.split(': ')[0] ?? ''));
    throw new InputError(`${place}: this ${source.manifest.kind} would be refused: ${fault}.`);
  });
  return { ...reading, sources };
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
  const current = withoutMalformed(requireManifests(readInput(after, disk, reading), after, 'new'), 'new');
  const { tree, path } =
    typeof before === 'string' && !existsSync(before)
      ? openGitTree(before, typeof after === 'string' ? after : undefined)
      : { tree: disk, path: before };
  const earlier = withoutMalformed(requireManifests(readInput(path, tree, reading), before, 'old'), 'old');
  const broken = brokenFiles(earlier, current);
  const kept = withoutDropped(earlier, current);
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
