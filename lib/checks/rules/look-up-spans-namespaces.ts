import { lookUpsOf } from '../look-ups';
import type { StaticRule } from '../rule';

/** A comparison of namespaces. */
const FILTERS = /\b(eq|ne) [^}\n]*(\.namespace\b|"namespace")/;

export const lookUpSpansNamespaces: StaticRule = {
  id: 'look-up-spans-namespaces',
  level: 'warning',
  finds: 'A look-up by label that searches every namespace, for a namespaced XR.',
  because:
    "One tenant can be wired to another's resource. function-go-templating v0.12.2 drops the namespace from a " +
    'look-up by label, even where it is given.',
  fix: "Look it up by name and namespace, or keep only the results whose metadata.namespace equals the XR's.",

  *check(scope) {
    for (const { composition, type, byName, namespace, site } of lookUpsOf(scope)) {
      if (byName || namespace !== undefined || composition.xrd?.definition.scope !== 'Namespaced') continue;
      if (composition.steps.some(({ template = '' }) => FILTERS.test(template))) continue;
      yield {
        at: site,
        message: `The look-up of ${type.kind} by label matches in every namespace, and not only in the XR's.`,
      };
    }
  },
};
