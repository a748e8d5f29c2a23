import { isProviderObject } from '../../kubernetes/crossplane-kinds';
import type { Manifest } from '../../kubernetes/manifest';
import { doubtAboutConnectionSecret, doubtAboutCrd, doubted, shownBy } from '../doubts';
import { textAt } from '../fields';
import { nameOf } from '../inventory';
import { may } from '../resources';
import type { Rule } from '../rule';
import type { Run } from '../runs';
import { siteOfKey } from '../template-sites';
import { FAILURES, isOfFreeFormField, mayBeOfMadeUpType, quotesMadeUpValue } from '../trials/failures';

const leavesBehind = (manifest: Manifest) =>
  isProviderObject(manifest) && (!may(manifest, 'Delete') || textAt(manifest, 'spec.deletionPolicy') === 'Orphan');

export const composedResourceInvalid: Rule = {
  id: 'composed-resource-invalid',
  level: 'error',
  finds: 'A composed resource that the API server, or that of its target, would refuse.',
  because:
    'The reason is buried in an event or in an Object. A resource that is marked ready regardless leaves the XR ' +
    'Ready though it was never applied.',
  fix: 'Correct the field, or make the XRD refuse the value that leads to it.',

  *check({ runs, inventory, resources, found = [] }) {
    for (const run of runs.filter(({ refusals }) => refusals.size > 0)) {
      // A composition may take over an object that exists, and write only a part of it. The trial had no such object.
      const adopts = run.resources.some(({ manifest }) =>
        inventory.xrsOf(manifest).some((one) => nameOf(one) === manifest.metadata?.name),
      );
      const hasInvalidBase = found.some(
        ({ id, source }) => id === 'manifest-invalid' && source === run.composition.source,
      );
      for (const [key, why] of run.refusals) {
        if (hasInvalidBase && FAILURES.undeclared.test(why)) continue;
        if (FAILURES.immutable.test(why) || FAILURES.missingValue.test(why)) continue;
        const resource = run.resources.find((one) => one.key === key);
        const site = resource?.site() ?? siteOfKey(run.composition, key, '');
        const message = `"${key}" is refused for ${run.label}: ${why}`;
        const isOwn = quotesMadeUpValue(run, why);
        // The API server does not quote what is not base64.
        const mayBeOwn = isOwn || (!run.source && why.includes('illegal base64')) || isOfFreeFormField(run, why);
        // The keys of a Secret that was read from a target are made up.
        const lacksKey = run.restsOnMadeUp && /data\[.*\]: Required value/.test(why);
        const isAccepted = (other: Run) =>
          other.composition === run.composition &&
          !other.refusals.has(key) &&
          other.resources.some((one) => one.key === key);
        // A sample's values may be ones that nobody would write, which is no news where other values are accepted.
        if (isOwn && runs.some(isAccepted)) continue;
        // So may an Object that leaves its object behind, on a target whose content is not known.
        const isPartial = resource !== undefined && leavesBehind(resource.manifest) && why.includes('Required value');
        const isUnsure =
          isPartial || adopts || lacksKey || mayBeOwn || mayBeOfMadeUpType(run, why) || run.standIns.length > 0;
        const level = isUnsure ? 'unchecked' : run.source ? 'error' : 'warning';
        // A pass that fails keeps no resources, but a base tells the kind.
        const refused = resource ?? resources.find((one) => one.composition === run.composition && one.key === key);
        const problem = shownBy(inventory, run, { run, at: site, message, level });
        yield doubted(
          problem,
          doubtAboutConnectionSecret(inventory, run, key),
          refused && doubtAboutCrd(inventory, refused.manifest),
        );
      }
    }
  },
};
