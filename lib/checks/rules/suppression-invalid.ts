import { mapAt } from '../fields';
import type { StaticRule } from '../rule';
import { SUPPRESS } from '../suppression';

export const suppressionInvalid: StaticRule = {
  id: 'suppression-invalid',
  level: 'error',
  finds: 'A suppression with no reason, or for a rule that does not exist.',
  because: 'It suppresses nothing, though it looks as if it did.',
  fix: 'Write the annotation as suppress.cdk8s-crossplane/<id of the rule>, with the reason as its value.',

  *check(scope) {
    for (const resource of scope.resources) {
      for (const [key, reason] of Object.entries(mapAt(resource.manifest, 'metadata.annotations'))) {
        if (!key.startsWith(SUPPRESS)) continue;
        const id = key.slice(SUPPRESS.length);
        const site = resource.site(['metadata', 'annotations', key]);
        if (!scope.isRule(id)) yield { at: site, message: `There is no rule "${id}" to suppress.` };
        else if (typeof reason !== 'string' || reason.trim() === '')
          yield { at: site, message: `The suppression of ${id} gives no reason.` };
      }
    }
  },
};
