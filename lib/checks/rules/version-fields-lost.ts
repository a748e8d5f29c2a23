import { doubted } from '../doubts';
import { at } from '../fields';
import { originOf } from '../finding';
import { listed, type StaticRule } from '../rule';
import { childrenOf, type SchemaNode, versionsOf } from '../schemas';

function lostFrom(node: SchemaNode, kept: SchemaNode): SchemaNode[] {
  if (kept.schema['x-kubernetes-preserve-unknown-fields'] === true) return [];
  const twins = new Map(childrenOf(kept).map((child) => [child.path.at(-1), child]));
  return childrenOf(node).flatMap((child) => {
    const twin = twins.get(child.path.at(-1)) ?? twins.get('additionalProperties');
    return twin ? lostFrom(child, twin) : [child];
  });
}

export const versionFieldsLost: StaticRule = {
  id: 'version-fields-lost',
  level: 'warning',
  finds: 'A served version with fields that the referenceable one lacks.',
  because:
    'XRs are stored and composed at the referenceable version. With no conversion webhook, the other fields are ' +
    'accepted and then lost.',
  fix: 'Add the fields to the referenceable version, or stop serving this one.',

  *check({ inventory }) {
    for (const xrd of inventory.xrds) {
      const versions = versionsOf(xrd);
      const main = versions.find(({ referenceable }) => referenceable);
      if (!main || versions.length < 2 || at(xrd.source.manifest, 'spec.conversion.strategy') === 'Webhook') continue;
      const converter = inventory.manifests.find(
        ({ manifest }) => /conver/i.test(manifest.kind) && JSON.stringify(manifest).includes(`"${xrd.name}"`),
      );
      for (const { name, root } of versions.filter((one) => one.served && one !== main)) {
        const lost = lostFrom(root, main.root).filter(({ field }) => field.startsWith('spec.'));
        if (!lost[0]) continue;
        const message = `${name} has ${listed(lost.map(({ field }) => field))}, which the referenceable ${main.name} lacks.`;
        yield doubted(
          { at: { source: xrd.source, path: lost[0].path }, message },
          converter && `${originOf(converter).resource} may give it a conversion webhook.`,
        );
      }
    }
  },
};
