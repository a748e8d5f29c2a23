import type { KubeObject } from '../../kubernetes/manifest';
import { at, mapAt } from '../fields';
import { nameOf } from '../inventory';
import { listed, type StaticRule } from '../rule';

export const canaryNotHonoured: StaticRule = {
  id: 'canary-not-honoured',
  level: 'warning',
  finds: 'A composition labelled as a canary, whose XRs take every new revision anyway.',
  because:
    'A label protects nothing by itself. An XR with the Automatic policy and no revision selector always gets the ' +
    'newest revision.',
  fix:
    "Set the XRD's defaultCompositionRevisionSelector, and the compositionRevisionSelector of each existing XR, " +
    'to the stable channel.',

  *check({ inventory }) {
    for (const composition of inventory.compositions) {
      const { source, xrd, name } = composition;
      const [label] =
        Object.entries(mapAt(source.manifest, 'metadata.labels')).find(([, value]) => value === 'canary') ?? [];
      if (label === undefined || !xrd) continue;
      const { definition } = xrd;
      const floats = (machinery: unknown) => {
        const selector =
          at(machinery, 'compositionRevisionSelector') ?? definition.spec.defaultCompositionRevisionSelector;
        const policy = at(machinery, 'compositionUpdatePolicy') ?? definition.spec.defaultCompositionUpdatePolicy;
        return (
          policy !== 'Manual' &&
          ![selector, at(machinery, 'compositionSelector')].some((one) => at(one, ['matchLabels', label]))
        );
      };
      // A second composition that XRs must name is a canary of another sort, and a sound one.
      const isSole = inventory.compositionsOf(xrd.type).length === 1;
      if (!isSole && (definition.spec.defaultCompositionRef?.name ?? name) !== name) continue;
      const xrs = inventory.xrsOf(xrd.type).filter((xr) => inventory.compositionsFor(xr).includes(composition));
      const floating = xrs.filter(({ manifest }) => floats(definition.machineryOf(manifest as KubeObject)));
      if (xrs.length > 0 ? floating.length === 0 : !floats({})) continue;
      const who = floating.length > 0 ? `${xrd.type.kind} ${listed(floating.map(nameOf))}` : `every ${xrd.type.kind}`;
      yield {
        at: { source, path: ['metadata', 'labels', label] },
        message: `No selector honours ${label}: canary, so this revision goes to ${who} at once.`,
      };
    }
  },
};
