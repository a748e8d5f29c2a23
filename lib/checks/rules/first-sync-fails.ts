import { groupOf } from '../../kubernetes/manifest';
import type { LoadedManifest } from '../../manifests/origin';
import { type Sync, syncOf, syncsOf } from '../delivery';
import { doubted } from '../doubts';
import { at, groupBy } from '../fields';
import { originOf } from '../finding';
import { nameOf } from '../inventory';
import { sameHoldsFor, type StaticRule } from '../rule';
import { doubtFromUnread, giving } from '../unread-files';

export const firstSyncFails: StaticRule = {
  id: 'first-sync-fails',
  level: 'warning',
  finds: 'A resource that is synced together with the XRD or Provider that makes its CRD.',
  because:
    'Flux and Argo CD dry-run everything before they apply anything, so the first sync fails on the kind that ' +
    'does not exist yet.',
  fix:
    'Move it to a Flux Kustomization that depends on this one. With Argo CD, give it a later sync wave and the ' +
    'sync option SkipDryRunOnMissingResource=true.',

  *check({ inventory }) {
    const syncs = syncsOf(inventory);
    const makers = [
      ...inventory.xrds.map(({ source, type }) => ({ source, users: inventory.xrsOf(type) })),
      ...inventory.packages
        .filter(({ kind }) => kind === 'Provider')
        .map(({ source, shortName }) => {
          const word = /^provider-(?:family-|upjet-)?([a-z]+)/.exec(shortName)?.[1] ?? '';
          const isUser = ({ manifest }: LoadedManifest) =>
            /\.(crossplane|upbound)\.io$/.test(groupOf(manifest.apiVersion)) &&
            groupOf(manifest.apiVersion).split('.').includes(word);
          return { source, users: syncs.length > 0 ? inventory.manifests.filter(isUser) : [] };
        }),
    ];
    // The providers of one family have the same users.
    const early = new Map<LoadedManifest, { sync: Sync; maker: LoadedManifest }>();
    for (const { source: maker, users } of makers) {
      const sync = syncOf(syncs, maker);
      const skips = (value: unknown) =>
        sync?.tool === 'Argo CD' && JSON.stringify(value ?? '').includes('SkipDryRunOnMissingResource=true');
      if (!sync || skips(at(sync.source.manifest, 'spec.syncPolicy'))) continue;
      const source = users.find((user) => syncOf(syncs, user) === sync && !skips(user.manifest.metadata?.annotations));
      if (source && !early.has(source)) early.set(source, { sync, maker });
    }
    // One sync that needs dividing is one mistake.
    for (const [first, ...others] of groupBy([...early], ([, { sync }]) => String(syncs.indexOf(sync))).values()) {
      if (!first) continue;
      const [source, { sync, maker }] = first;
      const more = sameHoldsFor(
        others.map(([one]) => originOf(one).resource),
        3,
      );
      const message = `${sync.tool} applies it together with ${maker.manifest.kind} ${nameOf(maker)}, so its kind does not exist at the first dry run.${more}`;
      const applies = giving(maker.origin.file ?? '', /kubectl/);
      yield doubted(
        { at: { source, path: ['kind'] }, message },
        doubtFromUnread(inventory, applies, `The ${maker.manifest.kind}`),
      );
    }
  },
};
