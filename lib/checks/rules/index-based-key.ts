import { leavesOf } from '../../kubernetes/field-path';
import { contentOf, type KubeObject } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import { reversedLists } from '../../testing/scenarios/list-order';
import type { Rule } from '../rule';
import type { Run } from '../runs';
import { siteOfKey } from '../template-sites';
import { fullestRuns } from '../trials/run';

export const indexBasedKey: Rule = {
  id: 'index-based-key',
  level: 'warning',
  finds: "Keys that come from an item's position in a list.",
  because:
    'Reordering the list, or removing an item from it, makes each later resource take over the values of another, ' +
    'or be replaced.',
  fix: "Key each resource by its item's content, and not by its position.",
  hasOneCause: true,

  async *check({ runs }) {
    const numbered = (run: Run) => run.resources.some(({ key = '' }) => /(^|\D)[01](\D|$)/.test(key));
    const reversible = (run: Run) => numbered(run) && !equal(reversedLists(run.xr.spec), run.xr.spec);
    for (const run of fullestRuns(runs, reversible)) {
      const before = await run.again();
      const after = await run.again({ ...run.xr, spec: reversedLists(run.xr.spec) });
      if (!before || !after || after.xr.error !== undefined) continue;
      const [old, now] = [before.xr._composed, after.xr._composed];
      const items = new Set(
        leavesOf(run.xr.spec).flatMap(([path, value]) =>
          path.some((key) => typeof key === 'number') ? [String(value)] : [],
        ),
      );
      const heldBy = (object: KubeObject | undefined) => {
        const texts = leavesOf(object && { ...contentOf(object), status: undefined }).map(([, value]) => String(value));
        // The longest item that a field holds is the one that it was made from.
        return new Set(
          texts.map((text) => [...items].filter((item) => text.includes(item)).sort((a, b) => b.length - a.length)[0]),
        );
      };
      for (const [key, object] of old) {
        const sibling = (other: string) => other !== key && other.replace(/\d+/g, '') === key.replace(/\d+/g, '');
        const [was, is] = [heldBy(object), heldBy(now.get(key))];
        // A digit that an item itself holds is no position.
        const isOfItem = [...items].some((item) => /\D/.test(item) && key.includes(item));
        if (isOfItem || ![...old.keys()].some(sibling) || !now.has(key) || [...was].every((item) => is.has(item)))
          continue;
        const message = `Reversing the lists of ${run.label} gives "${key}" the values of another item.`;
        yield { at: siteOfKey(run.composition, key, object.kind), message };
      }
    }
  },
};
