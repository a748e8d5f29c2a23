import { NAME_ANNOTATION } from '../../go-template/engine/functions/crossplane';
import { equal } from '../../kubernetes/values';
import { at, groupBy, listAt, textAt } from '../fields';
import type { Rule } from '../rule';
import type { Run } from '../runs';
import { siteOfKey } from '../template-sites';
import { isOfMadeUpItem, textsInLists } from '../trials/failures';

/** Whether two items of a sample's lists have the same text in a field. */
function repeats(run: Run): boolean {
  const ids = textsInLists(run).map(([path, text]) =>
    JSON.stringify([path.filter((step) => typeof step === 'string'), text]),
  );
  return new Set(ids).size < ids.length;
}

export const duplicateKey: Rule = {
  id: 'duplicate-key',
  level: 'error',
  finds: 'Two resources of one template with the same key.',
  because: 'The last one wins, and the other is never created. Nothing reports it.',
  fix:
    'Give each its own key. For a loop, build the key from what identifies the item, and have the XRD keep those ' +
    'unique.',

  *check({ runs, inventory }) {
    for (const run of runs) {
      for (const documents of run.documents) {
        for (const [key, [first, ...others]] of groupBy(
          documents,
          ({ annotations }) => annotations[NAME_ANNOTATION] ?? '',
        )) {
          const last = others.findLast(({ resource }) => !equal(resource, first?.resource));
          // A sample's list may repeat what a real one would not, so there only unlike kinds count.
          if (key === '' || !first || !last || (!run.source && last.kind === first.kind && repeats(run))) continue;
          const message = `A ${first.kind} and a ${last.kind} both have the key "${key}" for ${run.label}, so only the ${last.kind === first.kind ? 'last' : last.kind} is created.`;
          yield {
            at: siteOfKey(run.composition, key, last.kind),
            message,
            ...(((run.isGrown && last.kind === first.kind) || isOfMadeUpItem(run, key)) && { level: 'warning' }),
          };
        }
      }
    }
    for (const { source, steps } of inventory.compositions) {
      for (const { input, path } of steps.filter(({ runs }) => runs === 'function-patch-and-transform')) {
        const keys = listAt(input, 'resources').map((entry) => at(entry, 'base') && textAt(entry, 'name'));
        const index = keys.findIndex((key, position) => key && keys.indexOf(key) !== position);
        if (index >= 0)
          yield {
            at: { source, path: [...path, 'input', 'resources', index] },
            message: `Two resources have the key "${String(keys[index])}".`,
          };
      }
    }
  },
};
