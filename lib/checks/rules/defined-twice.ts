import { dirname, parse } from 'node:path';
import { compositionKind, xrdKind } from '../../kubernetes/crossplane-kinds';
import { groupKind } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import { describeOrigin, type LoadedManifest } from '../../manifests/origin';
import { helmChartOf } from '../delivery';
import { APART, doubted } from '../doubts';
import { groupBy } from '../fields';
import { type FindingLevel, originOf } from '../finding';
import type { Clash, Inventory } from '../inventory';
import { isApplied } from '../manifest-problems';
import { isPlaceholder } from '../placeholders';
import { isExample } from '../references';
import { isRecord } from '../resources';
import { listed, type StaticRule } from '../rule';
import { areAlternatives, areAppliedTogether, isNamedAfter, isWholeRepository } from '../variants';

const agree = ({ source, other }: Clash) => equal(source.manifest, other.manifest);
const folderOf = (one: LoadedManifest) => one.kustomized?.by[0] ?? dirname(one.origin.file ?? '');

/** Two Kustomizations that list one file are seldom both applied. */
const isSharedBase = ({ source, other }: Clash) =>
  equal(source.origin, other.origin) && source.kustomized?.by[0] !== other.kustomized?.by[0];

const CLOUD_OR_STAGE = /\b(aws|azure|gcp|google|eks|aks|gke|kind|local|dev|test|staging|prod)\b/g;

/** Such as `xr.yaml` and `xr-large.yaml`, `aws-db.yaml` and `gcp-db.yaml`, or the `functions.yaml` that Crossplane's CLI is given to render with. */
function areNamedAsVariants({ source, other }: Clash): boolean {
  const [a = '', b = ''] = [source, other].map(({ origin }) => parse(origin.file ?? '').name);
  const stemOf = (name: string) => name.replace(/[-_.].*/, '');
  const areForPlaces = a.replace(CLOUD_OR_STAGE, '') === b.replace(CLOUD_OR_STAGE, '');
  const isForRender = source.manifest.kind === 'Function' && [a, b].includes('functions');
  return (
    a !== b &&
    !source.kustomized &&
    (stemOf(a) === stemOf(b) || a.startsWith(b) || b.startsWith(a) || areForPlaces || isForRender)
  );
}

/** Whether several folders each have an XRD and a composition for the kind that a definition is about. */
function isOfRepeatedApi({ manifest }: LoadedManifest, { widest }: Inventory): boolean {
  const { type } = [...widest.xrds, ...widest.compositions].find(({ source }) => source.manifest === manifest) ?? {};
  if (!type) return false;
  const xrds = widest.xrds.filter((xrd) => groupKind(xrd.type) === groupKind(type));
  return [xrds, widest.compositionsOf(type)].every(
    (all) => new Set(all.map(({ source }) => folderOf(source))).size > 1,
  );
}

/** Folders and files are often variants, of which one is applied. */
function mayBeVariants(clash: Clash, inventory: Inventory): boolean {
  const { source, other } = clash;
  // One file of examples may show several ways to write an object.
  if (isExample(inventory, source) && isExample(inventory, other) && source.origin.file === other.origin.file)
    return true;
  if (areAppliedTogether(inventory, source, other)) return false;
  const { name, namespace } = source.manifest.metadata ?? {};
  if ([name, namespace].some(isPlaceholder)) return true;
  if (areAlternatives(inventory, source, other) || isWholeRepository(inventory)) return true;
  // Another tool's files, such as Backstage's, may never reach a cluster. With no XRDs here, they may be XRs.
  if (inventory.xrds.length > 0 && !isApplied(inventory.kinds, source.manifest)) return true;
  const kind = groupKind(source.manifest);
  if (folderOf(source) !== folderOf(other)) {
    const isDefinition = [xrdKind, compositionKind].includes(kind);
    const definition = isDefinition ? source : inventory.xrdOf(source.manifest)?.source;
    return definition === undefined || isOfRepeatedApi(definition, inventory);
  }
  // composition-aws.yaml and composition-gcp.yaml are both meant to be applied.
  if (kind === compositionKind) return isNamedAfter(source, other) || isNamedAfter(other, source);
  return kind !== xrdKind && areNamedAsVariants(clash);
}

const levelOf = (clash: Clash): FindingLevel =>
  folderOf(clash.source) === folderOf(clash.other) && !agree(clash) ? 'error' : 'warning';

export const definedTwice: StaticRule = {
  id: 'defined-twice',
  level: 'error',
  finds:
    'One object that two manifests define. It is a warning where they agree, or lie in different folders, and only ' +
    'a note where the files look like examples or like variants of one another.',
  because: 'Whichever is applied last wins, and two GitOps syncs take the object from each other for good.',
  fix: 'Keep one. If they are for different clusters, check each folder on its own, or move them under clusters/.',
  dependsOnUse: true,

  *check({ inventory }) {
    // Kustomize or Helm may yet give them different names.
    const clashes = (inventory.surroundings.clashes ?? []).filter(
      (clash) =>
        !isSharedBase(clash) &&
        [clash.source, clash.other].every((one) => !isRecord(one) && !one.kustomized?.unfinished && !helmChartOf(one)),
    );
    const weightOf = (clash: Clash) => (mayBeVariants(clash, inventory) ? 'in doubt' : levelOf(clash));
    // An object that many files repeat is one mistake.
    const keyOf = (clash: Clash) => `${weightOf(clash)} ${inventory.identityOf(clash.source.manifest)}`;
    const objects = [...groupBy(clashes, keyOf).values()];
    // So is a file that repeats another, and a folder that repeats another.
    const filesOf = (all: Clash[]) =>
      all.map(({ source, other }) =>
        folderOf(source) === folderOf(other)
          ? [source.origin.file, other.origin.file]
          : [folderOf(source), folderOf(other)],
      );
    const causeOf = (all: Clash[]) =>
      JSON.stringify(all[0]?.source.origin.file ? [filesOf(all), all.map(weightOf)] : objects.indexOf(all));
    for (const [all = [], ...alike] of groupBy(objects, causeOf).values()) {
      const last = all.at(-1) as Clash;
      const names = alike.flatMap(([one]) => (one ? originOf(one.source).resource : []));
      const more = names.length > 0 ? ` Both places also define ${listed(names, 3)}.` : '';
      const others = new Set(all.flatMap(({ source, other }) => [other, source]).filter((one) => one !== last.source));
      const places = listed(
        [...others].map((one) => describeOrigin(one)),
        3,
      );
      const message = all.every(({ source, other }) => source.kustomized && equal(source.origin, other.origin))
        ? `${last.source.kustomized?.by[0] ?? ''} reaches this file twice, and Kustomize refuses that.`
        : `It is also defined at ${places}, ${all.every(agree) ? 'in the same way' : 'and differently'}.${more}`;
      yield doubted(
        { at: { source: last.source, path: ['metadata', 'name'] }, message, level: levelOf(last) },
        mayBeVariants(last, inventory) && APART,
      );
    }
  },
};
