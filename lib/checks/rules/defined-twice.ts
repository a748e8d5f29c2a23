import { dirname } from 'node:path';
import { equal } from '../../kubernetes/values';
import { describeOrigin, type LoadedManifest } from '../../manifests/origin';
import { helmChartOf } from '../delivery';
import { groupBy } from '../fields';
import type { FindingLevel } from '../finding';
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

function levelOf(clash: Clash, inventory: Inventory): FindingLevel {
  if (areAlternatives(clash, inventory)) return 'unchecked';
  return folderOf(clash.source) === folderOf(clash.other) && !agree(clash) ? 'error' : 'warning';
}

export const definedTwice: StaticRule = {
  id: 'defined-twice',
  level: 'error',
  finds:
    'One object that two manifests define. It is a warning where they agree, or lie in different folders, and only ' +
    'a note where one lies under examples/, samples/, test/ or docs/.',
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
    for (const all of groupBy(clashes, keyOf).values()) {
      const last = all.at(-1) as Clash;
      const others = new Set(all.flatMap(({ source, other }) => [other, source]).filter((one) => one !== last.source));
      const places = listed(
        [...others].map((one) => describeOrigin(one)),
        3,
      );
      yield {
        at: { source: last.source, path: ['metadata', 'name'] },
        message: `It is also defined at ${places}, ${all.every(agree) ? 'in the same way' : 'and differently'}.`,
        level: levelOf(last, inventory),
      };
    }
  },
};
