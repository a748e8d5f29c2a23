import { equal } from '../../kubernetes/values';
import { at, textAt } from '../fields';
import { may, WRAPPED } from '../resources';
import type { Rule } from '../rule';
import { editsOf } from '../trials/edits';
import { finalCalls, fullestRuns } from '../trials/run';

export const editRenamesResource: Rule = {
  id: 'edit-renames-resource',
  level: 'warning',
  finds: "A field that may be edited, and that a resource's name or namespace is made from.",
  because:
    'A new name inside an Object leaves the old resource running on the target. A new name on a composed resource ' +
    'is ignored.',
  fix: 'Make the field immutable in the XRD, with the rule self == oldSelf, or make it a part of the key.',

  async *check({ runs }) {
    for (const run of fullestRuns(runs, () => true)) {
      const identityOf = (manifest: unknown) =>
        ['name', 'namespace'].map((field) => textAt(manifest, ['metadata', field]));
      for await (const { field, trial } of editsOf(
        run,
        run.resources.flatMap(({ manifest }) => identityOf(manifest).filter(Boolean)),
      )) {
        const wanted = finalCalls(trial).at(-1)?.response.desired?.resources;
        const renamed = run.resources.findLast(({ key = '', manifest, carrier }) => {
          // Both are as the template wrote them, with no name that Crossplane has generated.
          const path = [key, 'resource', ...(carrier ? WRAPPED : [])];
          const [was, now] = [at(run.desired[1].resources, path), at(wanted, path)];
          // Another kind under the key is no rename.
          if (textAt(now, 'kind') !== manifest.kind) return false;
          // An Object that only reads is meant to follow its reference.
          if (carrier && !may(carrier.manifest, 'Delete')) return false;
          const count = carrier || run.xrd.definition.scope !== 'Namespaced' ? 2 : 1;
          return !equal(identityOf(now).slice(0, count), identityOf(was).slice(0, count));
        });
        if (!renamed) continue;
        const effect = renamed.carrier
          ? 'The old one is left running on the target'
          : 'Crossplane ignores that, and keeps the old name';
        yield {
          at: renamed.site(['metadata', 'name']),
          message: `${renamed.label} is renamed by an edit of ${field}. ${effect}.`,
        };
      }
    }
  },
};
