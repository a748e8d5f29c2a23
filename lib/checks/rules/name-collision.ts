import { groupKind } from '../../kubernetes/manifest';
import { APART, doubtAboutConnectionSecret, doubted } from '../doubts';
import { groupBy, textAt } from '../fields';
import type { Inventory, XrdEntry } from '../inventory';
import { may, targetOf, wrappedBy } from '../resources';
import type { Rule } from '../rule';
import type { Resource } from '../runs';
import { areAlternatives, mayBeApart } from '../variants';

/** A Service's name is the address that users ask for. Where Crossplane refuses its second claimant, that is right. */
function isAddress(one: Resource, other: Resource): boolean {
  const { kind, metadata } = wrappedBy(one) ?? one.manifest;
  const refused = one.carrier?.manifest.metadata?.name === other.carrier?.manifest.metadata?.name;
  return kind === 'Service' && metadata?.name === one.run?.xr.metadata?.name && refused;
}

function isOnlyClaimed(inventory: Inventory, { type }: XrdEntry): boolean {
  const xrs = inventory.xrsOf(type);
  return xrs.length > 0 && xrs.every(({ claim }) => claim !== undefined);
}

export const nameCollision: Rule = {
  id: 'name-collision',
  level: 'warning',
  finds: 'Two XRs that compose an object of the same name.',
  because:
    'API groups do not keep composed names apart. On the control plane the second XR fails. On a target the two ' +
    'fight over the object, and both are green.',
  fix: 'Put the kind of the XR, or a hash of its group and kind, in the name.',

  *check({ resources, inventory }) {
    const claims = resources.filter(({ run, manifest, carrier }) => {
      const name = textAt(manifest, 'metadata.name');
      // A sample's name stands for any name. Its other values stand for nothing.
      if (!run || !name || (!run.source && !name.includes('sample'))) return false;
      return !carrier || may(carrier.manifest, 'Update');
    });
    const identity = (resource: Resource) => {
      const { manifest, run, carrier } = resource;
      const own = carrier
        ? manifest.metadata?.namespace
        : (run?.final?.metadata.namespace ?? manifest.metadata?.namespace);
      const namespace = inventory.kinds.isNamespaced(manifest) === false ? '' : own;
      return JSON.stringify([
        !run?.source,
        targetOf(resource),
        groupKind(manifest),
        namespace,
        manifest.metadata?.name,
      ]);
    };
    const said = new Set<string>();
    for (const [first, ...others] of groupBy(claims, identity).values()) {
      const [mine, real] = [first?.run, first?.run?.source !== undefined];
      const rival = others.find(
        ({ run }) =>
          run?.xrd !== mine?.xrd ||
          (real && run?.label !== mine?.label && run?.source?.origin.file === mine?.source?.origin.file),
      );
      if (!first || !mine || !rival?.run) continue;
      if (!real && isAddress(first, rival)) continue;
      // Two APIs that collide once do so for most of what they compose.
      const pair = `${mine.xrd.name} ${rival.run.xrd.name} ${rival.run.composition.name}`;
      if (said.has(pair)) continue;
      said.add(pair);
      const what = `the ${first.manifest.kind} ${first.manifest.metadata?.name ?? ''}`;
      const message = real
        ? `${rival.run.label} (${rival.run.xrd.name}) and ${mine.label} (${mine.xrd.name}) both compose ${what}.`
        : `XRs of ${rival.run.xrd.name} and ${mine.xrd.name} that are both named sample would both compose ${what}.`;
      const [a, b] = [mine.source ?? mine.composition.source, rival.run.source ?? rival.run.composition.source];
      yield doubted(
        { at: rival.site(['metadata', 'name']), message },
        // XRs in two folders are often two exercises, where two APIs are both meant to be installed.
        (real ? mayBeApart : areAlternatives)(inventory, a, b) && APART,
        !real &&
          [mine, rival.run].some(({ xrd }) => isOnlyClaimed(inventory, xrd)) &&
          'The inputs use one of them only through claims, whose XRs get names that do not repeat.',
        doubtAboutConnectionSecret(inventory, rival.run, rival.key),
      );
    }
  },
};
