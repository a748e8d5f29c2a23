import { lookUpsOf } from '../look-ups';
import type { StaticRule } from '../rule';

export const lookUpWithoutNamespace: StaticRule = {
  id: 'look-up-without-namespace',
  level: 'error',
  finds: 'A look-up of a namespaced kind by name, with no namespace.',
  because: 'Crossplane answers with nothing, and not with an error.',
  fix: 'Give the look-up a namespace.',

  *check(scope) {
    for (const { type, byName, namespace, site } of lookUpsOf(scope)) {
      if (!byName || namespace !== undefined) continue;
      yield { at: site, message: `${type.kind} is namespaced, so a look-up by name alone never finds one.` };
    }
  },
};
