import { resourceHeadings } from '../../composition/stored/headings';
import type { CompositionEntry, Inventory } from '../inventory';
import type { Draft } from './result';

const resourcesOf = ({ steps }: CompositionEntry) => steps.flatMap(({ template = '' }) => resourceHeadings(template));

/** An XR that is settled for the comparison has only today's keys, so it cannot show what older ones would lose. */
export function* droppedPreviousKeys(before: Inventory, after: Inventory): Generator<Draft> {
  for (const old of before.compositions) {
    const now = after.compositions.find(({ name }) => name === old.name);
    if (!now) continue;
    const resources = resourcesOf(now);
    for (const { key, kind, was } of resourcesOf(old)) {
      const successor = resources.find((one) => one.key === key || one.was.includes(key));
      for (const dropped of was.filter((one) => one !== successor?.key && !successor?.was.includes(one))) {
        yield {
          type: 'previous-key-removed',
          impact: 'destructive',
          at: [old.name, dropped],
          subject: `${kind} ${key} of the composition ${old.name}`,
          message: `An XR that still has it under the key ${dropped} loses it. Keep that key in previousKeys while any such XR exists.`,
          origin: now.source.origin,
        };
      }
    }
  }
}
