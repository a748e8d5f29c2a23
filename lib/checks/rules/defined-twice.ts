import { dirname, parse } from 'node:path';
import { compositionKind, xrdKind } from '../../kubernetes/crossplane-kinds';
import { groupKind } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import { describeOrigin, type LoadedManifest } from '../../manifests/origin';
import { helmChartOf, syncOf, syncsOf } from '../delivery';
import { groupBy } from '../fields';
import { type FindingLevel, originOf } from '../finding';
import type { Clash, Inventory } from '../inventory';
import { isExample } from '../references';
import { isRecord } from '../resources';
import { listed, type StaticRule } from '../rule';

const agree = ({ source, other }: Clash) => equal(source.manifest, other.manifest);
const folderOf = (one: LoadedManifest) => one.kustomized?.by[0] ?? dirname(one.origin.file ?? '');

/** Files of examples are applied one at a time, unless a Kustomization lists them. */
function areAlternatives({ source, other }: Clash, inventory: Inventory): boolean {
  return source.origin.file !== other.origin.file && [source, other].some((one) => isExample(inventory, one));
}

/** Two Kustomizations that list one file are seldom both applied. */
const isSharedBase = ({ source, other }: Clash) =>
  equal(source.origin, other.origin) && source.kustomized?.by[0] !== other.kustomized?.by[0];

/** Such as `xr.yaml` and `xr-large.yaml`, or the `functions.yaml` that Crossplane's CLI is given to render with. */
function areNamedAsVariants({ source, other }: Clash): boolean {
  const [a = '', b = ''] = [source, other].map(({ origin }) => parse(origin.file ?? '').name);
  const stemOf = (name: string) => name.replace(/[-_.].*/, '');
  const isForRender = source.manifest.kind === 'Function' && [a, b].includes('functions');
  return a !== b && !source.kustomized && (stemOf(a) === stemOf(b) || isForRender);
}

/** Folders and files are often variants, of which one is applied. That is not so where one sync applies both. */
function mayBeVariants(clash: Clash, inventory: Inventory): boolean {
  const { source, other } = clash;
  const syncs = syncsOf(inventory);
  const [sync, otherSync] = [source, other].map((one) => syncOf(syncs, one));
  const isDefinition = [xrdKind, compositionKind].includes(groupKind(source.manifest));
  if (isDefinition || (sync && sync === otherSync)) return false;
  return folderOf(source) === folderOf(other) ? areNamedAsVariants(clash) : !inventory.xrdOf(source.manifest);
}

function levelOf(clash: Clash, inventory: Inventory): FindingLevel {
  if (areAlternatives(clash, inventory) || mayBeVariants(clash, inventory)) return 'unchecked';
  return folderOf(clash.source) === folderOf(clash.other) && !agree(clash) ? 'error' : 'warning';
}

export const definedTwice: StaticRule = {
  id: 'defined-twice',
  level: 'error',
  finds:
    'One object that two manifests define. It is a warning where they agree, or lie in different folders, and only ' +
    'a note where the files look like examples or like variants of one another.',
  because: 'Whichever is applied last wins, and two GitOps syncs take the object from each other for good.',
  fix: 'Keep one. If they are for different clusters, check each folder on its own, or move them under clusters/.',

  *check({ inventory }) {
    // Kustomize or Helm may yet give them different names.
    const clashes = (inventory.surroundings.clashes ?? []).filter(
      (clash) =>
        !isSharedBase(clash) &&
        [clash.source, clash.other].every((one) => !isRecord(one) && !one.kustomized?.unfinished && !helmChartOf(one)),
    );
    // An object that many files repeat is one mistake.
    const keyOf = (clash: Clash) => `${levelOf(clash, inventory)} ${inventory.identityOf(clash.source.manifest)}`;
    const objects = [...groupBy(clashes, keyOf).values()];
    // So is a file that repeats another, and a folder that repeats another.
    const filesOf = (all: Clash[]) =>
      all.map(({ source, other }) =>
        folderOf(source) === folderOf(other)
          ? [source.origin.file, other.origin.file]
          : [folderOf(source), folderOf(other)],
      );
    const causeOf = (all: Clash[]) =>
      JSON.stringify(
        all[0]?.source.origin.file ? [filesOf(all), all.map((one) => levelOf(one, inventory))] : objects.indexOf(all),
      );
    for (const [all = [], ...alike] of groupBy(objects, causeOf).values()) {
      const last = all.at(-1) as Clash;
      const names = alike.flatMap(([one]) => (one ? originOf(one.source).resource : []));
      const more = names.length > 0 ? ` Both places also define ${listed(names, 3)}.` : '';
      const others = new Set(all.flatMap(({ source, other }) => [other, source]).filter((one) => one !== last.source));
      const places = listed(
        [...others].map((one) => describeOrigin(one)),
        3,
      );
      yield {
        at: { source: last.source, path: ['metadata', 'name'] },
        message: `It is also defined at ${places}, ${all.every(agree) ? 'in the same way' : 'and differently'}.${more}`,
        level: levelOf(last, inventory),
      };
    }
  },
};
