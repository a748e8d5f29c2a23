import { leavesOf } from '../fields';
import { nameOf } from '../inventory';
import type { Rule } from '../rule';
import { siteOfKey } from '../template-sites';
import { FAILURES } from '../trials/failures';

export const composedResourceInvalid: Rule = {
  id: 'composed-resource-invalid',
  level: 'error',
  finds: 'A composed resource that the API server, or that of its target, would refuse.',
  because:
    'The reason is buried in an event or in an Object. A resource that is marked ready regardless leaves the XR ' +
    'Ready though it was never applied.',
  fix: 'Correct the field, or make the XRD refuse the value that leads to it.',

  *check({ runs, inventory }) {
    for (const run of runs.filter(({ refusals }) => refusals.size > 0)) {
      // A composition may take over an object that exists, and write only a part of it. The trial had no such object.
      const adopts = run.resources.some(({ manifest }) =>
        inventory.xrsOf(manifest).some((one) => nameOf(one) === manifest.metadata?.name),
      );
      const level = adopts ? 'unchecked' : 'error';
      for (const [key, why] of run.refusals) {
        if (FAILURES.immutable.test(why) || FAILURES.missingValue.test(why)) continue;
        const resource = run.resources.find((one) => one.key === key);
        const site = resource?.site() ?? siteOfKey(run.composition, key, '');
        const message = `"${key}" is refused for ${run.label}: ${why}`;
        if (run.source && run.standIns.length === 0) yield { at: site, message, level };
        else if (
          !runs.some((other) => other.composition === run.composition && other.source && !other.refusals.has(key))
        ) {
          // What every sample meets, with none of its own values in the message, does not come from them.
          const own = [run.xr.spec, run.standIns]
            .flatMap((one) => leavesOf(one))
            .some(([, value]) => typeof value === 'string' && why.includes(value));
          yield { at: site, message, level: own || adopts || run.standIns.length > 0 ? 'unchecked' : 'warning' };
        }
      }
    }
  },
};
